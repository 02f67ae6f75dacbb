"""Builds the replay page. The fight is JSON in the page, and the script puts names in the page only as text."""

import base64
import hashlib
import itertools
import json
from collections.abc import Iterable, Iterator
from string import Template
from typing import Any

from fracas.v1.replay_pb2 import Event
from fracas.v1.scenario_pb2 import Door, Scenario
from fracas_cli.reports.html import markup
from fracas_cli.reports.html.maps import legend, terrain
from fracas_cli.reports.html.maps.scene import Scene
from fracas_cli.reports.html.replay.cast import Cast
from fracas_cli.reports.html.replay.steps import Step, steps_of
from fracas_sim.formats.scalars import enum_word

MAX_STEPS_BYTES = 4 << 20  # Of their JSON, which is all ASCII.

_STATUS_MARKS = {"hidden": "", "down": "M-4 4L4 -4", "dead": "M-4 4L4 -4M-4 -4L4 4", "fled": "", "surrendered": ""}
_SCRIPTS = "dom", "timeline", "camera", "tokens", "names", "marks", "board", "story", "roster", "controls"


def render_page(events: Iterator[Event], scenario: Scenario) -> str:
    """It stops reading the events once the page is full. `scenario` has its bestiary entries filled in."""
    first = next(events)
    start, cast = first.fight_started, Cast(first.fight_started, scenario)
    scene, title = cast.scene(), start.name or "Replay"
    steps, left_out = _fit_steps(steps_of(itertools.chain([first], events), cast))
    script = markup.read_assets(*(f"replay/{name}.js" for name in _SCRIPTS))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    style = markup.read_assets("maps/map.css", "replay/page.css", "replay/board.css")
    body = Template(markup.read_assets("replay/body.html")).substitute(
        title=markup.escape(title),
        subtitle=f"Fight {start.fight} of seed {start.seed}",
        notice=_notice(left_out),
        definitions=terrain.definitions(scene),
        lower=terrain.lower_layer(scene),
        upper=terrain.upper_layer(scene),
        legend=legend.draw(_legend_entries(scene, steps)),
        fight=_to_json(_describe(cast, scene, steps) | {"isCut": left_out is not None}),
        script=script,
    )
    return markup.head(title, style, f"sha256-{digest}") + body


def _fit_steps(steps: Iterable[Step]) -> tuple[list[Step], Step | None]:
    """Those that fit, and the first that does not."""
    kept, size = list[Step](), 0
    for step in steps:
        size += len(_to_json(_fields_of(step))) + 1
        if kept and size > MAX_STEPS_BYTES:
            return kept, step
        kept.append(step)
    return kept, None


def _legend_entries(scene: Scene, steps: list[Step]) -> Iterator[legend.Entry]:
    """Only what appears at some step."""
    words = {state for step in steps for state in step.doors.values()}
    states = (state for state in Door.State.values() if enum_word(Door.State.DESCRIPTOR, state) in words)
    yield from legend.scene_entries(scene, states)
    statuses = {status for step in steps for *_, status in step.tokens.values()}
    for status in (status for status in _STATUS_MARKS if status in statuses):
        sample = f'<circle class="body" r="7.5"/><path class="cross" d="{_STATUS_MARKS[status]}"/>'
        yield f'<g class="token side7 {status}" transform="translate(.5 .5) scale(.055)">{sample}</g>', status


def _notice(left_out: Step | None) -> str:
    if left_out is None:
        return ""
    text = f"This fight is too long for one page, which stops in round {left_out.round:,}, at turn {left_out.turn:,}."
    return markup.tag("p", f"{text} The command's printed story has all of it.", ' id="notice"')


def _describe(cast: Cast, scene: Scene, steps: list[Step]) -> dict[str, Any]:
    has_areas = any(mark["kind"] == "area" for step in steps for mark in step.marks)
    return {
        "isMap": scene.map is not None,
        "floor": scene.floor,
        "sides": list(map(markup.printable, cast.start.sides)),
        "combatants": cast.describe(),
        "tasks": [scene.square(task.at) for task in scene.tasks],
        "groundObjects": cast.ground_objects(),
        "doors": [
            {"line": [d.line.x1, d.line.y1, d.line.x2, d.line.y2], "state": enum_word(Door.State.DESCRIPTOR, d.state)}
            for d in cast.start.map.doors
        ],
        "walls": list(_walls(scene)) if has_areas else [],  # They cut an area short.
        "steps": list(map(_fields_of, steps)),
    }


def _walls(scene: Scene) -> Iterator[list[float]]:
    for wall in scene.map.walls if scene.map else ():
        yield [round(end, 2) for end in (wall.x1, wall.y1, wall.x2, wall.y2)]
    for left, top, right, bottom in map(scene.rectangle, scene.map.solid if scene.map else ()):
        corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
        yield from ([*one, *other] for one, other in itertools.pairwise(corners))


def _fields_of(step: Step) -> dict[str, Any]:
    return {name: value for name, value in vars(step).items() if value or value == 0}


def _to_json(value: object) -> str:
    """With no `<`, no name can end the element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
