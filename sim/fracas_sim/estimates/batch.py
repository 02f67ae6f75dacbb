"""Several estimates in one call."""

from fracas.v1.simulator_pb2 import BatchEstimateRequest, BatchEstimateResponse
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, invalid_input
from fracas_sim.estimates.estimate import Estimation
from fracas_sim.execution.backend import Backend
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES

MAX_ERRORS = 10


def estimate_batch(
    batch: BatchEstimateRequest,
    workers: ThreadPool | Backend,
    cancel: Cancel,
    chain: BestiaryChain = BUILT_IN_BESTIARIES,
) -> BatchEstimateResponse:
    """Validate every request, and then play the valid ones in order. Only a batch limit rejects the whole batch."""
    _check_limit(len(batch.requests), limits.BATCH_REQUESTS, "requests")
    response, accepted = BatchEstimateResponse(), []
    combatants = fights = seconds = 0.0
    for request in batch.requests:
        cancel.check()
        result = response.results.add()
        try:
            estimation = Estimation(request, cancel, chain)
        except InvalidInput as error:
            result.faults.extend(error.problems[:MAX_ERRORS])
            continue
        accepted.append((estimation, result))
        combatants += len(estimation.encounter.combatants)
        seconds += estimation.plan.seconds + estimation.plan.lookahead_seconds
        fights += estimation.plan.total_fights
        _check_limit(combatants, limits.BATCH_COMBATANTS, "combatants")
        _check_limit(fights, limits.FIGHTS, "fights")
        _check_limit(seconds, limits.BUDGET_SECONDS, "seconds of time budgets")
    for estimation, result in accepted:
        estimation.run(workers, result.estimate)
    return response


def _check_limit(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise invalid_input(f"the batch is over the limit of {limit:,} {what} in all", "requests")
