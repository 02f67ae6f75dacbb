"""Healing, and harm that is not a hit. Under thresholds, both count in health (G4)."""

from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, sheet_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.stalemate import note_progress
from fracas_sim.kernel.rules.standing import go_down, stand_up
from fracas_sim.kernel.rules.threshold import carried
from fracas_sim.kernel.rules.wounds import mend_wounds, take_wounds
from fracas_sim.kernel.state import Body, Fight


@rare
def can_be_healed(fight: Fight, body: Body) -> bool:
    extra = extra_of(fight, body)
    is_flesh = not (extra.dead | (extra.left != 0) | body.is_object | sheet_of(fight, body).vehicle)
    return is_flesh & (body.health < extra.full_health)


@rare
def heal(fight: Fight, body: Body, amount: int) -> None:
    """It revives the downed, and not the dead."""
    if not can_be_healed(fight, body):
        return
    was_down = body.health == 0
    amount = mend(fight, body, max(0, amount))
    report(fight, Event.HEALED, body, amount, body.health)
    if was_down and body.health > 0:
        stand_up(fight, body)


@rule
def mend(fight: Fight, body: Body, amount: int) -> int:
    """Returns how much there was to restore."""
    if uses(fight, Feature.WOUNDS):
        return mend_wounds(fight, body, amount)
    amount = min(amount, extra_of(fight, body).full_health - body.health)
    body.health += amount
    return amount


@rare
def lose_health(fight: Fight, body: Body, amount: int) -> None:
    """For someone standing. Gear does not stop it."""
    amount = max(0, amount)
    body.damage_taken += amount
    if uses(fight, Feature.WOUNDS):
        take_wounds(fight, body, amount, 0)
    else:
        lost = min(amount, body.health)
        body.health -= lost
        note_progress(fight, lost)
        report(fight, Event.DAMAGED, body, amount, lost, body.health, carried(fight, body))
    if body.health == 0:
        go_down(fight, body)
