"""Binds the doors and areas that a script names to those of the scenario's map."""

import functools
import re

from fracas.v1.scenario_pb2 import Area
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars
from fracas_sim.scenario.maps import start_areas
from fracas_sim.scenario.maps.layout import Arena, Position
from fracas_sim.scenario.script.parse_do import MOVE_HINT

_ARTICLE = re.compile(r"^the\s+", re.IGNORECASE)
_NUMBER = re.compile(r"[-+(]*\d.*")


class PlaceBinder:
    """Its methods raise `ParseError`."""

    def __init__(self, arena: Arena | None) -> None:
        self._arena = arena if arena and arena.map else None
        resolved = arena.map if arena else None
        self._door_names = [door.name for door in resolved.doors] if resolved else []
        self._doors = {f"door{index + 1}": index for index in range(len(self._door_names))}
        self._doors |= {scalars.fold(name): index for index, name in enumerate(self._door_names)}
        self._areas, self._areas_by_fold = dict[str, list[Area]](), dict[str, list[str]]()
        for area in resolved.areas if resolved else ():
            self._areas.setdefault(area.name, []).append(Area(min=area.min, max=area.max))
        for name in self._areas:
            self._areas_by_fold.setdefault(scalars.fold(name), []).append(name)
        self._middle = functools.cache(self._find_middle)

    def find_door(self, name: str) -> int:
        """By its name, in which "the" and "door" are optional, or as "door 2"."""
        if not self._doors:
            cause = "the map has no doors" if self._arena else "this scenario has no map, and so no doors"
            raise ParseError(f"unknown door {quote(name)}; {cause}")
        for spelling in _spellings(name):
            for candidate in spelling, f"{spelling} door":
                if (index := self._doors.get(scalars.fold(candidate))) is not None:
                    return index
        raise scalars.UnknownName("door", name, self._door_names)

    def find_square(self, name: str, who: int) -> Position:
        """The square of that area which puts this combatant nearest to its middle."""
        area = self._find_area(name)
        assert self._arena
        if (square := self._middle(area, self._arena.sizes[who])) is None:
            raise ParseError(f"nobody can stand in {quote(area)}, because all its squares are inside walls")
        return square

    def _find_area(self, name: str) -> str:
        """A drawing's areas "a" and "A" differ, so an exact match comes first."""
        for spelling in _spellings(name):
            names = [spelling] if spelling in self._areas else self._areas_by_fold.get(scalars.fold(spelling), [])
            if len(names) > 1:
                raise ParseError(f"{quote(name)} could be {quote(names[0])} or {quote(names[1])}; say which")
            if names:
                return names[0]
        if _NUMBER.fullmatch(name):  # YAML has probably cut "move to 3, 4" at its comma.
            raise ParseError(MOVE_HINT)
        if not self._areas:
            cause = "the map has no areas" if self._arena else "this scenario has no map"
            raise ParseError(f"unknown area {quote(name)}, since {cause}; {MOVE_HINT}")
        raise scalars.UnknownName("area", name, self._areas)

    def _find_middle(self, area: str, size: int) -> Position | None:
        assert self._arena
        layout = self._arena.layout
        squares = start_areas.middle_first(start_areas.usable_squares(self._areas[area], layout), layout, size, False)
        return next(start_areas.positions(squares, layout), None)


def _spellings(name: str) -> tuple[str, ...]:
    return name, _ARTICLE.sub("", name), f"the {name}"
