"""Takes the days from `now.number` up to `now.last_number` through one step (G7). It can pause as a fight does."""

from fracas_sim.kernel.codes import Feature, Status
from fracas_sim.kernel.day_tally import close_the_books, take_stock
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.loop import begin, finish
from fracas_sim.kernel.machine import bits
from fracas_sim.kernel.rules.day.party import party_of
from fracas_sim.kernel.rules.day.stops import make_stop, set_out
from fracas_sim.kernel.rules.day.surviving import can_take_the_field, leave_the_field
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.thinking import play_on


@rare
def play_step(fight: Fight) -> Status:
    now, step = fight.now, fight.step
    while now.number < now.last_number:
        if (uses(fight, Feature.STOP) and step.stop.is_dawn) or party_of(fight).goes_on:
            if not (_stop(fight) if uses(fight, Feature.STOP) else _fight(fight)):
                return Status.PAUSED
            take_stock(fight)
        if step.is_last:
            close_the_books(fight)
        now.number += 1
    return Status.DONE


@rule
def _stop(fight: Fight) -> bool:
    """False if the budget ran out first."""
    if fight.now.budget <= 0:
        return False
    fight.now.budget -= fight.step.members
    if fight.step.stop.is_dawn:
        set_out(fight)
    else:
        make_stop(fight)
    return True


@rule
def _fight(fight: Fight) -> bool:
    """Likewise."""
    if not fight.now.begun:
        fight.now.budget -= fight.setup.count
        if not can_take_the_field(fight):
            party_of(fight).goes_on = party_of(fight).may_loot = False
            return True
        begin(fight)
    if play_on(fight) != Status.DONE or not finish(fight):
        return False
    leave_the_field(fight)
    fight.step.sums.out_of_time += bits(fight.now.out_of_time)
    return True
