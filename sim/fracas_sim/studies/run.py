"""Runs a study, from its request to its result."""

import contextlib
import functools
import time
from collections.abc import Callable, Generator
from typing import Self

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import REPORT_SECONDS
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain, IndexedBestiary
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.studies.base import StudyKind, StudySpec
from fracas_sim.studies.day.study import DayStudy
from fracas_sim.studies.kinds.check import CheckStudy
from fracas_sim.studies.kinds.compare import CompareStudy
from fracas_sim.studies.kinds.estimate import EstimateStudy
from fracas_sim.studies.kinds.sweep import SweepStudy
from fracas_sim.studies.kinds.tune import TuneStudy
from fracas_sim.studies.kinds.weights import WeightsStudy
from fracas_sim.studies.request import build_spec, read_spec

_KINDS: dict[str | None, Callable[[StudySpec], StudyKind]] = {
    None: EstimateStudy,
    "day": DayStudy,
    "compare": CompareStudy,
    "weights": WeightsStudy,
    "sweep": SweepStudy,
    "tune": TuneStudy,
    "check": CheckStudy,
}


class StudyRun:
    """A validated study. The constructor raises `InvalidInput`, and plays no fights."""

    def __init__(self, request: StudyRequest, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES) -> None:
        self._prepare(read_spec(request, cancel, chain))

    @classmethod
    def resume(cls, study: Study, bestiaries: list[Bestiary], cancel: Cancel) -> Self:
        """Rebuild a run from the `study` and `bestiaries` of an earlier one."""
        resumed, copy = cls.__new__(cls), Study()
        copy.CopyFrom(study)
        resumed._prepare(build_spec(copy, {}, BestiaryChain(list(map(IndexedBestiary, bestiaries))), Problems(cancel)))
        return resumed

    def _prepare(self, spec: StudySpec) -> None:
        self._spec, study, problems = spec, spec.study, spec.problems
        self._kind = _KINDS[study.WhichOneof("kind")](spec)
        problems.raise_errors()
        self.study, self.max_fights, self._is_complete = study, self._kind.max_fights * len(spec.subject.fights), False
        if self.max_fights > limits.STUDY_FIGHTS:
            cause = f"this could play {self.max_fights:,} fights, over the limit of {limits.STUDY_FIGHTS:,} in a study"
            problems.add_error("fights", cause)
            problems.raise_errors()

    @functools.cached_property
    def bestiaries(self) -> list[Bestiary]:
        """Every bestiary that a change may use. A job stores them, so that an upgrade cannot alter its study."""
        return [indexed.bestiary for indexed in self._spec.bestiaries.for_ruleset(0)]

    def play(self, runner: Runner) -> Generator[float, None, None]:
        """Yields the fraction of the work that is done, which never decreases. Closing it stops the work."""
        share = 0.0
        for done in self._kind.play(runner):
            yield (share := min(1.0, max(share, done)))
        self._is_complete = True

    def stream(self, runner: Runner, reports: bool) -> Generator[StudyProgress, None, None]:
        """Yields the result, preceded by partial ones if `reports`. Building those takes at most 1% of the time."""
        due = time.monotonic() + REPORT_SECONDS
        with contextlib.closing(self.play(runner)) as shares:
            for share in shares:
                if reports and (now := time.monotonic()) >= due:
                    cpu_start = time.thread_time()  # Wall time would turn any stall into a delay 100 times as long.
                    self._fill((report := StudyProgress(progress=share)).result)
                    due = now + max(REPORT_SECONDS, 100 * (time.thread_time() - cpu_start))
                    yield report
        self._fill((report := StudyProgress(progress=1)).result)
        yield report

    def result(self) -> StudyResult:
        self._fill(result := StudyResult())
        return result

    def _fill(self, result: StudyResult) -> None:
        study, spec = self.study, self._spec
        result.seed, result.confidence, result.engine_version = study.seed, study.confidence, ENGINE_VERSION
        result.effort, result.name, result.complete = study.effort, spec.name, self._is_complete
        title = ": ".join(filter(None, [spec.name, self._kind.topic]))
        result.title = study.name or (title if spec.name else title[:1].upper() + title[1:])
        result.fights_per_day = len(spec.subject.fights) * spec.is_day
        result.warnings.extend(spec.warnings())
        self._kind.report(result)
        result.fights *= len(spec.subject.fights)
