"""Draws a scene in two layers, between which a page puts its grid and its shading. `map.css` has the colours.

Whoever shows a layer sets `--px`, the metres in one pixel, so that lines and names keep their size at any scale.
"""

from collections.abc import Iterable, Iterator

from fracas.v1.scenario_pb2 import Door, Ground, Segment
from fracas_cli.reports.html.maps.scene import Box, Scene, number
from fracas_cli.reports.html.markup import tag
from fracas_cli.reports.terminal.tables import display_width, shorten
from fracas_sim.formats.scalars import enum_word

MAX_LABEL_WIDTH = 24
GROUND_NAMES = {Ground.KIND_DIFFICULT: "difficult ground", Ground.KIND_CLIMB: "climb", Ground.KIND_COVER: "cover"}

_LETTER_PIXELS, _LINE_PIXELS = 6, 12
_PATTERNS = {"difficult": "M.25 .25h.01", "climb": "M0 .5L.5 0", "cover": "M0 .25H.5M.25 0V.5"}
_PADLOCK = '<path class="padlock" d="M-4 -1h8v6h-8zM-2.3 -1v-2a2.3 2.3 0 0 1 4.6 0v2"/>'
TASK_MARK = '<path class="task" d="M0 -8L2 -2.7 7.6 -2.5 3.2 1 4.7 6.5 0 3.4 -4.7 6.5 -3.2 1 -7.6 -2.5 -2 -2.7z"/>'


def definitions(scene: Scene) -> str:
    """What the layers refer to. A page has it once, inside a `defs`."""
    patterns = "".join(
        f'<pattern id="{kind}-fill" class="{kind}" width=".5" height=".5" patternUnits="userSpaceOnUse">'
        f'<rect width=".5" height=".5"/><path d="{path}"/></pattern>'
        for kind, path in _PATTERNS.items()
    )
    edge = (
        f'<clipPath id="floor-edge"><rect {scene.floor.grown(0.2, 0.2).attributes()}/></clipPath>'
        if scene.floor
        else ""
    )
    return patterns + edge


def lower_layer(scene: Scene) -> str:
    """The floor, the ground and the named areas."""
    parts = [f'<rect class="floor" {scene.floor.attributes()}/>' if scene.floor else ""]
    for ground in scene.ground:
        kind = enum_word(Ground.Kind.DESCRIPTOR, ground.kind)
        title = tag("title", ": ".join(filter(None, [ground.name, GROUND_NAMES.get(ground.kind, "ground")])))
        parts.append(f'<rect class="ground {kind}" {scene.rectangle(ground).attributes()}>{title}</rect>')
    for area in scene.map.areas if scene.map else ():
        parts.append(f'<rect class="area" {scene.rectangle(area).attributes()}>{tag("title", area.name)}</rect>')
    return _clipped(scene, parts)


def upper_layer(scene: Scene) -> str:
    """Walls, windows, doors, names and tasks."""
    parts = []
    if layout := scene.map:
        blocks = "".join(scene.rectangle(block).outline() for block in layout.solid)
        for kind, path in ("solid", blocks), ("window", _lines(layout.windows)), ("wall", _lines(layout.walls)):
            parts += [f'<path class="{kind}" d="{path}"/>'] * bool(path)
        parts += map(draw_door, layout.doors)
    parts += _labels(scene)
    for task in scene.tasks:
        title = tag("title", f"{task.name}: task")
        parts.append(f"<g {_placed(*scene.square(task.at).centre)}>{title}{TASK_MARK}</g>")
    return _clipped(scene, parts)


def draw_door(door: Door) -> str:
    """Its class is its state, which a script may change."""
    line, state = door.line, enum_word(Door.State.DESCRIPTOR, door.state)
    padlock = f"<g {_placed((line.x1 + line.x2) / 2, (line.y1 + line.y2) / 2)}>{_PADLOCK}</g>"
    return f'<g class="door {state}">{tag("title", door.name)}<path class="leaf" d="{_lines([line])}"/>{padlock}</g>'


def _clipped(scene: Scene, parts: list[str]) -> str:
    """Walls and ground may reach far beyond the floor."""
    clip = ' clip-path="url(#floor-edge)"' * bool(scene.floor)
    return f"<g{clip}>{''.join(parts)}</g>"


def _lines(segments: Iterable[Segment]) -> str:
    return "".join(f"M{number(s.x1)} {number(s.y1)} {number(s.x2)} {number(s.y2)}" for s in segments)


def _placed(x: float, y: float) -> str:
    return f'transform="translate({number(x)} {number(y)})"'


def _labels(scene: Scene) -> Iterator[str]:
    """An area of several rectangles is named in its widest."""
    areas = sorted(scene.map.areas if scene.map else (), key=lambda area: scene.rectangle(area).width)
    for area in {area.name: area for area in areas}.values():
        yield _label(area.name, scene.rectangle(area), at_top=True)
    for ground in scene.ground:
        if ground.name:
            yield _label(ground.name, scene.rectangle(ground), at_top=False)


def _label(name: str, box: Box, *, at_top: bool) -> str:
    """`--fit` is the greatest `--px` at which it fits its rectangle. Well past that, it is not shown."""
    text = shorten(name, MAX_LABEL_WIDTH)
    fit = min((box.width + 1) / (_LETTER_PIXELS * display_width(text) + 1), box.height / _LINE_PIXELS)
    label = tag("text", text, f' class="place" y="{11 if at_top else -4}" style="--fit:{fit:.4f}"')
    return f"<g {_placed(box.centre[0], box.top if at_top else box.bottom)}>{label}</g>"
