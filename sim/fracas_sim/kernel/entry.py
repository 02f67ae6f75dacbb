"""The one function that Python calls."""

from fracas_sim.kernel.codes import Status
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.loop import advance, begin, finish
from fracas_sim.kernel.pointers import pointer_to
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.tally import add_to_tally

_fight_at = pointer_to(Fight)


@rare
def play_fights(address: int) -> int:
    """Play and tally the fights from `now.number` up to `now.last_number`, until one has to stop."""
    fight: Fight = _fight_at(address)
    now = fight.now
    while now.number < now.last_number:
        if not now.begun:
            begin(fight)
            now.budget -= fight.setup.count  # Setting up and tallying is work too.
        status = advance(fight)
        if status != Status.DONE:
            return status.value
        if not finish(fight):
            return Status.PAUSED.value
        add_to_tally(fight)
        now.number += 1
    return Status.DONE.value
