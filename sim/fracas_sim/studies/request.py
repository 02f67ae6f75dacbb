"""From a request to a `StudySpec`: parses the study, loads its scenarios and fills in its defaults."""

import copy
from collections.abc import Mapping

from fracas.v1.changes_pb2 import ScenarioRef
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim import limits, request_options
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, Problems, invalid_input, quote
from fracas_sim.formats.reader import read_message
from fracas_sim.formats.source import read_source
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import extend_chain
from fracas_sim.scenario.prepare import Encounter, prepare_scenario
from fracas_sim.scenario.validate.ranges import validate_ranges
from fracas_sim.studies.base import StudySpec, check_study_size
from fracas_sim.studies.day.validation import day_field, read_day, warn_of_overridden_edits
from fracas_sim.studies.scenario_refs import scenario_refs
from fracas_sim.studies.variants import matchups
from fracas_sim.studies.variants.change_lists import Edits
from fracas_sim.studies.variants.single_fight import SingleFight
from fracas_sim.studies.variants.subject import Subject

DEFAULT_FIGHTS, CHECK_FIGHTS, CHECK_CONFIDENCE = 10_000, 1_000_000, 0.999


def read_spec(request: StudyRequest, cancel: Cancel, chain: BestiaryChain) -> StudySpec:
    """As `build_spec`."""
    problems, chain = Problems(cancel), extend_chain(request.bestiaries, chain, Problems(cancel))
    if not request.bestiaries:
        chain = BestiaryChain(chain.bestiaries)  # The server's bestiaries do not count as the caller's own.
    return build_spec(_read_study(request, problems), request.files, chain, problems)


def _read_study(request: StudyRequest, problems: Problems) -> Study:
    request_options.check_engine_version(request)
    request_options.check_threads(request, problems)
    if len(request.files) > limits.STUDY_FILES:
        raise invalid_input(f"this is over the limit of {limits.STUDY_FILES} files", "files")
    study = read_source(request, "study", Study, problems)
    for name in "fights", "seed", "effort", "falls":
        if request.HasField(name):
            setattr(study, name, min(request.effort, limits.EFFORT + 1) if name == "effort" else getattr(request, name))
            problems.lines.pop(name, None)
    return study


def build_spec(study: Study, files: Mapping[str, str], bestiaries: BestiaryChain, problems: Problems) -> StudySpec:
    """Raises `InvalidInput` if there is no valid base scenario or day. Other errors are left in `problems`."""
    validate_ranges(study, "", problems)
    _fill_defaults(study, problems)
    if matchups.are_requested(study) and not study.HasField("scenario"):
        study.scenario.scenario.SetInParent()
    resolver = _ScenarioResolver(study, files, bestiaries, problems)
    encounters = {path: resolver.resolve(ref, path) for path, ref in scenario_refs(study)}
    is_a_suite = study.check.expectations and all(e.HasField("scenario") for e in study.check.expectations)
    if study.HasField("over_day") and study.WhichOneof("kind") in (None, "day"):
        if not problems.has_errors:  # Or else the question may be there, but unreadable.
            cause = "this needs one of compare, weights, sweep, tune and check; alone, it is day"
            problems.add_error("over_day", cause)
    elif "scenario" not in encounters and (day_field(study) or not is_a_suite):
        problems.add_error("scenario", "a study needs a scenario: the name of its file, or the scenario itself")
    elif all(encounters.values()) and (first := next(iter(encounters.values()))):
        spec = StudySpec(study, first, bestiaries, problems, SingleFight(first.scenario))
        if changed := _with_own_edits(spec, first.scenario):
            return changed
    raise InvalidInput([*problems.invalid_input().problems, *resolver.errors])


def _with_own_edits(spec: StudySpec, scenario: Scenario) -> StudySpec | None:
    """With that scenario, after the study's `set` and `add`. None if there is an error, which is in its problems.

    Those changes are to the scenario. Only one that matches nothing there reaches into the day.
    """
    edits, field = Edits(spec.study, "", spec), day_field(spec.study)
    into_day = edits.take_unmatched(scenario) if field else None
    if not (validated := edits.validate_fights(SingleFight(scenario))):
        return None
    spec = spec._replace(base=validated[0], subject=SingleFight(validated[0].scenario))
    if field is None or into_day is None:
        return spec
    if (day := read_day(spec, field)) is None:
        return None
    warn_of_overridden_edits(edits, day, spec)
    subject: Subject | None = into_day.validate(day) if into_day.edits else day
    return spec._replace(subject=subject) if subject else None


def _fill_defaults(study: Study, problems: Problems) -> None:
    is_check = study.HasField("check")
    if not study.HasField("fights"):
        study.fights = CHECK_FIGHTS if is_check else DEFAULT_FIGHTS
    elif not 2 <= study.fights <= limits.STUDY_FIGHTS:
        problems.add_error("fights", f"this must be from 2 to the limit of {limits.STUDY_FIGHTS:,} fights in a study")
        study.fights = 2
    if not study.HasField("seed"):
        study.seed = request_options.DEFAULT_SEED
    if not study.HasField("effort"):
        study.effort = request_options.DEFAULT_EFFORT
    if not study.HasField("confidence"):
        study.confidence = CHECK_CONFIDENCE if is_check else request_options.DEFAULT_CONFIDENCE
    confidence = study.confidence / 100 if study.confidence > 1 else study.confidence
    study.confidence = request_options.validate_confidence(round(confidence, 12), problems)


class _ScenarioResolver:
    """Replaces each `ScenarioRef` with its scenario, validated and filled in from the bestiaries."""

    def __init__(self, study: Study, files: Mapping[str, str], bestiaries: BestiaryChain, problems: Problems) -> None:
        self._study, self._files, self._bestiaries, self._problems = study, files, bestiaries, problems
        self._by_file: dict[str, Encounter | None] = {}
        self._bytes = 0
        self.errors: list[Problem] = []  # Those in scenario files, not in the study itself.

    def resolve(self, ref: ScenarioRef, path: str) -> Encounter | None:
        if self._problems.has_errors_within(path):
            return None
        if ref.HasField("file") and ref.file not in self._by_file:
            self._by_file[ref.file] = self._load(ref, path)
        encounter = self._by_file[ref.file] if ref.HasField("file") else self._load(ref, path)
        if encounter is not None:
            self._bytes += encounter.scenario.ByteSize()
            check_study_size(self._bytes)
            ref.scenario.CopyFrom(encounter.scenario)
        return encounter

    def _load(self, ref: ScenarioRef, path: str) -> Encounter | None:
        study, bestiaries, is_file = self._study, self._bestiaries, ref.HasField("file")
        if is_file and ref.file not in self._files:
            cause = f"the file {quote(ref.file)} was not sent with the study, and a server opens no files"
            self._problems.add_error(path, f"{cause}; pass the study as a path, or give the scenario itself")
            return None
        own = Problems(self._problems.cancel)
        try:
            given = read_message(self._files[ref.file], Scenario, "", own) if is_file else copy.deepcopy(ref.scenario)
            if not matchups.are_requested(study) or matchups.fill_sides(study, given, bestiaries, self._problems):
                return prepare_scenario(given, own, bestiaries, marks_listed=True)
        except InvalidInput as error:
            for problem in error.problems:
                if is_file:
                    field = f'files["{ref.file}"].{problem.field}'.rstrip(".")
                    self.errors.append(Problem(field=field, line=problem.line, message=problem.message))
                else:
                    self._problems.add_error(f"{path}.scenario.{problem.field}".rstrip("."), problem.message)
        return None
