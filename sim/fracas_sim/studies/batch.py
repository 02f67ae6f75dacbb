"""Several estimates in one call."""

from fracas.v1.simulator_pb2 import BatchEstimateRequest, BatchEstimateResponse
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.run.crews import Crew
from fracas_sim.run.threads import Workers
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN
from fracas_sim.scenario.problems import InvalidInput, refusal
from fracas_sim.studies.estimate import Estimation

MOST_FAULTS = 10


def estimate_batch(
    batch: BatchEstimateRequest, workers: Workers | Crew, cancel: Cancel, shelf: Shelf = BUILT_IN
) -> BatchEstimateResponse:
    """Check every request, refuse the whole batch only if it is past a limit, and then play them in turn."""
    _check_limit(len(batch.requests), limits.BATCH_REQUESTS, "requests")
    response, accepted = BatchEstimateResponse(), []
    combatants = fights = seconds = 0.0
    for request in batch.requests:
        cancel.check()
        result = response.results.add()
        try:
            estimation = Estimation(request, cancel, shelf)
        except InvalidInput as refused:
            result.faults.extend(refused.problems[:MOST_FAULTS])
            continue
        accepted.append((estimation, result))
        combatants += len(estimation.encounter.seats)
        seconds += estimation.plan.seconds + estimation.plan.lookahead_seconds
        fights += estimation.plan.fights_in_all
        _check_limit(combatants, limits.BATCH_COMBATANTS, "combatants")
        _check_limit(fights, limits.FIGHTS, "fights")
        _check_limit(seconds, limits.BUDGET_SECONDS, "seconds of time budgets")
    for estimation, result in accepted:
        estimation.run(workers, result.estimate)
    return response


def _check_limit(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise refusal(f"the batch is over the limit of {limit:,} {what} in all", "requests")
