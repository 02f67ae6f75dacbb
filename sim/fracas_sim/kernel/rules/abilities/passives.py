"""Passive abilities, which work on a trigger (G3)."""

from fracas_sim.kernel.accessors import is_fighting
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.geometry.visibility import nearest_enemy_in_sight
from fracas_sim.kernel.model.enums import Trigger
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import can_aim_at, use_ability
from fracas_sim.kernel.rules.abilities.availability import ability_of, ready_abilities


@inline
def trigger_passives(fight: Fight, owner: Combatant, trigger: Trigger, other: Combatant) -> None:
    if ready_abilities(fight, owner, trigger) != 0:
        _use_passives(fight, owner, trigger, other)


@noinline
def _use_passives(fight: Fight, owner: Combatant, trigger: Trigger, other: Combatant) -> None:
    """`other` is the other party to a hit. As a turn starts, the target is the nearest visible enemy."""
    slots = ready_abilities(fight, owner, trigger)
    while slots and is_fighting(fight, owner) and not fight.now.over:
        slot = lowest_bit(slots)
        slots &= slots - 1
        ability, target = ability_of(fight, owner, slot), other
        if ability.centred:
            target = owner
        elif trigger == Trigger.TURN_STARTS:
            index = nearest_enemy_in_sight(fight, owner)
            target = owner if index == NONE else fight.combatants[index]
        if in_range(fight, owner, target, ability.range) and can_aim_at(fight, owner, ability, target):
            use_ability(fight, owner, slot, target)
