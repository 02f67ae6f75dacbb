"""Fills in what a combatant's passive abilities do to those who attack it, or who move near it."""

from fracas_sim.kernel.accessors import extra_of, lane_of, stat_block_of
from fracas_sim.kernel.ai.evaluation.damage_tables import likely_weapon, table_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import maximum, where
from fracas_sim.kernel.model.enums import TargetKind, Trigger, Who
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.script import GREATER, Quantity
from fracas_sim.kernel.model.setup import NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import DEFENDER_EVENTS, STEP_EVENTS
from fracas_sim.kernel.rules.abilities.availability import ability_of, step_abilities
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.triggers.reactions import has_reaction_for


@noinline
def set_retaliation(fight: Fight, group: Group, combatant: Combatant) -> None:
    damage, longest, lane = 0.0, NONE, lane_of(group, combatant.index)
    for slot in range(stat_block_of(fight, combatant).ability_count):
        ability = ability_of(fight, combatant, slot)
        is_own = (ability.who == Who.SELF) & (ability.target_kind == TargetKind.ENEMY)
        if is_own and DEFENDER_EVENTS >> ability.trigger & 1:
            weapon, dealt = likely_weapon(fight, combatant, ability), ability.damage.average
            dealt += 0.0 if weapon == NONE else weapon_of(fight, combatant, weapon).damage.average
            reach = NONE if _is_for_melee(ability) or dealt == 0 else _likely_range(fight, combatant, ability)
            damage, longest = damage + dealt, max(longest, reach)
    group.retaliation = where(lane, max(0.0, damage), group.retaliation)
    group.retaliation_range = where(lane, longest, group.retaliation_range)


@inline
def set_step_answers(fight: Fight, group: Group, combatant: Combatant) -> None:
    lane = lane_of(group, combatant.index)
    slots = step_abilities(fight, combatant) & extra_of(fight, combatant).available
    for answer in (group.leaving, group.entering):
        answer.damage, answer.range = where(lane, 0, answer.damage), where(lane, 0, answer.range)
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        ability = ability_of(fight, combatant, slot)
        if STEP_EVENTS >> ability.trigger & 1 and (not ability.is_reaction or has_reaction_for(fight, combatant, slot)):
            answer = group.leaving if ability.trigger == Trigger.ENEMY_LEAVES else group.entering
            weapon, damage = likely_weapon(fight, combatant, ability), ability.damage.average
            if weapon != NONE:
                used = weapon_of(fight, combatant, weapon)
                damage += table_of(fight, combatant, weapon, 0).threat * used.cost / used.attacks
            answer.damage += where(lane, max(0.0, damage), 0)
            answer.range = maximum(answer.range, where(lane, _likely_range(fight, combatant, ability), 0))


@inline
def _likely_range(fight: Fight, owner: Combatant, ability: Ability) -> int:
    weapon = likely_weapon(fight, owner, ability)
    return ability.range if weapon == NONE else min(ability.range, weapon_of(fight, owner, weapon).range)


@inline
def _is_for_melee(ability: Ability) -> bool:
    for number in range(ability.test.count):
        test = ability.test.items[number]
        if test.quantity == Quantity.MELEE and (test.outcomes == GREATER) != test.negated:
            return True
    return False
