"""Abilities that work by themselves (G3)."""

from fracas_sim.kernel.codes import When
from fracas_sim.kernel.features import is_fighting
from fracas_sim.kernel.field import nearest
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.machine import lowest_bit
from fracas_sim.kernel.rules.abilities import ability_of, can_aim_at, ready_abilities, use_ability
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight


@rare
def trigger_passives(fight: Fight, owner: Body, when: When, other: Body) -> None:
    """`other` is the other party to a hit. As a turn starts, the enemy is the nearest one in sight."""
    slots = ready_abilities(fight, owner, when)
    while slots and is_fighting(fight, owner) and not fight.now.over:
        slot = lowest_bit(slots)
        slots &= slots - 1
        ability, target = ability_of(fight, owner, slot), other
        if ability.centred:
            target = owner
        elif when == When.TURN_STARTS:
            who = nearest(fight, owner)
            target = owner if who == NOBODY else fight.bodies[who]
        if can_aim_at(fight, owner, ability, target):
            use_ability(fight, owner, slot, target)
