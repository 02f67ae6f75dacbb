"""What is drawn under the combatants, and the coordinates of the drawing: metres, with y downward."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fracas.v1.estimate_pb2 import Falls
from fracas.v1.replay_pb2 import FightStarted
from fracas.v1.scenario_pb2 import Area, Ground, Map, NamedArea, Objective, Square


class Box(NamedTuple):
    """A rectangle of the drawing."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def attributes(self) -> str:
        """Those of a `rect`."""
        x, y, width, height = map(number, (self.left, self.top, self.width, self.height))
        return f'x="{x}" y="{y}" width="{width}" height="{height}"'

    def outline(self) -> str:
        """As part of a `path`."""
        left, top, right, bottom = map(number, self)
        return f"M{left} {top}H{right}V{bottom}H{left}z"


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").removesuffix(".")


class Scene(NamedTuple):
    """On a map y grows downward. On an open field it grows to the north, which is up."""

    map: Map | None
    field: Area | None
    ground: Sequence[Ground]
    tasks: Sequence[Objective]

    def square(self, at: Square, size: int = 1) -> Box:
        """The block of `size` squares each way from `at`."""
        top = at.y if self.map else -at.y - size
        return Box(at.x, top, at.x + size, top + size)

    def rectangle(self, area: Area | Ground | NamedArea) -> Box:
        return enclosing([self.square(area.min), self.square(area.max)])

    @property
    def floor(self) -> Box | None:
        if self.map:
            return Box(0, 0, self.map.width, self.map.height)
        return self.rectangle(self.field) if self.field else None


def scene_of(source: Falls | FightStarted, tasks: Sequence[Objective]) -> Scene:
    layout = source.map if source.HasField("map") else None
    return Scene(layout, source.field if source.HasField("field") else None, source.ground, tasks)
