"""The input and the interface of every kind of study."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.scenario_pb2 import Problem
from fracas.v1.study_pb2 import Study
from fracas_sim import limits
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.execution.runner import Runner
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.studies.variants.subject import Subject

_COUNT_SUFFIX = re.compile(r" \(in [0-9]+ places\)$")


class StudySpec(NamedTuple):
    """A study whose common keys have been validated."""

    study: Study  # With its defaults filled in, and file names replaced by their scenarios.
    base: Encounter  # Its scenario, after `set` and `add`.
    bestiaries: BestiaryChain
    problems: Problems  # Maps paths such as `compare.variants[1]` to line numbers in the study.
    subject: Subject  # What is played: that scenario, or the day.

    @property
    def is_day(self) -> bool:
        return self.study.HasField("day") or self.study.HasField("over_day")

    @property
    def name(self) -> str:
        return self.study.name or self.study.scenario.scenario.name

    def warnings(self) -> list[Problem]:
        """Without line numbers, which a stored job does not have."""
        shown = self.base.warnings if self.study.HasField("scenario") else ()
        found = [Problem(field=f"scenario.{each.field}".rstrip("."), message=each.message) for each in shown]
        return found + [Problem(field=each.field, message=each.message) for each in self.problems.warnings()]

    def forward_warnings(self, variant: Encounter, path: str) -> None:
        """Add a variant's warnings at `path`, except those already given."""
        shown = self.base.warnings if self.study.HasField("scenario") else ()
        known = {_COUNT_SUFFIX.sub("", warning.message) for warning in (*shown, *self.problems.warnings())}
        for warning in variant.warnings:
            if (message := _COUNT_SUFFIX.sub("", warning.message)) not in known:
                self.problems.warn(path, message)


class StudyKind(Protocol):
    """Built from a `StudySpec`, to whose `problems` it adds its errors. It is played only if there are none."""

    max_fights: int  # An upper bound, to check against the limit. Like `fights` in `report`, it counts a day as one.
    topic: str  # What it asks, for a title. It may be "".

    def play(self, runner: Runner) -> Iterator[float]:
        """Yields the fraction of the work that is done, at least once for each of the runner's reports."""

    def report(self, result: StudyResult) -> None:
        """Fill in its result and `fights`, add its warnings, and add its conclusions if `result.complete`."""


def check_study_size(size: int) -> None:
    """Raises `InvalidInput` if the scenarios or entries filled in so far, `size` bytes in all, are over the limit."""
    if size > limits.STUDY_BYTES:
        raise invalid_input(f"the study's scenarios and entries are over the limit of {limits.STUDY_BYTES:,} bytes")
