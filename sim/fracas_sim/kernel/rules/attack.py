"""An attack (F3): pay for it, and roll the damage. There is no roll to hit."""

from fracas_sim.kernel.codes import Event, WeaponOrder
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import unlikely
from fracas_sim.kernel.rules.action_points import spend_ap
from fracas_sim.kernel.rules.hit import land_hit
from fracas_sim.kernel.rules.weapon_sacrifice import reroll, will_reroll
from fracas_sim.kernel.rules.weapons import spend_ammunition, weapon_of
from fracas_sim.kernel.rules.wear import note_use
from fracas_sim.kernel.state import Body, Fight


@rule
def make_attack(fight: Fight, attacker: Body, target: Body, slot: int) -> None:
    weapon = weapon_of(fight, attacker, slot)
    spend_ap(fight, attacker, weapon.ap)
    spend_ammunition(fight, attacker, weapon)
    note_use(attacker, slot)
    rolled = roll_damage(fight, attacker, weapon)
    report(fight, Event.ATTACKED, attacker, target.index, slot, attacker.ammunition[weapon.stock], rolled)
    if unlikely(attacker.orders.weapon != WeaponOrder.NEVER) and will_reroll(fight, attacker, target, slot, rolled):
        rolled = reroll(fight, attacker, slot)
    land_hit(fight, attacker, target, weapon, rolled)
