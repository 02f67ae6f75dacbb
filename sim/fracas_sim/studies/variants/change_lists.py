"""The `set` and `add` of one part of a study: applies and validates them, with each error at its own path."""

import bisect
import copy
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar, cast

from fracas.v1.day_pb2 import DayFight
from fracas.v1.day_replay_pb2 import ReplayDayRequest
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Expectation, Study, Variant
from fracas_sim.errors import InvalidInput, ParseError, join_names, join_path, quote, truncate
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.variants import paths
from fracas_sim.studies.variants.changes import MAX_LABEL_LENGTH, Edit, apply_edits, first_error
from fracas_sim.studies.variants.labels import label_of
from fracas_sim.studies.variants.subject import Subject, Validated

S = TypeVar("S", bound=Subject)

_HasChanges = Study | Variant | Expectation | DayFight | ReplayDayRequest
_MAX_DESCRIBED = 4


def validate_variant(variant: Subject, edits: "Edit | Edits", spec: StudySpec, path: str) -> Validated:
    """Adds its warnings at `path`, unless that is "". Raises `ParseError`, which names the edits that made it."""
    try:
        validated = variant.validate(spec.problems.cancel)
    except InvalidInput as error:
        what = "day" if spec.is_day else "fight"
        raise ParseError(f"with {quote(str(edits))} the {what} cannot be played: {first_error(error)}") from None
    for encounter in validated.fights if path else ():
        spec.forward_warnings(encounter, path)
    known = {warning.message for warning in spec.problems.warnings()} if validated.warnings else ()
    for message in (message for message in validated.warnings if message not in known):
        spec.problems.warn(path or "set", message)
    return validated


def _fails(subject: Subject, edits: list[Edit]) -> bool:
    try:
        subject.changed(edits)
    except ParseError:
        return True
    return False


class Edits:
    """The `set` and `add` of the part of a study at `path`. `at` overrides the error path of a single change.

    A method that meets an error adds it to the study's problems, and returns None.
    """

    def __init__(self, part: _HasChanges, path: str, spec: StudySpec, at: str = "") -> None:
        self._path, self._spec, cancel, chain = path, spec, spec.problems.cancel, spec.bestiaries
        self.by_path = {
            at or join_path(path, f"{key}[{number}]"): Edit(change.path, change.value, chain, cancel, adds=key == "add")
            for key, changes in (("set", part.set), ("add", part.add))
            for number, change in enumerate(changes)
        }

    @property
    def edits(self) -> list[Edit]:
        return list(self.by_path.values())

    def __str__(self) -> str:
        return truncate(", ".join(map(str, self.edits)), MAX_LABEL_LENGTH)

    def describe(self, *subjects: Subject) -> str:
        """In words. Each path is looked up in the subjects in turn."""
        edits = self.edits
        shown = edits if len(edits) <= _MAX_DESCRIBED else edits[: _MAX_DESCRIBED - 1]
        phrases = [label_of(edit.path, *subjects).with_value(edit.label, adds=edit.adds) for edit in shown]
        phrases += [f"{len(edits) - len(shown)} more changes"] * (shown is not edits)
        return truncate(join_names(phrases), MAX_LABEL_LENGTH)

    def take_unmatched(self, scenario: Scenario) -> "Edits":
        """Remove and return those whose paths match nothing in the scenario."""
        taken, changed = copy.copy(self), apply_edits(scenario, ())
        taken.by_path = {}
        for path, edit in list(self.by_path.items()):
            with suppress(ParseError):  # `apply` reports it.
                try:
                    edit.apply(changed)
                except paths.NoMatch:
                    taken.by_path[path] = self.by_path.pop(path)
        return taken

    def apply(self, subject: S) -> S | None:
        """Not yet validated."""
        problems = self._spec.problems
        valid = {path: edit for path, edit in self.by_path.items() if not problems.has_errors_within(path)}
        try:
            changed = cast(S, subject.changed(valid.values()))
        except ParseError:
            self._add_errors(subject, valid)
            return None
        return changed if len(valid) == len(self.by_path) else None

    def _add_errors(self, subject: Subject, by_path: dict[str, Edit]) -> None:
        """A day is built again for every change, so there it bisects for the first that fails."""
        problems, edits = self._spec.problems, list(by_path.values())
        if len(subject.fights) > 1:
            last = bisect.bisect(range(len(edits) - 1), False, key=lambda n: _fails(subject, edits[: n + 1]))
            problems.attempt(list(by_path)[last], subject.changed, edits[: last + 1])
            return
        for path, edit in by_path.items():
            subject = problems.attempt(path, subject.changed, [edit]) or subject

    def validate(self, subject: S) -> S | None:
        """Like `apply`, but the result is validated, and a variant's warnings are added too."""
        changed = self.apply(subject)
        return changed if changed and self._validate(changed) else None

    def validate_fights(self, subject: Subject) -> Sequence[Encounter] | None:
        """Like `validate`, for the result's fights."""
        changed = self.apply(subject)
        return self._validate(changed) if changed else None

    def _validate(self, changed: Subject) -> Sequence[Encounter] | None:
        """The study's own changes have no path. They make its base, whose warnings are always reported."""
        path = next(iter(self.by_path)) if len(self.by_path) == 1 else self._path or "set"
        validated = self._spec.problems.attempt(path, validate_variant, changed, self, self._spec, self._path)
        return validated and validated.fights
