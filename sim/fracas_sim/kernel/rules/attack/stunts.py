"""Stunts (D5)."""

from fracas_sim.kernel.accessors import extra_of
from fracas_sim.kernel.ai.standing_orders import choose_stunt
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, StuntOrder
from fracas_sim.kernel.model.setup import Weapon
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def spend_stunt(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, stunt: int, damage: int) -> int:
    """Spend it on metres, on defence against the next attack, or on damage. Returns the damage that it adds."""
    use = choose_stunt(fight, attacker, target, weapon, damage)
    log_event(fight, Event.STUNT_SPENT, attacker, use, stunt)
    if use == StuntOrder.MOVE:
        attacker.free_metres += stunt
    elif use == StuntOrder.DEFENCE:
        extra_of(fight, attacker).guard = max(stunt, extra_of(fight, attacker).guard)
    return stunt * (use == StuntOrder.DAMAGE)
