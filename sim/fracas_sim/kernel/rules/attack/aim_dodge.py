"""Aiming and dodging (D2), and the other modifiers to one attack."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.cover import cover_bonus

AIM: Final = 2
DODGE: Final = 2


@inline
def defence_bonus(fight: Fight, target: Combatant, covered: bool) -> int:
    """What is added to the number to hit, or where attacks always hit, taken off the damage."""
    extra = extra_of(fight, target)
    return extra.defence + extra.guard + DODGE * extra.dodging + covered * cover_bonus(fight)


@inline
def clear_stances(fight: Fight, attacker: Combatant, target: Combatant) -> None:
    """An aim, a dodge and a stunt's defence (D5) each count for one attack."""
    extra = extra_of(fight, target)
    attacker.aim, extra.dodging, extra.guard = 0, False, 0
