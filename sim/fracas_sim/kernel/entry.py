"""The one function that Python calls."""

from fracas_sim.kernel.batches import step_batch
from fracas_sim.kernel.codes import Feature, Status
from fracas_sim.kernel.days import play_step
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.loop import begin, finish
from fracas_sim.kernel.machine import watched
from fracas_sim.kernel.pointers import pointer_to
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.tally import add_to_tally
from fracas_sim.kernel.thinking import play_on

_fight_at = pointer_to(Fight)


@rare
def play_fights(address: int) -> int:
    """Play and tally the fights from `now.number` up to `now.last_number`, until one has to stop.

    Or step a batch, or play one step of many days.
    """
    fight: Fight = _fight_at(address)
    now = fight.now
    if uses(fight, Feature.MANOEUVRES) and fight.batch.seats != 0:
        return step_batch(fight).value
    if not watched() and fight.step.march != 0:
        return play_step(fight).value
    while now.number < now.last_number:
        if not now.begun:
            begin(fight)
            now.budget -= fight.setup.count  # Setting up and tallying is work too.
        status = play_on(fight)
        if status != Status.DONE:
            return status.value
        if not finish(fight):
            return Status.PAUSED.value
        add_to_tally(fight)
        now.number += 1
    return Status.DONE.value
