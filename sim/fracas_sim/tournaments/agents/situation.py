"""Reads from a live fight all that the odds of an action depend on, and makes cache keys of that."""

import struct
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim import limits
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import GroundKind
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.menu import Option
from fracas_sim.kernel.model.setup import ANY_MELEE, ARMOUR, FISTS, MUTATION, NO_ATTRIBUTE, NONE, SHIELD, Ability, Check
from fracas_sim.kernel.model.state import CombatantExtra, Fight
from fracas_sim.tournaments.agents.record_keys import RecordKeys
from fracas_sim.tournaments.lineups import Lineup

KINDS_WITH_DAMAGE = frozenset([ActionKind.ATTACK, ActionKind.USE])
_KINDS_WITH_CHECKS = frozenset(ActionKind[name] for name in ("GRAPPLE", "SEIZE", "ESCAPE", "HIDE", "WORK", "OPEN"))

# All the fields that `_state` and `_target` read and that can change, but for wounds and those of `_cover`.
_TARGET_FIELDS = (
    *(f"combatants.*.{name}" for name in (f"durability.{ARMOUR}", f"durability.{SHIELD}", "threshold")),
    *(f"extras.*.{name}" for name in ("rolls", "advantage", "defence", "attackers_advantage", "dodging", "guard")),
)
_ACTOR_KEY, _TARGET_KEY, _CHECK_KEY = struct.Struct("14i"), struct.Struct("5i"), struct.Struct("12i")

State = tuple[int, int, int, int, int, int, int, bool, bool, int, bool]
"""A combatant's index, and then the fields of an `exact_odds` `Combatant` that follow its `stats`."""


class Actor(NamedTuple):
    state: State
    aim: int
    aimed_at: int
    extra_actions: int


class Target(NamedTuple):
    """Or the other party to a check. The fields after `state` are only for an action that may do damage."""

    state: State
    threshold: int = 0
    cover: int = 0  # Its grade.
    soaked: int = 0


class Situation(NamedTuple):
    actor: Actor
    target: Target
    item: int = NONE  # The weapon of an attack or of an ability's attack, or the rectangle of cover to hide in.
    is_long_range: bool = False
    mutation: int = NONE  # The one that is used.


class Observed(NamedTuple):
    """What the kernel has worked out for each combatant."""

    health: list[int]
    carried: list[int]
    covered: list[int]
    distances: list[int]  # From the actor.


class SituationReader:
    """For a record that holds one decision after another, all of one line-up."""

    def __init__(self, fight: Fight, lineup: Lineup, menu: Sequence[Option]) -> None:
        self._fight, self._turn, self._scenario = fight, fight.turn, lineup.scenario_index
        self._combatants, self._extras, self._stat_blocks = fight.combatants, fight.extras, fight.stat_blocks
        self._has_wounds = lineup.encounter.rules.harm == HouseRules.HARM_STUN_AND_WOUNDS
        self._target_keys = RecordKeys(fight, _TARGET_FIELDS, fight.setup.count)
        self._durabilities, self._has_mutations = self._target_keys.table[:, :2], fight.setup.mutation_count > 0
        self._always_rolled = np.array([o.kind is ActionKind.ATTACK or o.kind in _KINDS_WITH_CHECKS for o in menu])
        self._ability_bits = np.array([1 << (o.slot or 0) if o.kind is ActionKind.USE else 0 for o in menu])
        self._rolled: dict[int, NDArray[np.bool_]] = {}
        self._ranges: dict[int, list[int]] = {}
        self._covers = [
            (number, rect.bounds.west, rect.bounds.east, rect.bounds.south, rect.bounds.north, rect.object)
            for number, rect in enumerate(fight.setup.ground[: fight.setup.ground_count])
            if rect.kind == GroundKind.COVER
        ]

    def may_have_odds(self) -> NDArray[np.bool_]:
        """For each option of the menu, as this actor's. `keys` and `read` are only for those that are legal too."""
        if (who := self._turn.actor) not in self._rolled:
            abilities, weapons = self._abilities_of(who), self._stat_blocks[who].weapons
            bits = sum(_has_odds(ability) << slot for slot, ability in enumerate(abilities)) | 1 << MUTATION
            self._rolled[who] = self._always_rolled | (self._ability_bits & bits != 0)
            picks = self._has_mutations or any(ability.attack != NONE for ability in abilities)
            # Distances matter only as they compare with these.
            self._ranges[who] = sorted(weapon.range for weapon in weapons if picks or weapon.long_range > weapon.range)
        return self._rolled[who]

    def keys(self, options: list[Option], observed: Observed) -> list[bytes]:
        """For each, a key that settles its odds, given its target's health. It is far quicker to make than a `read`."""
        if not options:
            return []
        self._target_keys.load()
        np.sign(self._durabilities, out=self._durabilities)
        actor, ranges, targets = self._actor_key(), self._ranges[self._turn.actor], self._target_keys.keys()
        keys, last, (health, _carried, covered, distances) = list[bytes](), None, observed
        for option in options:
            if (index := option.target) is None:
                situation = self.read(option, observed)
                key = actor + _CHECK_KEY.pack(*situation.target.state, situation.item) if situation else actor
            elif index != last:
                is_wounded = self._has_wounds and _is_wounded(self._extras[index])
                cover, band = self._cover(index) if covered[index] else (0, 0), bisect_left(ranges, distances[index])
                key = actor + targets[index] + _TARGET_KEY.pack(health[index] > 0, is_wounded, band, *cover)
            keys.append(key)
            last = index
        return keys

    def read(self, option: Option, observed: Observed) -> Situation | None:
        """None if it has no odds."""
        kind, index, slot, who = option.kind, option.target or 0, option.slot or 0, self._turn.actor
        if kind is ActionKind.ATTACK:
            is_long_range = observed.distances[index] > self._stat_blocks[who].weapons[slot].range
            return Situation(self._actor(), self._target(index, observed), slot, is_long_range)
        if kind is ActionKind.USE:
            return self._read_ability(index, slot, observed)
        if kind is ActionKind.OPEN and self._fight.door_states[slot] != DoorState.LOCKED:
            return None
        cover = NONE
        if kind is ActionKind.HIDE:
            cover = self._cover_at(who)[0] if observed.covered[who] else NONE
            index = self._best_spotter(hiding_check(self._fight, cover).against)
        elif option.target is None:
            index = self._extras[who].held_by if kind is ActionKind.ESCAPE else who
        actor = self._actor()
        return Situation(actor, Target(actor.state if index == who else self._state(index)), cover)

    def _actor(self) -> Actor:
        combatant = self._combatants[self._turn.actor]
        return Actor(self._state(combatant.index), combatant.aim, combatant.aimed_at, self._turn.extra_actions)

    def _actor_key(self) -> bytes:
        """The scenario, what of `_actor` counts in its own action, and what settles an ability's weapon."""
        who = self._turn.actor
        combatant, extra = self._combatants[who], self._extras[who]
        return _ACTOR_KEY.pack(
            *(self._scenario, who, extra.rolls, extra.advantage, extra.defence, combatant.durability[ARMOUR] != 0),
            *(self._has_wounds and _is_wounded(extra), combatant.aim, combatant.aimed_at, self._turn.extra_actions),
            *(combatant.usable, extra.empty_clips, extra.held_by != NONE, extra.mutation),
        )

    def _abilities_of(self, who: int) -> list[Ability]:
        stats = self._stat_blocks[who]
        return self._fight.abilities[stats.first_ability : stats.first_ability + stats.ability_count]

    def _read_ability(self, index: int, slot: int, observed: Observed) -> Situation | None:
        who = self._turn.actor
        mutation = self._extras[who].mutation if slot == MUTATION else NONE
        ability = self._fight.abilities[mutation if slot == MUTATION else self._stat_blocks[who].first_ability + slot]
        if not _has_odds(ability) or not self._combatants[index].health:
            return None
        if ability.radius != NONE and not self._is_sure_to_catch(ability, index):
            return None
        weapon = NONE if ability.attack == NONE else self._weapon_for(ability, observed.distances[index])
        if ability.attack != NONE and weapon == NONE:
            return None
        return Situation(self._actor(), self._target(index, observed), weapon, mutation=mutation)

    def _is_sure_to_catch(self, ability: Ability, index: int) -> bool:
        """Whether an ability with a radius affects the enemy that it is aimed at, whoever else is near."""
        is_enemy = self._combatants[index].side != self._combatants[self._turn.actor].side
        return is_enemy and not ability.test.count and ability.max_targets == limits.COMBATANTS

    def _weapon_for(self, ability: Ability, distance: int) -> int:
        """The first that the ability may use which reaches the target (N9)."""
        extra, weapons = self._extras[self._turn.actor], self._stat_blocks[self._turn.actor].weapons
        ready = (self._combatants[self._turn.actor].usable | 1 << FISTS) & ~extra.empty_clips
        needs_melee, slots = ability.attack == ANY_MELEE or extra.held_by != NONE, list[int]()
        for slot in range(FISTS + 1):
            is_wanted = slot == ability.attack or (ability.attack > FISTS and weapons[slot].blast == NONE)
            is_spare = slots and (slot == FISTS or ability.attack == ANY_MELEE)
            if ready >> slot & 1 and is_wanted and (weapons[slot].melee or not needs_melee) and not is_spare:
                slots.append(slot)
        return next((slot for slot in slots if distance <= weapons[slot].range), NONE)

    def _best_spotter(self, attribute: int) -> int:
        who, enemies = self._turn.actor, list[int]()
        if attribute != NO_ATTRIBUTE:
            everyone, side = self._combatants[: self._fight.setup.count], self._combatants[who].side
            enemies = [other.index for other in everyone if other.side != side and other.health and not other.is_object]
        return max(enemies, key=lambda index: self._stat_blocks[index].attributes[attribute], default=who)

    def _target(self, index: int, observed: Observed) -> Target:
        combatant, cover = self._combatants[index], self._cover(index) if observed.covered[index] else ()
        return Target(self._state(index), combatant.threshold, *cover)

    def _cover(self, index: int) -> tuple[int, int]:
        """For someone in cover, its grade and what it has soaked in this turn."""
        grade, extra = max(self._fight.setup.ground[n].grade for n in self._cover_at(index)), self._extras[index]
        return grade, extra.soaked * (extra.soaked_turn == self._turn.number)

    def _state(self, index: int) -> State:
        combatant, extra = self._combatants[index], self._extras[index]
        durability = combatant.durability
        has_armour = durability[ARMOUR] != 0
        return (
            index,
            extra.rolls,
            extra.advantage,
            extra.defence,
            extra.attackers_advantage,
            has_armour * combatant.reduction,
            has_armour * self._stat_blocks[index].armour_defence,
            durability[SHIELD] != 0,
            extra.dodging,
            extra.guard,
            self._has_wounds and _is_wounded(extra),
        )

    def _cover_at(self, index: int) -> list[int]:
        """The intact rectangles of cover that a combatant is in."""
        x, y = self._fight.positions.x[index], self._fight.positions.y[index]
        return [
            number
            for number, west, east, south, north, owner in self._covers
            if west <= x <= east and south <= y <= north and (owner == NONE or self._combatants[owner].health)
        ]


def hiding_check(fight: Fight, cover: int) -> Check:
    """In that rectangle of ground, or for NONE out of sight."""
    return fight.map.hide if cover == NONE else fight.setup.ground[cover].check


def _is_wounded(extra: CombatantExtra) -> bool:
    return 2 * extra.wounds >= extra.full_health


def _has_odds(ability: Ability) -> bool:
    """An ability's other effects come before its `attack`, and may change or prevent that."""
    if ability.attack != NONE:
        return not (ability.damage.given or ability.heal.given or ability.shove or ability.condition != NONE)
    return ability.roll.given or ability.save.given or ability.damage.given
