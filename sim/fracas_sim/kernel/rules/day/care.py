"""Resting, patching up, and spending grit (P6) at a stop. Each revives the downed, and not the dead."""

from fracas_sim.kernel.codes import Amount, Feature
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.rules.day.paying import pay_for
from fracas_sim.kernel.rules.grit import can_recover, recover, recovery
from fracas_sim.kernel.rules.health import can_be_healed, heal
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.travel import Part


@rare
def rest(fight: Fight, body: Body) -> None:
    """An hour takes off a point of shock (S5), or with none left heals as 1 grit would. It never heals wounds."""
    extra, stop = extra_of(fight, body), fight.step.stop
    ailing = extra.stun if uses(fight, Feature.WOUNDS) else extra.full_health - body.health
    is_needed = (ailing > 0 and can_be_healed(fight, body)) or (extra.shock > 0 and not extra.dead)
    if stop.hours > 0 and is_needed and pay_for(fight, stop.rest_price, 1, Part.CARE.value):
        in_shock = min(stop.hours, extra.shock)
        extra.shock -= in_shock
        heal(fight, body, min(ailing, (stop.hours - in_shock) * recovery(fight, body)))


@rare
def patch_up(fight: Fight, body: Body) -> None:
    stop = fight.step.stop
    if stop.patch_up.given and can_be_healed(fight, body) and pay_for(fight, stop.patch_up_price, 1, Part.CARE.value):
        heal(fight, body, roll_amount(fight, body, stop.patch_up, Amount.HEALING, 0, NOBODY))


@rare
def spend_grit(fight: Fight, body: Body) -> None:
    """For as long as none of the healing would be wasted."""
    while fight.step.stop.recovers and can_recover(fight, body):
        if body.health + recovery(fight, body) > extra_of(fight, body).full_health:
            return
        recover(fight, body)
