"""From a damage roll to lost health: reductions, then sacrifices, then the harm in force."""

from fracas_sim.kernel.codes import ArmourOrder, Feature, ShieldOrder
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import as_one, unlikely
from fracas_sim.kernel.rules.armour import armour_reduction, points_to_sacrifice, soak
from fracas_sim.kernel.rules.shield import block, shield_reduction, will_block
from fracas_sim.kernel.rules.standing import go_down, kill
from fracas_sim.kernel.rules.threshold import take_damage, would_drop
from fracas_sim.kernel.rules.wear import note_hit
from fracas_sim.kernel.rules.wounds import stun_in, take_wounds
from fracas_sim.kernel.state import Body, Fight


@rule
def reduction(fight: Fight, target: Body, melee: bool) -> int:
    return armour_reduction(target) + shield_reduction(fight, target, melee)


@rule
def reduced(fight: Fight, target: Body, melee: bool, rolled: int) -> int:
    """The damage of a hit after armour and shield, never below 0 (C9)."""
    return max(0, rolled - reduction(fight, target, melee))


@rule
def land_hit(fight: Fight, attacker: Body, target: Body, melee: bool, rolled: int, stun: int) -> bool:
    """`stun` is the part of `rolled` that is stun. True if the fight may have to `settle`."""
    damage = reduced(fight, target, melee, rolled)
    report(fight, Event.REDUCED, target, max(0, rolled) - damage)
    if unlikely(would_drop(fight, target, damage) or _sacrifices_early(fight, target, damage)):
        _land_grave_hit(fight, attacker, target, melee, damage, stun)
        return True
    suffer(fight, attacker, target, damage, stun)
    return False


@rare
def land_other_hit(fight: Fight, attacker: Body, target: Body, melee: bool, rolled: int, track: int) -> None:
    """A hit with no margin: from a blast, a fumble or an ability."""
    land_hit(fight, attacker, target, melee, rolled, stun_in(rolled, track))


@rule
def _land_grave_hit(fight: Fight, attacker: Body, target: Body, melee: bool, damage: int, stun: int) -> None:
    """A hit that may cost gear, or drop its target, or that strikes someone who is down."""
    was_standing = target.health > 0
    if fight.setup.armour_sacrifice & was_standing:
        points = points_to_sacrifice(fight, target, damage)
        if as_one(will_block(fight, target, melee, damage, points)):
            damage = block(fight, target, damage)
        else:
            damage = soak(fight, target, damage, points)
    drops = would_drop(fight, target, damage)
    suffer(fight, attacker, target, damage, stun)
    if drops & was_standing:
        go_down(fight, target)
        if uses(fight, Feature.LUCK):
            extra_of(fight, target).just_fell = True
    if uses(fight, Feature.GRIT) and damage >= extra_of(fight, target).full_health:
        kill(fight, target)  # P5


@rule
def suffer(fight: Fight, attacker: Body, target: Body, damage: int, stun: int) -> None:
    note_hit(target)
    attacker.damage_dealt += damage
    target.damage_taken += damage
    if uses(fight, Feature.WOUNDS):
        take_wounds(fight, target, damage, stun)
    else:
        take_damage(fight, target, damage)


@rule
def _sacrifices_early(fight: Fight, target: Body, damage: int) -> bool:
    """Whether its orders give up gear even to a hit that it would survive."""
    orders = target.orders
    if unlikely(orders.shield > ShieldOrder.TO_SURVIVE):
        return True
    return orders.armour > ArmourOrder.TO_SURVIVE and as_one(points_to_sacrifice(fight, target, damage) > 0)
