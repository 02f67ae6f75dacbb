"""From a damage roll to lost health: armour and shield, then sacrifices, then the `harm` switch."""

from fracas_sim.kernel.accessors import extra_of, mark_changed, uses
from fracas_sim.kernel.ai.standing_orders import points_to_sacrifice, sacrifices_early, wants_to_block
from fracas_sim.kernel.compiler.intrinsics import single_branch, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature
from fracas_sim.kernel.model.setup import Roll
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.plot_points import soften_with_plot_points
from fracas_sim.kernel.rules.damage.damage_types import apply_type, scaled
from fracas_sim.kernel.rules.damage.health import after_harm
from fracas_sim.kernel.rules.damage.reduction import reduced
from fracas_sim.kernel.rules.damage.threshold import take_damage, update_threshold, would_drop
from fracas_sim.kernel.rules.damage.wounds import stun_part, take_wounds
from fracas_sim.kernel.rules.gear.armour import sacrifice_armour
from fracas_sim.kernel.rules.gear.shield import can_block, sacrifice_shield
from fracas_sim.kernel.rules.gear.wear import mark_hit
from fracas_sim.kernel.rules.turn.status import go_down, kill


@inline
def land_hit(fight: Fight, attacker: Combatant, target: Combatant, melee: bool, rolled: int, stun: int) -> bool:
    """`stun` is the part of `rolled` that is stun. Returns whether the caller must then call `resolve_downed`."""
    damage = reduced(fight, target, melee, rolled)
    log_event(fight, Event.REDUCED, target, max(0, rolled) - damage)
    if unlikely(would_drop(fight, target, damage) or sacrifices_early(fight, target, damage)):
        _land_major_hit(fight, attacker, target, melee, damage, stun)
        return True
    apply_damage(fight, attacker, target, damage, stun)
    return False


@noinline
def land_other_hit(
    fight: Fight, attacker: Combatant, target: Combatant, roll: Roll, melee: bool, rolled: int, track: int
) -> None:
    """A hit with no margin: from a blast, a fumble or an ability."""
    stun = scaled(fight, target, roll, stun_part(rolled, track))
    land_hit(fight, attacker, target, melee, apply_type(fight, target, roll, rolled), stun)


@inline
def _land_major_hit(fight: Fight, attacker: Combatant, target: Combatant, melee: bool, damage: int, stun: int) -> None:
    """A hit for which gear may be sacrificed (A3, A4), that downs its target, or that strikes someone who is down."""
    was_standing = target.health > 0
    if fight.setup.armour_sacrifice & was_standing:
        points = points_to_sacrifice(fight, target, damage)
        if single_branch(wants_to_block(fight, target, damage, points) & can_block(target, melee)):
            damage = sacrifice_shield(fight, target, damage)
        else:
            damage = sacrifice_armour(fight, target, damage, points)
    if uses(fight, Feature.PLOT_POINTS) and was_standing:
        damage = soften_with_plot_points(fight, target, damage)
    drops = would_drop(fight, target, damage)
    apply_damage(fight, attacker, target, damage, stun)
    if uses(fight, Feature.ARMOUR_BONUS):
        update_threshold(fight, target)
    if drops & was_standing:
        go_down(fight, target)
        if uses(fight, Feature.LUCK):
            extra_of(fight, target).just_downed = True
    if uses(fight, Feature.GRIT) and damage >= extra_of(fight, target).full_health:
        kill(fight, target)  # One hit of full Health or more kills (P5).


@inline
def apply_damage(fight: Fight, attacker: Combatant, target: Combatant, damage: int, stun: int) -> None:
    health = target.health
    mark_hit(target)
    mark_changed(fight, target)
    attacker.damage_dealt += damage
    target.damage_taken += damage
    if uses(fight, Feature.WOUNDS):
        take_wounds(fight, target, damage, stun)
    else:
        take_damage(fight, target, damage)
    after_harm(fight, attacker, target, health)
