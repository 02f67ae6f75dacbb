"""Stun, wounds and shock (S4, S5), and being wounded (S6)."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.codes import Feature, Track
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.stalemate import note_progress
from fracas_sim.kernel.state import Body, Extra, Fight

WOUNDED_STEPS: Final = 2


@rule
def is_wounded(fight: Fight, body: Body) -> bool:
    extra = extra_of(fight, body)
    return uses(fight, Feature.WOUNDS) and 2 * extra.wounds >= extra.full_health


@rule
def stun_in(damage: int, track: int) -> int:
    """The part of some damage that is stun. Basic damage splits evenly, with the odd point to stun."""
    return 0 if track == Track.WOUNDS else max(0, damage if track == Track.STUN else (damage + 1) >> 1)


@rare
def take_wounds(fight: Fight, target: Body, damage: int, stun: int) -> None:
    """Whatever stopped part of the hit took from its wounds first. Stun on someone already down is shock."""
    extra, before = extra_of(fight, target), target.health
    stun = min(stun, damage)
    shock = stun * (before == 0)
    extra.wounds = min(limits.DAMAGE_TAKEN, extra.wounds + damage - stun)
    extra.stun = min(limits.DAMAGE_TAKEN, extra.stun + stun - shock)
    extra.shock = min(limits.DAMAGE_TAKEN, extra.shock + shock)
    target.health = life_points_left(extra)
    note_progress(fight, before - target.health)
    report(fight, Event.SPLIT, target, stun - shock, damage - stun, shock)
    report(fight, Event.DAMAGED, target, damage, before - target.health, target.health, 0)


@rule
def mend_wounds(fight: Fight, body: Body, amount: int) -> int:
    """Take off stun, and then wounds. Returns how much there was to take."""
    extra = extra_of(fight, body)
    stun = min(amount, extra.stun)
    wounds = min(amount - stun, extra.wounds)
    extra.stun, extra.wounds = extra.stun - stun, extra.wounds - wounds
    body.health = life_points_left(extra)
    return stun + wounds


@rule
def life_points_left(extra: Extra) -> int:
    return max(0, extra.full_health - extra.stun - extra.wounds)
