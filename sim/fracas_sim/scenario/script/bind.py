"""Finds a scenario's scripts and their followers, and binds each line's names for each follower."""

import functools
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.action_kinds import ActionItem, ActionKind, ActionTarget
from fracas_sim.kernel.model.script import TargetGroup, signature_of
from fracas_sim.kernel.model.setup import FISTS, MUTATION, NONE
from fracas_sim.scenario.maps.layout import Arena, Position
from fracas_sim.scenario.resolve import abilities, defaults, roster
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.roster import RosterEntry
from fracas_sim.scenario.script.parse_do import SELECTORS, ParsedAction
from fracas_sim.scenario.script.places import PlaceBinder

_SIDES = {"enemy": TargetGroup.ENEMIES, "ally": TargetGroup.ALLIES, "self": TargetGroup.SELF}
_DEFAULT_GROUPS = {ActionTarget.NONE: TargetGroup.NONE, ActionTarget.ALLY: TargetGroup.ALLIES}
_TARGET_DESCRIPTIONS = {
    TargetGroup.ENEMIES: "enemies",
    TargetGroup.ALLIES: "allies",
    TargetGroup.OWN_SIDE: "its own side",
    TargetGroup.SELF: "its user",
}


class Script(NamedTuple):
    path: str  # Of its tactics.
    tactics: Tactics
    side: int
    followers: list[int]  # Indices of combatants.


class BoundLine(NamedTuple):
    """A line's names, resolved for one follower to the kernel's indices."""

    group: TargetGroup
    named: int
    slot: int
    mutation: int
    square: Position


def scripts_of(scenario: Scenario, combatants: list[RosterEntry]) -> list[Script]:
    """The scripts that have followers. A side's members with identical scripts share one, as after an export."""
    scripts: dict[tuple[object, ...], Script] = {}
    of_sides = [side.tactics for side in scenario.sides[:]]
    for who, entry in enumerate(combatants):
        is_own = entry.member.HasField("tactics")
        tactics = entry.member.tactics if is_own else of_sides[entry.side]
        if defaults.style(tactics) == Tactics.STYLE_SCRIPT and not defaults.is_object(entry.member):
            path = f"{entry.path}.tactics" if is_own else f"sides[{entry.side}].tactics"
            key = entry.side, *((line.when, line.do) for line in tactics.script)
            scripts.setdefault(key, Script(path, tactics, entry.side, [])).followers.append(who)
    return list(scripts.values())


class ScriptBinder:
    def __init__(
        self, scenario: Scenario, combatants: list[RosterEntry], table: ConditionTable, arena: Arena | None
    ) -> None:
        self.scenario, self.combatants, self.conditions = scenario, combatants, table
        self._index, self._places = roster.combatant_index(combatants), PlaceBinder(arena)
        self._mutations = [abilities.name(mutation, n) for n, mutation in enumerate(scenario.chaos.mutations)]
        self._fold = functools.cache(scalars.fold)

    def find_named(self, do: ParsedAction) -> int:
        """The index of the combatant that the action names, or NONE. Raises `ParseError`."""
        if not do.target.name:
            return NONE
        try:
            return self._index.find(do.target.name)
        except scalars.UnknownName as error:
            if scalars.closest_match(error.name, error.known):
                raise
            message = scalars.format_unknown("target", do.target.name, SELECTORS)
            raise ParseError(f"{message} (or name a combatant)") from None

    def bind(self, do: ParsedAction, named: int, who: int) -> BoundLine:
        """Raises `ParseError` if this follower can never take the action."""
        signature, entry, square = signature_of(do.kind), self.combatants[who], do.square
        slot, mutation, group = NONE, NONE, _DEFAULT_GROUPS.get(signature.target, TargetGroup.ENEMIES)
        if signature.item == ActionItem.WEAPON and do.item:
            names = [defaults.weapon_name(weapon, n) for n, weapon in enumerate(entry.member.weapons.items)]
            slot = self._index_of("weapon", do.item, [*names, "fists"])
            slot = FISTS if slot == len(names) else slot
        elif signature.item == ActionItem.ABILITY:
            slot, mutation, group = self._bind_ability(do.item, entry.member)
        elif signature.item == ActionItem.TASK:
            slot = self._bind_task(do.item, entry.side)
        elif signature.item == ActionItem.DOOR and do.item:
            slot = self._places.find_door(do.item)
        elif do.kind == ActionKind.MOVE and do.item:
            square = self._places.find_square(do.item, who)
        requested = _SIDES.get(do.target.side)
        if named != NONE:
            requested = TargetGroup.ALLIES if self.combatants[named].side == entry.side else TargetGroup.ENEMIES
        if signature.target == ActionTarget.ANY and not signature.item and requested == TargetGroup.ALLIES:
            group = requested
        elif group == TargetGroup.OWN_SIDE and requested in (TargetGroup.ALLIES, TargetGroup.SELF):
            group = group if named != NONE else requested
        elif requested not in (None, group) or (group == TargetGroup.SELF and do.target.selector is not None):
            what = quote(do.item) if signature.item == ActionItem.ABILITY else do.kind.name.lower()
            raise ParseError(f"{what} is for {_TARGET_DESCRIPTIONS[group]}")
        return BoundLine(group, named, slot, mutation, square)

    def _bind_ability(self, name: str, member: Member) -> tuple[int, int, TargetGroup]:
        own = [abilities.name(ability, n) for n, ability in enumerate(member.abilities.items)]
        slot = self._index_of("ability", name, own + self._mutations)
        mutation = slot - len(own) if slot >= len(own) else NONE
        ability = member.abilities.items[slot] if mutation == NONE else self.scenario.chaos.mutations[mutation]
        if abilities.use(ability) == Ability.USE_PASSIVE:
            raise ParseError(f"{quote(name)} is passive, so it works by itself")
        target = abilities.target(ability, self.conditions)
        is_centred = target == Ability.TARGET_SELF or (ability.HasField("radius") and not ability.HasField("range"))
        group = TargetGroup.ENEMIES if target == Ability.TARGET_ENEMY else TargetGroup.OWN_SIDE
        return slot if mutation == NONE else MUTATION, mutation, TargetGroup.SELF if is_centred else group

    def _bind_task(self, name: str, side: int) -> int:
        first = sum(len(other.objectives) for other in self.scenario.sides[:side])
        objectives = enumerate(self.scenario.sides[side].objectives)
        tasks = [(first + n, defaults.objective_name(task, n)) for n, task in objectives if not task.rounds]
        if not tasks:
            raise ParseError("its side has no task to work on; give it an objective with effort or successes")
        return tasks[self._index_of("task", name, [known for _, known in tasks]) if name else 0][0]

    def _index_of(self, what: str, name: str, known: list[str]) -> int:
        for candidate in name, name.removeprefix("the "):
            for index, other in enumerate(known):
                if self._fold(other) == self._fold(candidate):
                    return index
        raise scalars.UnknownName(what, name, known)
