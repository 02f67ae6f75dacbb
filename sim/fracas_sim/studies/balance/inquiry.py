"""What every kind of study is given, and what it must offer."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.study_pb2 import Study
from fracas_sim import limits
from fracas_sim.run.runner import Runner
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.problems import Problems, refusal

_TIMES = re.compile(r" \(in [0-9]+ places\)$")


class Brief(NamedTuple):
    """A study whose shared parts have passed their checks."""

    study: Study  # With `fights`, `seed` and `confidence` filled in, and each scenario in place of its file's name.
    base: Encounter  # Its scenario, after `set` and `add`.
    shelf: Shelf
    problems: Problems  # It knows the lines of the study, by paths such as `compare.variants[1]`.

    def pass_on_warnings(self, variant: Encounter, path: str) -> None:
        """Those that have not been given yet, such as that a changed figure is never read."""
        shown = self.base.warnings if self.study.HasField("scenario") else ()
        known = {_TIMES.sub("", warning.message) for warning in (*shown, *self.problems.warnings())}
        for warning in variant.warnings:
            if (message := _TIMES.sub("", warning.message)) not in known:
                self.problems.warn(path, message)


class Inquiry(Protocol):
    """One kind of study. It is made from a `Brief`, where it notes every fault, and is used only if there are none."""

    @property
    def most_fights(self) -> int:
        """Toward the limit."""

    def play(self, runner: Runner) -> Iterator[float]:
        """Yields the share of the work that is done, at least once for each of the runner's reports."""

    def report(self, result: StudyResult) -> None:
        """Fill in its kind and `fights`, and add its warnings. If `result.complete` is set, add its conclusions."""


def check_study_size(size: int) -> None:
    """Of the scenarios or the entries that a study holds, as they are filled in. Raises `InvalidInput`."""
    if size > limits.STUDY_BYTES:
        raise refusal(f"with its scenarios and entries, the study is over the limit of {limits.STUDY_BYTES:,} bytes")
