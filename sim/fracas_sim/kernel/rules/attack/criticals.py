"""Three 6s (D6) and three 1s (D7) on an attack."""

from fracas_sim.kernel.accessors import is_fighting
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, RollPurpose
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.damage.damage import apply_damage, land_other_hit
from fracas_sim.kernel.rules.damage.threshold import max_survivable
from fracas_sim.kernel.rules.gear.weapons import destroy_weapon, weapon_of
from fracas_sim.kernel.rules.turn.status import go_down, kill


@noinline
def kill_outright(fight: Fight, attacker: Combatant, target: Combatant) -> None:
    """A deadly critical (D6). No gear stops it, or is sacrificed for it."""
    apply_damage(fight, attacker, target, max_survivable(fight, target) + 1, 0)
    go_down(fight, target)
    kill(fight, target)


@noinline
def fumble(fight: Fight, attacker: Combatant, target: Combatant, slot: int) -> None:
    """The first listed standing ally within 1 m of the target takes a plain hit. With none, the weapon breaks."""
    weapon = weapon_of(fight, attacker, slot)
    for index in range(fight.setup.count):
        ally = fight.combatants[index]
        is_ally = (ally.side == attacker.side) & (index != attacker.index) & is_fighting(fight, ally)
        if is_ally and in_range(fight, ally, target, 1):
            log_event(fight, Event.FUMBLED, attacker, index, slot)
            rolled = roll_amount(fight, attacker, weapon.damage, RollPurpose.DAMAGE)
            land_other_hit(fight, attacker, ally, weapon.damage, weapon.melee, rolled, weapon.track)
            return
    if attacker.durability[slot] > 0:  # Gear with no durability never breaks (A7).
        destroy_weapon(fight, attacker, slot)
        log_event(fight, Event.FUMBLED, attacker, NONE, slot)
