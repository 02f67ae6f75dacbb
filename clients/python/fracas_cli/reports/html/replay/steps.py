"""Groups a fight's events into steps, each an action with all that came of it, and records what each changes."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

from fracas.v1 import replay_pb2 as pb
from fracas.v1.abilities_pb2 import Ability
from fracas.v1.scenario_pb2 import Door, Square
from fracas_cli.reports.html.replay.cast import Cast, Token
from fracas_cli.story import Narrator
from fracas_sim.formats.scalars import enum_word

_ATTACKS = {"attacked", "attack_lost"}
_BEFORE_ATTACK = {Ability.WHEN_ATTACKS, Ability.WHEN_IS_ATTACKED}
_DURING_MOVE = {Ability.WHEN_ENEMY_ENTERS, Ability.WHEN_ENEMY_LEAVES}
_WITH_HEALTH = {"damaged", "healed", "condition_gained", "condition_ended"}
_STATUSES = {"downed": "down", "killed": "dead", "revived": "standing", "arrived": "standing", "hid": "hidden"}
_LEAVING = {pb.Acted.KIND_FLEE: "fled", pb.Acted.KIND_SURRENDER: "surrendered"}


@dataclasses.dataclass
class Step:
    """The script reads these fields. The first step and those after the last turn have no actor."""

    round: int
    turn: int
    actor: int | None = None
    lines: list[str] = dataclasses.field(default_factory=list)  # Of the story.
    tokens: dict[int, tuple[Any, ...]] = dataclasses.field(default_factory=dict)  # Each changed `Token`, afterwards.
    doors: dict[int, str] = dataclasses.field(default_factory=dict)  # Each changed door's state, or "broken".
    marks: list[dict[str, Any]] = dataclasses.field(default_factory=list)  # Paths, lines and areas to draw.


def steps_of(events: Iterable[pb.Event], cast: Cast) -> Iterator[Step]:
    """It reads no more than one event ahead of the step that it yields."""
    narrator, tokens, step = Narrator(), cast.tokens(), None
    awaits_attack = False  # The step began with what an attack set off, which is told before the attack itself.
    for event in events:
        kind, lines = event.WhichOneof("kind") or "", list(narrator.tell(event))
        is_action = _is_action(kind, event, lines)
        if awaits_attack and step and (kind in _ATTACKS or event.ability_used.when in _BEFORE_ATTACK):
            step.actor, awaits_attack, is_action = event.combatant.index, kind not in _ATTACKS, False
        elif is_action:
            awaits_attack = event.ability_used.when in _BEFORE_ATTACK
        is_ending = kind in ("fight_ended", "wear_rolled") or event.checked.purpose == pb.Checked.PURPOSE_DYING
        if step is None:
            step = Step(event.round, 0, tokens=dict(enumerate(map(dataclasses.astuple, tokens))))
        elif is_action or (is_ending and lines):
            yield step
            step = Step(event.round, event.turn, event.combatant.index if is_action else None)
        step.lines += filter(None, lines)
        if event.HasField("combatant") and kind != "fight_started":
            token = tokens[who := event.combatant.index]
            before = dataclasses.astuple(token)
            step.marks += _marks(kind, event, token, cast)
            _update(token, kind, event)
            if (after := dataclasses.astuple(token)) != before:
                step.tokens[who] = after
        if kind == "door_changed":
            change = event.door_changed
            step.doors[change.door] = "broken" if change.broken else enum_word(Door.State.DESCRIPTOR, change.state)
    if step is not None:
        yield step


def _is_action(kind: str, event: pb.Event, lines: list[str]) -> bool:
    """A reaction is a step of its own, and so is whatever opens a round or interrupts a move."""
    use, opens_section = event.ability_used, lines[:1] == [""]
    if kind == "ability_used":
        return not use.passive or use.reaction or use.when in _BEFORE_ATTACK | _DURING_MOVE or opens_section
    if kind == "arrived":
        return opens_section
    return kind in ("turn_started", "moved", "acted", *_ATTACKS) and not event.attacked.granted


def _update(token: Token, kind: str, event: pb.Event) -> None:
    if kind in ("moved", "shoved"):
        token.x, token.y = getattr(event, kind).to.x, getattr(event, kind).to.y
    elif kind in ("revived", "arrived") and getattr(event, kind).HasField("at"):
        token.x, token.y = getattr(event, kind).at.x, getattr(event, kind).at.y
    if kind in _WITH_HEALTH:
        token.health = getattr(event, kind).health
    elif kind in ("downed", "killed"):
        token.health = 0
    if kind == "revealed" and token.status == "hidden":
        token.status = "standing"
    elif not (kind == "downed" and token.status == "dead"):
        token.status = _STATUSES.get(kind) or _LEAVING.get(event.acted.kind, token.status)


def _marks(kind: str, event: pb.Event, token: Token, cast: Cast) -> Iterator[dict[str, Any]]:
    """`token` is as it was before the event. A line or an area is drawn where its combatants stood before the step."""
    who, radius = event.combatant.index, None
    if kind in ("moved", "shoved"):
        move = getattr(event, kind)
        path = [(square.x, square.y) for square in event.moved.path] or _straight_path(token, move.to)
        yield {"kind": "move" if kind == "moved" else "shove", "who": who, "path": [(token.x, token.y), *path]}
    elif kind == "fumbled" and event.fumbled.HasField("ally"):
        yield {"kind": "attack", "who": who, "target": event.fumbled.ally.index}
    elif kind in ("attacked", "acted", "ability_used") and getattr(event, kind).HasField("target"):
        target = getattr(event, kind).target.index
        if event.attacked.HasField("blast"):
            radius = event.attacked.blast
        elif kind == "ability_used":
            radius = cast.ability_radius(who, event.ability_used)
        if radius is not None:
            yield {"kind": "area", "who": who, "target": target, "radius": radius}
        if target != who and not event.ability_used.free_attack:  # Its attack follows, along the same line.
            yield {"kind": "attack" if kind == "attacked" else "effect", "who": who, "target": target}


def _straight_path(start: Token, to: Square) -> list[tuple[int, int]]:
    """A move that lists no squares goes diagonally until it is level with its goal, and then straight on (C2)."""
    diagonal = min(abs(to.x - start.x), abs(to.y - start.y))
    x, y = (begin + max(-diagonal, min(diagonal, end - begin)) for begin, end in ((start.x, to.x), (start.y, to.y)))
    return [(x, y), (to.x, to.y)] if diagonal and (x, y) != (to.x, to.y) else [(to.x, to.y)]
