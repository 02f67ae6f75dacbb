"""Several estimates in one call."""

from fracas.v1.simulator_pb2 import BatchEstimateRequest, BatchEstimateResponse, BatchResult
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, invalid_input
from fracas_sim.estimates import falls
from fracas_sim.estimates.distributions import clear_distributions
from fracas_sim.estimates.estimate import Estimation
from fracas_sim.execution.backend import Backend
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES

MAX_ERRORS = 10
MAX_FALLS_BYTES = 3 << 20  # Each has a copy of its map, which a short drawing can make large.
MAX_BYTES_WITH_DISTRIBUTIONS = 4_000_000  # A client takes up to 4 MiB by default.

_NO_DISTRIBUTIONS = "party_totals and by_round are left out, to keep the reply small; ask for fewer estimates at once"


class BatchEstimation:
    """Validates every request. Only a batch limit rejects the whole batch, with `InvalidInput`."""

    def __init__(self, batch: BatchEstimateRequest, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES) -> None:
        _check_limit(len(batch.requests), limits.BATCH_REQUESTS, "requests")
        self._response, self._accepted = BatchEstimateResponse(), list[tuple[Estimation, BatchResult]]()
        combatants = fights = seconds = falls_bytes = 0.0
        for request in batch.requests:
            cancel.check()
            result = self._response.results.add()
            try:
                estimation = Estimation(request, cancel, chain, in_batch=True)
            except InvalidInput as error:
                result.faults.extend(error.problems[:MAX_ERRORS])
                continue
            self._accepted.append((estimation, result))
            combatants += len(estimation.encounter.combatants)
            seconds += estimation.options.seconds + estimation.options.lookahead_seconds
            fights += estimation.total_fights
            if estimation.counts_falls:
                falls_bytes += falls.max_bytes(estimation.encounter, estimation.options.max_fights)
            _check_limit(falls_bytes, MAX_FALLS_BYTES, "bytes of falls")
            _check_limit(combatants, limits.BATCH_COMBATANTS, "combatants")
            _check_limit(fights, limits.FIGHTS, "fights")
            _check_limit(seconds, limits.BUDGET_SECONDS, "seconds of time budgets")
        self.total_fights, self.seconds = int(fights), seconds

    def run(self, workers: ThreadPool | Backend) -> BatchEstimateResponse:
        """Play the valid requests in order."""
        size = self._response.ByteSize()
        for estimation, result in self._accepted:
            estimation.run(workers, result.estimate)
            size += result.ByteSize()
        for _estimation, result in self._accepted if size > MAX_BYTES_WITH_DISTRIBUTIONS else ():
            clear_distributions(result.estimate)
            result.estimate.warnings.add(message=_NO_DISTRIBUTIONS)
        return self._response


def _check_limit(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise invalid_input(f"the batch is over the limit of {limit:,} {what} in all", "requests")
