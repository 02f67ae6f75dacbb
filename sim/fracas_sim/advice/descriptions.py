"""Writes an option as `Action` messages and as a sentence."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from fracas.v1.advice_pb2 import AdvisedOption
from fracas.v1.agent_pb2 import Action
from fracas.v1.scenario_pb2 import Ground, Square
from fracas_sim.advice.options import Option, Step
from fracas_sim.advice.turn_runner import TurnRunner
from fracas_sim.kernel.model.action_kinds import SIGNATURES, ActionItem, ActionKind
from fracas_sim.kernel.model.distance import metres_between
from fracas_sim.kernel.model.setup import MUTATION, NONE
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.names import Names
from fracas_sim.scenario.resolve import roster
from fracas_sim.tournaments.agents.action_messages import build_action

FREE_MOVE_ID = -1

_PHRASES = {
    ActionKind.ATTACK: "attack {target}{times} with {item}",
    ActionKind.WORK: "work on {item}{times}",
    ActionKind.ESCAPE: "break free{times}",
    ActionKind.RECOVER: "spend grit to heal{times}",
    ActionKind.EXTRA_ACTION: "take an extra action{times}",
}
_TIMES = {1: "", 2: " twice", 3: " three times", 4: " four times"}


class _Phrase(NamedTuple):
    text: str  # With the fields `target`, `item`, and `times` or `tries`.
    target: str = ""
    item: str = ""


class OptionWriter:
    def __init__(self, runner: TurnRunner) -> None:
        self.names, self._position, self._runner = Names(runner.position.encounter), runner.position, runner
        self.actor = self.names.combatants[runner.position.actor]

    def write(self, option: Option, *, is_whole_turn: bool = True) -> AdvisedOption:
        """The option is played once more, to learn what its actions cost and where its moves go.

        Moves that were merged can lead elsewhere than they did apart, so it stops at any action that proves illegal.
        Such an action has no kind.
        """
        message, phrases = AdvisedOption(), list[_Phrase]()
        if not self._runner.start(option):
            return AdvisedOption(description="End the turn.", actions=[Action(kind=Action.KIND_END_TURN)])
        for at, step in enumerate(option):
            action, phrase = self._take_move(option, at) if step.kind == ActionKind.MOVE else self._take_other(step)
            if not action.kind:
                break
            message.actions.append(action)
            phrases.append(phrase)
            if not self._runner.is_deciding():
                break
        is_open = is_whole_turn and self._runner.is_deciding()
        message.description = _sentence([*phrases, *[_Phrase("decide again")] * (is_open or not phrases)])
        return message

    def _take_move(self, option: Option, at: int) -> tuple[Action, _Phrase]:
        batch, actor, step = self._runner.batch, self._position.actor, option[at]
        fight = batch.load(0)[0]
        points, manner = fight.combatants[actor].ap_left, self._manner_of_move(fight, option, at)
        self._runner.take(step)
        if batch.slots["rejected"][0]:
            return Action(), manner
        metres, cost = batch.slots["action"]["metres"][0], points - batch.load(0)[0].combatants[actor].ap_left
        square = Square(x=step.x, y=step.y)
        action = Action(id=FREE_MOVE_ID, kind=Action.KIND_MOVE, cost=max(0, cost), toward=square, metres=metres)
        return action, manner._replace(text=f"move {metres} m {manner.text}to [{step.x}, {step.y}]{{tries}}")

    def _take_other(self, step: Step) -> tuple[Action, _Phrase]:
        batch, number = self._runner.batch, self._runner.choice_for(step).number
        fight, decoded = batch.load(0)
        action = (
            build_action(number, batch.menu[number], decoded.options[number]) if batch.masks[0, number] else Action()
        )
        phrase = self._phrase(fight, step)
        self._runner.take(step)
        return action, phrase

    def _phrase(self, fight: Fight, step: Step) -> _Phrase:
        kind, actor = ActionKind(step.kind), fight.combatants[self._position.actor]
        if kind == ActionKind.END_TURN:
            banked = min(actor.ap_left, actor.bonus_ap_cap)
            return _Phrase(f"end the turn, banking {banked} AP" if banked else "end the turn")
        is_own = kind == ActionKind.USE and step.target == actor.index
        text = "use {item}{times}" if is_own else _PHRASES.get(kind, SIGNATURES[kind].label + "{times}")
        return _Phrase(text, self.names.combatants[step.target].label, self._item(fight, step))

    def _item(self, fight: Fight, step: Step) -> str:
        names, actor = self.names, self._position.actor
        match SIGNATURES[ActionKind(step.kind)].item:
            case ActionItem.WEAPON:
                return names.item(actor, step.slot).name
            case ActionItem.TARGET_WEAPON:
                return names.item(step.target, step.slot).name
            case ActionItem.ABILITY if step.slot == MUTATION:
                is_stated = self._position.template.fresh_extras[actor].mutation != NONE
                return names.mutations[fight.extras[actor].mutation] if is_stated else "its mutation"
            case ActionItem.ABILITY:
                return names.ability(actor, step.slot)
            case ActionItem.TASK:
                return names.objectives[step.slot]
            case ActionItem.DOOR:
                return names.doors[step.slot]
        return ""

    def _manner_of_move(self, fight: Fight, option: Option, at: int) -> _Phrase:
        """Into cover, toward a task, back, or toward someone. It names those only if no other action names any."""
        actor, step, xs, ys = self._position.actor, option[at], fight.positions.x, fight.positions.y
        start, end = (xs[actor], ys[actor]), (step.x, step.y)
        if self._is_covered(*end) and not self._is_covered(*start):
            return _Phrase("into cover, ")
        enemies = {
            who: (xs[who], ys[who])
            for who, other in enumerate(fight.combatants[: fight.setup.count])
            if other.side != self._position.side and other.health > 0 and not other.is_object
        }
        before, after = ({who: metres_between(*here, *at) for who, at in enemies.items()} for here in (start, end))
        nearest = min(after, key=lambda who: (after[who], -before[who]), default=NONE)
        gain = before[nearest] - after[nearest] if enemies else 0
        signatures = [SIGNATURES[ActionKind(other.kind)] for other in option]
        has_target = any(one.target or one.item == ActionItem.TASK for one in signatures)
        task, task_gain = self._task_approached(start, end)
        if task_gain >= max(1, gain):
            return _Phrase("") if has_target else _Phrase("toward {item}, ", item=task)
        if enemies and min(after.values()) > min(before.values()):
            return _Phrase("back, ")
        if gain > 0 and not has_target:
            return _Phrase("toward {target}, ", self.names.combatants[nearest].label)
        return _Phrase("")

    def _task_approached(self, start: tuple[int, int], end: tuple[int, int]) -> tuple[str, int]:
        """The name of the side's task that a move gains most on, and the metres that it gains."""
        sides = enumerate(self._position.encounter.scenario.sides)
        objectives = ((number, objective) for number, side in sides for objective in side.objectives)
        gains = (
            (name, metres_between(*start, one.at.x, one.at.y) - metres_between(*end, one.at.x, one.at.y))
            for name, (side, one) in zip(self.names.objectives, objectives, strict=True)
            if side == self._position.side and one.HasField("at")
        )
        return max(gains, key=lambda named: named[1], default=("", 0))

    def _is_covered(self, x: int, y: int) -> bool:
        covers = (roster.corners(g) for g in self._position.encounter.scenario.ground if g.kind == Ground.KIND_COVER)
        return any(west <= x <= east and south <= y <= north for west, south, east, north in covers)


def _sentence(phrases: list[_Phrase]) -> str:
    """That the turn ends goes without saying, unless that is all or it banks something."""
    if len(phrases) > 1 and phrases[-1].text == "end the turn":
        phrases = phrases[:-1]
    text = ", then ".join(_clauses(phrases))
    return f"{text[0].upper()}{text[1:]}."


def _clauses(phrases: list[_Phrase]) -> Iterator[str]:
    for phrase, repeats in itertools.groupby(phrases):
        count = len(list(repeats))
        times, tries = _TIMES.get(count, f" {count} times"), f", in up to {count} tries" * (count > 1)
        yield phrase.text.format(target=phrase.target, item=phrase.item, times=times, tries=tries)
