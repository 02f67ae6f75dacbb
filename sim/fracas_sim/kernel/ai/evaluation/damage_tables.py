"""Tables of what every weapon and ability does to everyone, which would otherwise be most of the cost of a choice.

They depend only on how fights start, so they last from one to the next.
"""

from typing import Final

from fracas_sim.kernel.accessors import group_count, group_of, stat_block_of, uses, weights_of
from fracas_sim.kernel.ai.evaluation.expected_damage import (
    attacking_share,
    chances,
    damage_after_armour,
    damage_per_attack,
    expected_health,
    health_per_turn,
    shots_left,
)
from fracas_sim.kernel.ai.evaluation.weapon_effects import effects_damage
from fracas_sim.kernel.ai.standing_orders import ADVANTAGE_SHARE
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_address
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import EACH, at, broadcast, maximum, total, where
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import AbilityTable, DamageTable, Group
from fracas_sim.kernel.model.setup import ANY_WEAPON, FISTS, NONE, Ability, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.availability import ability_of
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.action_points import ap_for_turn

RELOADS_PER_CLIP: Final = 0.7  # The fight ends before the last one.
MAX_LOSS: Final = 0.9  # The most of its damage that a weapon's effects on its owner count against it.


@inline
def table_of(fight: Fight, attacker: Combatant, slot: int, group_number: int) -> DamageTable:
    fists = fight.setup.max_weapons
    return fight.damage_tables[(attacker.index * (fists + 1) + min(slot, fists)) * group_count(fight) + group_number]


@noinline
def fill_damage_tables(fight: Fight) -> None:
    for index in range(fight.setup.count):
        attacker = fight.combatants[index]
        count = stat_block_of(fight, attacker).weapon_count
        for slot in range(count + 1):
            _fill(fight, attacker, slot if slot < count else FISTS)


@inline
def _fill(fight: Fight, attacker: Combatant, slot: int) -> None:
    """A weapon with few shots is less of a threat, and one that it can never pay for is none."""
    weapon, points = weapon_of(fight, attacker, slot), max(1, attacker.ap)
    share = (weapon.cost <= ap_for_turn(attacker, attacker.bonus_ap_cap)) / points + 1e-6
    damage = enemies = broadcast(1e-6)
    for number in range(group_count(fight)):
        targets, table = fight.groups[number], table_of(fight, attacker, slot, number)
        plain, added = damage_per_attack(fight, attacker, weapon, targets, 0), broadcast(0)
        if uses(fight, Feature.ABILITIES) and weapon.effects != 0:
            added = maximum(effects_damage(fight, attacker, weapon, targets), -MAX_LOSS * plain)
        table.per_attack = plain + added
        table.per_point = share * health_per_turn(fight, attacker, weapon, targets, table.per_attack)
        with_edge = damage_per_attack(fight, attacker, weapon, targets, 1) + added
        table.per_edge = share * health_per_turn(fight, attacker, weapon, targets, with_edge) - table.per_point
        is_enemy = where(targets.side != attacker.side, targets.fighting, 0)
        damage, enemies = damage + is_enemy * table.per_point * targets.threshold, enemies + is_enemy
    turns = max(1.0, shots_left(attacker, weapon) / weapon.attacks) * weapon.cost / points
    supply = min(1.0, turns / weights_of(fight, attacker).ammunition_turns)
    supply *= attacking_share(weapon, RELOADS_PER_CLIP) * (
        min(1.0, weapon.rate * weapon.cost / points) if weapon.rate else 1.0
    )
    table_of(fight, attacker, slot, 0).threat = supply * total(damage) / total(enemies)


@inline
def aim_edge(fight: Fight, attacker: Combatant, weapon: Weapon) -> float:
    """The points that an aim under action points (F13) is worth."""
    return weights_of(fight, attacker).advantage_edge if uses(fight, Feature.TO_HIT) else 0.5 * weapon.damage.spread


@inline
def aim_gain(fight: Fight, attacker: Combatant, slot: int, target: Combatant) -> float:
    """The same, as a share of an attack's value."""
    table = table_of(fight, attacker, slot, group_of(fight, target).index)
    edge = aim_edge(fight, attacker, weapon_of(fight, attacker, slot))
    return edge * at(table.per_edge / table.per_point, target.index)


@inline
def ability_table_of(fight: Fight, user: Combatant, slot: int, group_number: int) -> AbilityTable:
    mutation, ability = fight.setup.max_abilities, ability_of(fight, user, slot)
    table = fight.ability_tables[
        (user.index * (mutation + 1) + min(slot, mutation)) * group_count(fight) + group_number
    ]
    if unlikely(table.ability != pointer_address(ability)):
        _fill_for_ability(fight, table, user, ability, fight.fresh_groups[group_number])
    return table


@noinline
def _fill_for_ability(fight: Fight, table: AbilityTable, user: Combatant, ability: Ability, others: Group) -> None:
    own, table.ability, table.chance = (
        fight.fresh_groups[group_of(fight, user).index],
        pointer_address(ability),
        broadcast(1),
    )
    if ability.roll.given:
        table.chance = chances(fight, ability.roll, own, user.index, others, EACH)
    if ability.save.given:
        table.chance *= 1 - chances(fight, ability.save, others, EACH, own, user.index) * (1 - others.is_object)
    table.damage = damage_after_armour(fight, ability.damage, 0.0, others, ability.melee)
    table.health = expected_health(fight, others.threshold, ability.damage, table.damage, 1.0)


@inline
def likely_weapon(fight: Fight, user: Combatant, ability: Ability) -> int:
    """For an ability's `attack`, if any. It depends only on which weapons are usable, as an `Armament` does."""
    slots = (user.usable | 1 << FISTS) * (ability.attack > FISTS)
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        weapon = weapon_of(fight, user, slot)
        if weapon.blast == NONE and (weapon.melee or ability.attack == ANY_WEAPON):
            return slot
    return ability.attack


@inline
def granted_damage(fight: Fight, user: Combatant, ability: Ability, targets: Group) -> Vector:
    slot, change = likely_weapon(fight, user, ability), ability.modify
    weapon = weapon_of(fight, user, slot)
    added = (change.damage.average + change.rolls) / max(1.0, weapon.damage.average)  # It too needs a hit.
    scale = max(0.0, 1 + ADVANTAGE_SHARE * change.advantage) * max(0.0, 1 + added)
    return table_of(fight, user, slot, targets.index).per_attack * (scale / weapon.attacks)
