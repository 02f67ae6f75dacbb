"""Repairing gear (A6) and vehicles (F11). Each costs the same, however few points it regains."""

from fracas_sim.kernel.accessors import extra_of, stat_block_of
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.model.day import ProfitPart
from fracas_sim.kernel.model.setup import ARMOUR, SHIELD
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.damage.health import restore_health
from fracas_sim.kernel.rules.day.gear_value import spent_gear, value_of_gear
from fracas_sim.kernel.rules.day.party import carried_by, party_of
from fracas_sim.kernel.rules.day.payment import pay_for


@noinline
def repair(fight: Fight, combatant: Combatant) -> None:
    """The vehicle itself, then its armour, its shield and its weapons. A dead member's gear is not repaired."""
    stop = fight.step.stop
    member, carried = fight.step.party_members[combatant.index], carried_by(fight, combatant.index)
    if stop.repair == 0 or carried.dead:
        return
    is_damaged = stat_block_of(fight, combatant).vehicle and combatant.health < extra_of(fight, combatant).full_health
    if is_damaged and pay_for(fight, stop.repair_price, 1, ProfitPart.REPAIRS.value):
        restore_health(fight, combatant, stop.repair)
    spent, at_dawn = spent_gear(member, carried), fight.fresh[combatant.index].durability
    for position in range(SHIELD + 1):
        slot = position + ARMOUR if position + ARMOUR <= SHIELD else position + ARMOUR - SHIELD - 1
        if carried.durability[slot] < at_dawn[slot] and pay_for(fight, stop.repair_price, 1, ProfitPart.REPAIRS.value):
            carried.durability[slot] = min(at_dawn[slot], carried.durability[slot] + stop.repair)
    party_of(fight).profit[ProfitPart.REPAIRS] += value_of_gear(fight, member, spent & ~spent_gear(member, carried))
