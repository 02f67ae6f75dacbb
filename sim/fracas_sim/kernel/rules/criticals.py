"""Three 6s (D6) and three 1s (D7) on an attack."""

from fracas_sim.kernel.codes import Amount
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import is_fighting
from fracas_sim.kernel.field import distance
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.hit import land_other_hit, suffer
from fracas_sim.kernel.rules.standing import go_down, kill
from fracas_sim.kernel.rules.threshold import most_survivable
from fracas_sim.kernel.rules.weapons import destroy, weapon_of
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight


@rare
def kill_outright(fight: Fight, attacker: Body, target: Body) -> None:
    """No gear stops it, or is spent on it."""
    suffer(fight, attacker, target, most_survivable(fight, target) + 1, 0)
    go_down(fight, target)
    kill(fight, target)


@rare
def fumble(fight: Fight, attacker: Body, target: Body, slot: int) -> None:
    """The first listed standing ally within 1 m of the target takes a plain hit. With none, the weapon breaks."""
    weapon = weapon_of(fight, attacker, slot)
    for who in range(fight.setup.count):
        ally = fight.bodies[who]
        is_ally = (ally.side == attacker.side) & (who != attacker.index) & is_fighting(fight, ally)
        if is_ally and distance(fight, ally, target) <= 1:
            report(fight, Event.FUMBLED, attacker, who, slot)
            rolled = roll_amount(fight, attacker, weapon.damage, Amount.DAMAGE, 0, NOBODY)
            land_other_hit(fight, attacker, ally, weapon.melee, rolled, weapon.track)
            return
    if attacker.durability[slot] > 0:  # A7
        destroy(fight, attacker, slot)
        report(fight, Event.FUMBLED, attacker, NOBODY, slot)
