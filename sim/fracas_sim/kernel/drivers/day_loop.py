"""Takes the days from `now.number` up to `now.last_number` through one step (G7). It can pause as a fight does."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.ai.lookahead.search import advance_with_search
from fracas_sim.kernel.compiler.intrinsics import u64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.drivers.day_tally import tally_day, tally_step
from fracas_sim.kernel.drivers.fight_loop import begin, finish
from fracas_sim.kernel.drivers.trials import record_trial
from fracas_sim.kernel.model.enums import Feature, Status
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.tally import Measure
from fracas_sim.kernel.rules.day.after_fight import party_can_fight, record_fight_result
from fracas_sim.kernel.rules.day.party import party_of
from fracas_sim.kernel.rules.day.stops import make_stop, start_day


@noinline
def play_day_step(fight: Fight) -> Status:
    now, step = fight.now, fight.step
    while now.number < now.last_number:
        if (uses(fight, Feature.STOP) and step.stop.is_dawn) or party_of(fight).continues:
            if not (_play_stop(fight) if uses(fight, Feature.STOP) else _play_fight(fight)):
                return Status.PAUSED
            tally_step(fight)
        if step.is_last:
            tally_day(fight)
        now.number += 1
    return Status.DONE


@inline
def _play_stop(fight: Fight) -> bool:
    """False if the budget ran out first."""
    if fight.now.budget <= 0:
        return False
    fight.now.budget -= fight.step.member_count
    if fight.step.stop.is_dawn:
        start_day(fight)
    else:
        make_stop(fight)
    return True


@inline
def _play_fight(fight: Fight) -> bool:
    """False if the budget ran out first."""
    if not fight.now.started:
        fight.now.budget -= fight.setup.count
        if not party_can_fight(fight):
            party_of(fight).continues = party_of(fight).may_loot = False
            party_of(fight).measures.values[Measure.WIPE] = 1
            return True
        begin(fight)
    if advance_with_search(fight) != Status.DONE or not finish(fight):
        return False
    record_fight_result(fight)
    if len(fight.trials.results) > 0:
        record_trial(fight)
    fight.step.sums.out_of_time += u64(fight.now.out_of_time)
    return True
