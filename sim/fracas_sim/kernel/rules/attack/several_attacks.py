"""Several attacks for one payment (N3), and a weapon's rate (S9)."""

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.intrinsics import build_features
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.action_kinds import FURTHER_ATTACK
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import decide_again, weapon_of


@inline
def is_further_attack(fight: Fight, slot: int) -> bool:
    """Whether an attack with that weapon has been paid for already."""
    return uses(fight, Feature.WEAPON_LIMITS) and (fight.turn.attacks_left > 0) & (fight.turn.attack_slot == slot)


@inline
def blocked_weapons(fight: Fight, actor: Combatant) -> int:
    """A bit for each that it cannot now pay to attack with, usable or not. Reading zeros is quicker than `uses`."""
    return extra_of(fight, actor).empty_clips | fight.turn.barred if build_features() & Feature.WEAPON_LIMITS else 0


@inline
def count_attack(fight: Fight, actor: Combatant, target: int, slot: int) -> None:
    """Call it before the attack, whose outcome may end the turn."""
    turn, weapon = fight.turn, weapon_of(fight, actor, slot)
    if not is_further_attack(fight, slot):
        turn.attacks_left, turn.payments[slot] = weapon.attacks, turn.payments[slot] + (weapon.rate > 0)
        if turn.payments[slot] >= weapon.rate > 0:
            turn.barred |= 1 << slot
            decide_again(fight, actor)
    turn.attacks_left, turn.attack_slot, turn.attack_target, turn.has_acted = turn.attacks_left - 1, slot, target, True
    if turn.attacks_left > 0:
        turn.forced_action = FURTHER_ATTACK
