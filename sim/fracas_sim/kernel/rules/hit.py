"""From a damage roll to lost health: reductions, then sacrifices, then the threshold."""

from fracas_sim.kernel.codes import ArmourOrder, Event, ShieldOrder
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.armour import armour_reduction, points_to_sacrifice, soak
from fracas_sim.kernel.rules.ending import go_down
from fracas_sim.kernel.rules.shield import block, shield_reduction, will_block
from fracas_sim.kernel.rules.threshold import most_survivable, take_damage
from fracas_sim.kernel.rules.wear import note_hit
from fracas_sim.kernel.state import Body, Fight, Weapon


@rule
def reduction(fight: Fight, target: Body, weapon: Weapon) -> int:
    return armour_reduction(target) + shield_reduction(fight, target, weapon)


@rule
def reduced(fight: Fight, target: Body, weapon: Weapon, rolled: int) -> int:
    """The damage of a hit after armour and shield, never below 0 (C9)."""
    return max(0, rolled - reduction(fight, target, weapon))


@rule
def land_hit(fight: Fight, attacker: Body, target: Body, weapon: Weapon, rolled: int) -> None:
    damage = reduced(fight, target, weapon, rolled)
    report(fight, Event.REDUCED, target, max(0, rolled) - damage)
    if damage > most_survivable(fight, target) or _sacrifices_early(target):
        _land_grave_hit(fight, attacker, target, weapon, damage)
    else:
        _suffer(fight, attacker, target, damage)


@rare
def _land_grave_hit(fight: Fight, attacker: Body, target: Body, weapon: Weapon, damage: int) -> None:
    """A hit that may cost gear, or drop its target."""
    if fight.setup.armour_sacrifice:
        points = points_to_sacrifice(fight, target, damage)
        if will_block(fight, target, weapon, damage, points):
            damage = block(fight, target, damage)
        else:
            damage = soak(fight, target, damage, points)
    drops = damage > most_survivable(fight, target)
    _suffer(fight, attacker, target, damage)
    if drops:
        go_down(fight, target)


@rule
def _suffer(fight: Fight, attacker: Body, target: Body, damage: int) -> None:
    note_hit(target)
    attacker.damage_dealt += damage
    target.damage_taken += damage
    take_damage(fight, target, damage)


@rule
def _sacrifices_early(target: Body) -> bool:
    """Whether its orders give up gear even to a hit that it would survive."""
    return target.orders.armour > ArmourOrder.TO_SURVIVE or target.orders.shield > ShieldOrder.TO_SURVIVE
