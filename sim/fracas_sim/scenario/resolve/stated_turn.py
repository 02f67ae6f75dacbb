"""The turn that a fight in progress states, with its defaults filled in and its names looked up."""

from collections import Counter
from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario, Turn
from fracas_sim import limits
from fracas_sim.errors import ParseError
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.setup import FISTS, MUTATION
from fracas_sim.scenario.resolve import abilities, defaults
from fracas_sim.scenario.resolve.initial_state import InitialState


class SlotNames:
    """Names a member's weapons or abilities. Names need not be unique, so a position from 1 stands for one too."""

    def __init__(self, what: str, names: dict[int, str]) -> None:
        """`names` is by the kernel's slot, in the order of the positions."""
        self._what, self._names = what, names
        self._positions = {str(position): slot for position, slot in enumerate(names, 1)}
        self._slots: dict[str, int] = {}
        for slot, name in names.items():
            self._slots.setdefault(name, slot)

    def find(self, word: str) -> int:
        """Raises `ParseError` if it stands for none."""
        if word in self._positions:
            return self._positions[word]
        if not self._slots:
            raise ParseError(f"it has no {self._what} to use")
        return scalars.parse_word(word, self._what, self._slots)

    def word_for(self, slot: int) -> str:
        name = self._names[slot]
        return name if self.find(name) == slot else str(list(self._names).index(slot) + 1)


def weapon_names(member: Member) -> SlotNames:
    names = {slot: defaults.weapon_name(weapon, slot) for slot, weapon in enumerate(member.weapons.items)}
    return SlotNames("weapon", names | {FISTS: "fists"})


def ability_names(member: Member, mutation: str | None) -> SlotNames:
    names = {slot: abilities.name(one.ability, slot) for slot, one in enumerate(abilities.owned(member))}
    return SlotNames("ability", names | ({MUTATION: mutation} if mutation else {}))


class StatedTurn(NamedTuple):
    points: int  # AP or actions.
    metres: int
    attack_slot: int | None  # None if no weapon can have that many attacks left.
    payments: Counter[int]  # By weapon.
    has_acted: bool


def resolve_turn(turn: Turn, actor: Member, initial: InitialState, rules: HouseRules) -> StatedTurn:
    """Raises `ParseError` for an unknown weapon."""
    names, full = weapon_names(actor), full_points(actor, initial, rules) + turn.extra_actions
    points = turn.ap if turn.HasField("ap") else turn.actions if turn.HasField("actions") else full
    free_move = max(0, defaults.stride(actor, rules) + initial.speed) * (rules.turn == HouseRules.TURN_MOVE_AND_ACTION)
    metres = turn.metres if turn.HasField("metres") else min(limits.FIGURE, free_move + turn.safe_metres)
    slots = [slot for slot, weapon in enumerate(actor.weapons.items) if weapon.attacks > turn.attacks_left]
    if turn.HasField("weapon"):
        slots = [slot for slot in [names.find(turn.weapon)] if slot in slots]
    attack_slot, payments = next(iter(slots), None), Counter(map(names.find, turn.paid_for))
    if turn.attacks_left and attack_slot is not None:
        payments[attack_slot] = max(1, payments[attack_slot])
    has_acted = turn.acted if turn.HasField("acted") else bool(payments) or points < full
    return StatedTurn(points, metres, attack_slot, payments, has_acted)


def full_points(actor: Member, initial: InitialState, rules: HouseRules) -> int:
    """The AP or actions that its turn starts with. Any AP that it owes are for the turn after."""
    if defaults.counts_actions(actor, rules):
        return defaults.points(actor, rules) + actor.state.bonus_actions
    return max(0, defaults.points(actor, rules) + initial.speed + actor.state.bonus_ap)


def is_mid_turn(scenario: Scenario) -> bool:
    """Whether it states anything that lasts only for the turn in progress."""
    states = (member.state for side in scenario.sides for member in side.members)
    return scenario.progress.HasField("turn") or any(one.carried or one.soaked or one.abilities_used for one in states)
