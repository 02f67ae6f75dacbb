"""Reads from a live fight all that the odds of an action depend on, and no more, so that it makes a good cache key."""

from collections.abc import Sequence
from typing import NamedTuple

from fracas_sim import limits
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import GroundKind
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.menu import Option
from fracas_sim.kernel.model.setup import ANY_MELEE, ARMOUR, FISTS, MUTATION, NONE, SHIELD, Ability, Check
from fracas_sim.kernel.model.state import Fight

KINDS_WITH_ODDS = frozenset(
    ActionKind[name] for name in ("ATTACK", "USE", "GRAPPLE", "SEIZE", "ESCAPE", "HIDE", "WORK", "OPEN")
)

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
    health: int = 0
    threshold: int = 0
    carried: int = 0
    cover: int = 0  # Its grade.
    soaked: int = 0


class Situation(NamedTuple):
    actor: Actor
    target: Target
    item: int = NONE  # The weapon of an attack or of an ability's attack, or the rectangle of cover to hide in.
    is_long_range: bool = False
    mutation: int = NONE  # The one that is used.


class SituationReader:
    """For one decision. The sequences have an entry for each combatant, as the kernel observed it."""

    def __init__(
        self, fight: Fight, has_wounds: bool, carried: Sequence[int], covered: Sequence[int], distances: Sequence[int]
    ) -> None:
        self._fight, self._has_wounds, self._who = fight, has_wounds, fight.turn.actor
        self._carried, self._covered, self._distances = carried, covered, distances
        combatant, self._stats = fight.combatants[self._who], fight.stat_blocks[self._who]
        self._actor = Actor(self._state(self._who), combatant.aim, combatant.aimed_at, fight.turn.extra_actions)
        self._targets: dict[int, Target] = {}

    def read(self, option: Option) -> Situation | None:
        """For a legal option of `KINDS_WITH_ODDS`. None if it has no odds."""
        kind, index, slot, fight = option.kind, option.target or 0, option.slot or 0, self._fight
        if kind is ActionKind.ATTACK:
            is_long_range = self._distances[index] > self._stats.weapons[slot].range
            return Situation(self._actor, self._target(index), slot, is_long_range)
        if kind is ActionKind.USE:
            return self._read_ability(index, slot)
        if kind is ActionKind.HIDE:
            cover = next(iter(self._cover_at(self._who)), NONE)
            return Situation(self._actor, Target(self._state(self._best_spotter(hiding_check(fight, cover)))), cover)
        if kind is ActionKind.OPEN and fight.door_states[slot] != DoorState.LOCKED:
            return None
        if option.target is None:
            index = fight.extras[self._who].held_by if kind is ActionKind.ESCAPE else self._who
        return Situation(self._actor, Target(self._state(index)))

    def _read_ability(self, index: int, slot: int) -> Situation | None:
        mutation = self._fight.extras[self._who].mutation if slot == MUTATION else NONE
        ability = self._fight.abilities[mutation if slot == MUTATION else self._stats.first_ability + slot]
        if not _has_odds(ability) or not self._fight.combatants[index].health:
            return None
        if ability.radius != NONE and not self._is_sure_to_catch(ability, index):
            return None
        weapon = NONE if ability.attack == NONE else self._weapon_for(ability, index)
        if ability.attack != NONE and weapon == NONE:
            return None
        return Situation(self._actor, self._target(index), weapon, mutation=mutation)

    def _is_sure_to_catch(self, ability: Ability, index: int) -> bool:
        """Whether an ability with a radius affects the enemy that it is aimed at, whoever else is near."""
        is_enemy = self._fight.combatants[index].side != self._fight.combatants[self._who].side
        return is_enemy and not ability.test.count and ability.max_targets == limits.COMBATANTS

    def _weapon_for(self, ability: Ability, index: int) -> int:
        """The first that the ability may use which reaches the target (N9)."""
        extra, weapons = self._fight.extras[self._who], self._stats.weapons
        ready = (self._fight.combatants[self._who].usable | 1 << FISTS) & ~extra.empty_clips
        needs_melee, slots = ability.attack == ANY_MELEE or extra.held_by != NONE, list[int]()
        for slot in range(FISTS + 1):
            is_wanted = slot == ability.attack or (ability.attack > FISTS and weapons[slot].blast == NONE)
            is_spare = slots and (slot == FISTS or ability.attack == ANY_MELEE)
            if ready >> slot & 1 and is_wanted and (weapons[slot].melee or not needs_melee) and not is_spare:
                slots.append(slot)
        return next((slot for slot in slots if self._distances[index] <= weapons[slot].range), NONE)

    def _best_spotter(self, check: Check) -> int:
        fight, side = self._fight, self._fight.combatants[self._who].side
        everyone = fight.combatants[: fight.setup.count]
        enemies = [other.index for other in everyone if other.side != side and other.health and not other.is_object]
        return max(enemies, key=lambda index: fight.stat_blocks[index].attributes[check.against], default=self._who)

    def _target(self, index: int) -> Target:
        if (target := self._targets.get(index)) is None:
            fight, cover, soaked = self._fight, 0, 0
            if self._covered[index]:
                cover = max(fight.setup.ground[number].grade for number in self._cover_at(index))
                soaked = fight.extras[index].soaked * (fight.extras[index].soaked_turn == fight.turn.number)
            combatant, state = fight.combatants[index], self._state(index)
            target = Target(state, combatant.health, combatant.threshold, self._carried[index], cover, soaked)
            self._targets[index] = target
        return target

    def _state(self, index: int) -> State:
        combatant, extra = self._fight.combatants[index], self._fight.extras[index]
        durability = combatant.durability
        has_armour = durability[ARMOUR] != 0
        return (
            index,
            extra.rolls,
            extra.advantage,
            extra.defence,
            extra.attackers_advantage,
            has_armour * combatant.reduction,
            has_armour * self._fight.stat_blocks[index].armour_defence,
            durability[SHIELD] != 0,
            extra.dodging,
            extra.guard,
            self._has_wounds and 2 * extra.wounds >= extra.full_health,
        )

    def _cover_at(self, index: int) -> list[int]:
        """The intact rectangles of cover that a combatant is in."""
        fight, x, y = self._fight, self._fight.positions.x[index], self._fight.positions.y[index]
        return [
            number
            for number, rect in enumerate(fight.setup.ground[: fight.setup.ground_count])
            if rect.kind == GroundKind.COVER
            and (bounds := rect.bounds).west <= x <= bounds.east
            and bounds.south <= y <= bounds.north
            and (rect.object == NONE or fight.combatants[rect.object].health)
        ]


def hiding_check(fight: Fight, cover: int) -> Check:
    """In that rectangle of ground, or for NONE out of sight."""
    return fight.map.hide if cover == NONE else fight.setup.ground[cover].check


def _has_odds(ability: Ability) -> bool:
    """An ability's other effects come before its `attack`, and may change or prevent that."""
    if ability.attack != NONE:
        return not (ability.damage.given or ability.heal.given or ability.shove or ability.condition != NONE)
    return ability.roll.given or ability.save.given or ability.damage.given
