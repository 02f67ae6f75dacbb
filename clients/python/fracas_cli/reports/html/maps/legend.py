"""The key to a scene's symbols. Each sample is one square, drawn with the scene's own classes."""

from collections.abc import Iterable, Iterator

from fracas.v1.scenario_pb2 import Door, Ground, Segment
from fracas_cli.reports.html.maps import terrain
from fracas_cli.reports.html.maps.scene import Scene
from fracas_cli.reports.html.markup import escape
from fracas_sim.formats.scalars import enum_word

Entry = tuple[str, str]  # A sample, and what it means.

_SQUARE = 'width="1" height="1"'


def draw(entries: Iterable[Entry], title: str = "") -> str:
    items = (
        f'<span><svg viewBox="0 0 1 1" aria-hidden="true">{sample}</svg>{escape(text)}</span>'
        for sample, text in entries
    )
    return f'<div class="legend">{escape(title)}{"".join(items)}</div>'


def scene_entries(scene: Scene, later_states: Iterable[Door.State.ValueType] = ()) -> Iterator[Entry]:
    """Only what the scene has. `later_states` are those that its doors come to have."""
    if layout := scene.map:
        if layout.walls or layout.solid:
            yield '<path class="wall" d="M0 .5H1"/>', "wall"
        if layout.windows:
            yield '<path class="window" d="M0 .5H1"/>', "window"
        for state in sorted({*(door.state for door in layout.doors), *later_states}):
            door = Door(line=Segment(x1=0, y1=0.5, x2=1, y2=0.5), state=state)
            yield terrain.draw_door(door), f"{enum_word(Door.State.DESCRIPTOR, state)} door"
        if layout.areas:
            yield f'<rect class="area" {_SQUARE}/>', "named area"
    for kind, name in terrain.GROUND_NAMES.items():
        if any(ground.kind == kind for ground in scene.ground):
            yield f'<rect class="ground {enum_word(Ground.Kind.DESCRIPTOR, kind)}" {_SQUARE}/>', name
    if scene.tasks:
        yield f'<g transform="translate(.5 .5)">{terrain.TASK_MARK}</g>', "task"
