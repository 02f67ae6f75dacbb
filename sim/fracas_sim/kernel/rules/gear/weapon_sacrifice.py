"""Destroying a melee weapon to roll an attack again (A5). It costs no action, and the new roll stands."""

from fracas_sim.kernel.ai.standing_orders import considers_reroll, wants_reroll
from fracas_sim.kernel.compiler.intrinsics import single_branch, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, WeaponOrder
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import destroy_weapon, weapon_of


@inline
def sacrifices_weapon(fight: Fight, attacker: Combatant, target: Combatant, slot: int, rolled: int) -> bool:
    """Whether the attacker may sacrifice the weapon, and its orders say to. `rolled` is the damage, or 0 on a miss."""
    if not unlikely(attacker.orders.weapon != WeaponOrder.NEVER):
        return False
    weapon = weapon_of(fight, attacker, slot)
    if not unlikely(single_branch(fight.setup.armour_sacrifice & weapon.melee & considers_reroll(attacker, weapon))):
        return False
    return attacker.durability[slot] > 0 and wants_reroll(fight, attacker, target, slot, rolled)


@noinline
def reroll_damage(fight: Fight, attacker: Combatant, slot: int, bonus: int, advantage: int) -> int:
    """Where attacks always hit, the sacrifice rerolls the damage."""
    destroy_weapon(fight, attacker, slot)
    fight.triggers.attack.is_critical = False
    rolled = roll_damage(fight, attacker, weapon_of(fight, attacker, slot).damage, bonus, advantage)
    log_event(fight, Event.WEAPON_SACRIFICED, attacker, slot, rolled)
    return rolled
