"""Repairing gear (A6) and vehicles (F11). Each costs the same, however few points it regains."""

from fracas_sim.kernel.features import extra_of, sheet_of
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.rules.day.party import kit_of, party_of
from fracas_sim.kernel.rules.day.paying import pay_for
from fracas_sim.kernel.rules.day.value import spent_gear, value_of_gear
from fracas_sim.kernel.rules.health import mend
from fracas_sim.kernel.sheets import ARMOUR, SHIELD
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.travel import Part


@rare
def repair(fight: Fight, body: Body) -> None:
    """The vehicle itself, then its armour, its shield and its weapons. Nothing of the dead's is repaired."""
    stop, traveller, kit = fight.step.stop, fight.step.travellers[body.index], kit_of(fight, body.index)
    if stop.repair == 0 or kit.dead:
        return
    is_dented = sheet_of(fight, body).vehicle and body.health < extra_of(fight, body).full_health
    if is_dented and pay_for(fight, stop.repair_price, 1, Part.REPAIRS.value):
        mend(fight, body, stop.repair)
    spent, at_dawn = spent_gear(traveller, kit), fight.fresh[body.index].durability
    for place in range(SHIELD + 1):
        slot = place + ARMOUR if place + ARMOUR <= SHIELD else place + ARMOUR - SHIELD - 1
        if kit.durability[slot] < at_dawn[slot] and pay_for(fight, stop.repair_price, 1, Part.REPAIRS.value):
            kit.durability[slot] = min(at_dawn[slot], kit.durability[slot] + stop.repair)
    party_of(fight).profit[Part.REPAIRS] += value_of_gear(fight, traveller, spent & ~spent_gear(traveller, kit))
