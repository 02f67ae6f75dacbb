"""The kernel's entry point: the one function that Python calls."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.ai.lookahead.search import advance_with_search
from fracas_sim.kernel.compiler.intrinsics import logging_enabled
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.compiler.struct_types import pointer_to
from fracas_sim.kernel.drivers.batch_step import step_batch
from fracas_sim.kernel.drivers.day_loop import play_day_step
from fracas_sim.kernel.drivers.fight_loop import begin, finish
from fracas_sim.kernel.drivers.fight_tally import add_to_tally
from fracas_sim.kernel.drivers.opening import continue_opening, start_opening
from fracas_sim.kernel.drivers.trials import record_trial
from fracas_sim.kernel.model.enums import Feature, Status
from fracas_sim.kernel.model.state import Fight

_fight_at = pointer_to(Fight)


@noinline
def play_fights(address: int) -> int:
    """Play and tally the fights from `now.number` up to `now.last_number`, until one pauses. Returns a `Status`.

    If the record is set up for a batch of fights or for a step of a day, run that instead.
    """
    fight: Fight = _fight_at(address)
    now = fight.now
    if uses(fight, Feature.MANOEUVRES) and fight.batch.slots != 0:
        return step_batch(fight).value
    if not logging_enabled() and fight.step.day_batch != 0:
        return play_day_step(fight).value
    while now.number < now.last_number:
        if not now.started:
            begin(fight)
            now.budget -= fight.setup.count  # Charge for setting up and tallying.
            if uses(fight, Feature.MANOEUVRES) and len(fight.opening.actions) > 0:
                start_opening(fight)
        status = advance_with_search(fight)
        if uses(fight, Feature.MANOEUVRES) and status == Status.WAITING and len(fight.opening.actions) > 0:
            continue_opening(fight)
            continue
        if status != Status.DONE:
            return status.value
        if not finish(fight):
            return Status.PAUSED.value
        if uses(fight, Feature.MANOEUVRES) and len(fight.trials.results) > 0:
            record_trial(fight)
        elif not (logging_enabled() and fight.setup.in_day):  # A day's party may have more than its fresh copies.
            add_to_tally(fight)
        now.number += 1
    return Status.DONE.value
