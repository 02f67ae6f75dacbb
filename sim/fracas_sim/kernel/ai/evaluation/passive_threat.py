"""Fills in what a combatant's passive abilities do to those who attack it, or who move near it."""

from fracas_sim.kernel.accessors import extra_of, stat_block_of
from fracas_sim.kernel.ai.evaluation.damage_tables import likely_weapon, table_of
from fracas_sim.kernel.compiler.intrinsics import f32, lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import at, set_at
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
    damage, longest, index = 0.0, NONE, combatant.index
    for slot in range(stat_block_of(fight, combatant).ability_count):
        ability = ability_of(fight, combatant, slot)
        is_own = (ability.who == Who.SELF) & (ability.target_kind == TargetKind.ENEMY)
        if is_own and DEFENDER_EVENTS >> ability.trigger & 1:
            weapon, dealt = likely_weapon(fight, combatant, ability), ability.damage.average
            dealt += 0.0 if weapon == NONE else weapon_of(fight, combatant, weapon).damage.average
            reach = NONE if _is_for_melee(ability) or dealt == 0 else _likely_range(fight, combatant, ability)
            damage, longest = damage + dealt, max(longest, reach)
    set_at(group.retaliation, index, max(0.0, damage))
    set_at(group.retaliation_range, index, longest)


@inline
def set_step_answers(fight: Fight, group: Group, combatant: Combatant) -> None:
    index = combatant.index
    slots = step_abilities(fight, combatant) & extra_of(fight, combatant).available
    for answer in (group.leaving, group.entering):
        set_at(answer.damage, index, 0)
        set_at(answer.range, index, 0)
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        ability = ability_of(fight, combatant, slot)
        if STEP_EVENTS >> ability.trigger & 1 and (not ability.is_reaction or has_reaction_for(fight, combatant, slot)):
            answer = group.leaving if ability.trigger == Trigger.ENEMY_LEAVES else group.entering
            weapon, damage = likely_weapon(fight, combatant, ability), ability.damage.average
            if weapon != NONE:
                used = weapon_of(fight, combatant, weapon)
                damage += table_of(fight, combatant, weapon, 0).threat * used.cost / used.attacks
            set_at(answer.damage, index, at(answer.damage, index) + f32(max(0.0, damage)))
            set_at(answer.range, index, max(at(answer.range, index), _likely_range(fight, combatant, ability)))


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
