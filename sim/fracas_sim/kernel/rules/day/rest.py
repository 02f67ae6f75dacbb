"""Resting, patching up, and spending grit (P6) at a stop. Each revives the downed, and not the dead."""

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.intrinsics import unsigned_div
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.model.day import LONG_REST_HOURS, ProfitPart
from fracas_sim.kernel.model.enums import Feature, RollPurpose
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.damage.grit import can_recover, recover, recovery_amount
from fracas_sim.kernel.rules.damage.health import can_be_healed, heal
from fracas_sim.kernel.rules.day.payment import pay_for


@noinline
def rest(fight: Fight, combatant: Combatant) -> None:
    """An hour takes off a point of shock (S5), or with none left heals as 1 grit would. It never heals wounds.

    Under thresholds a long rest restores all health (F16), and a shorter one its share.
    """
    extra, stop = extra_of(fight, combatant), fight.step.stop
    shock_hours = min(stop.hours, extra.shock) * (not extra.dead)
    healable = extra.stun if uses(fight, Feature.WOUNDS) else extra.full_health - combatant.health
    amount = (stop.hours - shock_hours) * recovery_amount(fight, combatant)
    if uses(fight, Feature.THRESHOLDS):
        amount = unsigned_div(max(0, extra.full_health) * stop.hours, LONG_REST_HOURS)
    amount = min(healable, amount) * can_be_healed(fight, combatant)
    if amount + shock_hours > 0 and pay_for(fight, stop.rest_price, 1, ProfitPart.CARE.value):
        extra.shock -= shock_hours
        heal(fight, combatant, amount)


@noinline
def patch_up(fight: Fight, combatant: Combatant) -> None:
    roll, price = fight.step.stop.patch_up, fight.step.stop.patch_up_price
    if roll.given and can_be_healed(fight, combatant) and pay_for(fight, price, 1, ProfitPart.CARE.value):
        heal(fight, combatant, roll_amount(fight, combatant, roll, RollPurpose.HEALING))


@noinline
def spend_grit(fight: Fight, combatant: Combatant) -> None:
    """Repeat for as long as none of the healing would be wasted."""
    while fight.step.stop.recovers and can_recover(fight, combatant):
        if combatant.health + recovery_amount(fight, combatant) > extra_of(fight, combatant).full_health:
            return
        recover(fight, combatant)
