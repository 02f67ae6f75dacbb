"""A study, from its request to its result."""

import contextlib
import functools
import time
from collections.abc import Callable, Generator, Mapping
from typing import Self

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.run.runner import Runner
from fracas_sim.run.threads import REPORT_SECONDS
from fracas_sim.scenario.bestiary import Book, Shelf
from fracas_sim.scenario.encounter import BUILT_IN
from fracas_sim.scenario.inherit import shelve
from fracas_sim.scenario.problems import Problems
from fracas_sim.studies.balance import reading
from fracas_sim.studies.balance.check import Checking
from fracas_sim.studies.balance.compare import Comparing
from fracas_sim.studies.balance.inquiry import Brief, Inquiry
from fracas_sim.studies.balance.plain import Estimating
from fracas_sim.studies.balance.sweep import Sweeping
from fracas_sim.studies.balance.tune import Tuning
from fracas_sim.studies.balance.weights import Weighing
from fracas_sim.studies.day.inquiry import Marching

_KINDS: dict[str | None, Callable[[Brief], Inquiry]] = {
    None: Estimating,
    "day": Marching,
    "compare": Comparing,
    "weights": Weighing,
    "sweep": Sweeping,
    "tune": Tuning,
    "check": Checking,
}


class Studying:
    """A request that has passed its checks. Making one raises `InvalidInput`, and plays nothing."""

    def __init__(self, request: StudyRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> None:
        problems, shelf = Problems(cancel), shelve(request.bestiaries, shelf, Problems(cancel))
        shelf = shelf if request.bestiaries else Shelf(shelf.books)  # The server's are not the caller's own.
        self._take_up(reading.read_study(request, problems), request.files, shelf, problems)

    @classmethod
    def resume(cls, study: Study, bestiaries: list[Bestiary], cancel: Cancel) -> Self:
        """From an earlier one's `study` and `bestiaries`."""
        resumed, copy = cls.__new__(cls), Study()
        copy.CopyFrom(study)
        resumed._take_up(copy, {}, Shelf([Book(bestiary) for bestiary in bestiaries]), Problems(cancel))
        return resumed

    def _take_up(self, study: Study, files: Mapping[str, str], shelf: Shelf, problems: Problems) -> None:
        self._brief = reading.brief_of(study, files, shelf, problems)
        self._inquiry = _KINDS[study.WhichOneof("kind")](self._brief)
        problems.raise_faults()
        self.study, self.most_fights, self._is_complete = study, self._inquiry.most_fights, False
        if self.most_fights > limits.STUDY_FIGHTS:
            cause = f"this could play {self.most_fights:,} fights, over the limit of {limits.STUDY_FIGHTS:,} in a study"
            problems.fault("fights", cause)
            problems.raise_faults()

    @functools.cached_property
    def bestiaries(self) -> list[Bestiary]:
        """All that a change may take an entry from, so that an upgrade cannot alter a stored study."""
        return [book.bestiary for book in self._brief.shelf.books_for(0)]

    def play(self, runner: Runner) -> Generator[float, None, None]:
        """Yields the share of the work that is done, which never falls. Closing it stops the work."""
        share = 0.0
        for done in self._inquiry.play(runner):
            yield (share := min(1.0, max(share, done)))
        self._is_complete = True

    def stream(self, runner: Runner, reports: bool) -> Generator[StudyProgress, None, None]:
        """The result, and with `reports` partial ones before it. Large ones come less often, to cost little."""
        due = time.monotonic() + REPORT_SECONDS
        with contextlib.closing(self.play(runner)) as shares:
            for share in shares:
                if reports and (began := time.monotonic()) >= due:
                    self._fill((report := StudyProgress(progress=share)).result)
                    due = began + max(REPORT_SECONDS, 100 * (time.monotonic() - began))
                    yield report
        self._fill((report := StudyProgress(progress=1)).result)
        yield report

    def result(self) -> StudyResult:
        self._fill(result := StudyResult())
        return result

    def _fill(self, result: StudyResult) -> None:
        study, base = self.study, self._brief.base
        result.seed, result.confidence, result.engine_version = study.seed, study.confidence, ENGINE_VERSION
        result.name, result.complete = study.name or study.scenario.scenario.name, self._is_complete
        for warning in base.warnings if study.HasField("scenario") else ():
            result.warnings.add(field=f"scenario.{warning.field}".rstrip("."), message=warning.message)
        if not study.HasField("day"):  # Which gives its own.
            for warning in self._brief.problems.warnings():  # Without its line, which a stored job does not know.
                result.warnings.add(field=warning.field, message=warning.message)
        self._inquiry.report(result)
