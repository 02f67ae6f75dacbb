"""From a request to a `Brief`: the study read, its scenarios in place, and its defaults filled in."""

from collections.abc import Mapping

from fracas.v1.changes_pb2 import ScenarioRef
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim import limits
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.bounds import check_bounds
from fracas_sim.scenario.encounter import Encounter, check_scenario
from fracas_sim.scenario.problems import InvalidInput, Problems, quote, refusal
from fracas_sim.scenario.reader import read_message
from fracas_sim.scenario.refs import scenario_refs
from fracas_sim.scenario.source import read_source
from fracas_sim.studies import options
from fracas_sim.studies.balance import matchups
from fracas_sim.studies.balance.changes import Edits
from fracas_sim.studies.balance.inquiry import Brief, check_study_size

DEFAULT_FIGHTS, CHECK_FIGHTS, CHECK_CONFIDENCE = 10_000, 1_000_000, 0.999


def read_study(request: StudyRequest, problems: Problems) -> Study:
    options.check_engine_version(request)
    options.check_threads(request, problems)
    if len(request.files) > limits.STUDY_FILES:
        raise refusal(f"this is over the limit of {limits.STUDY_FILES} files", "files")
    study = read_source(request, "study", Study, problems)
    for name in "fights", "seed":
        if request.HasField(name):
            setattr(study, name, getattr(request, name))
            problems.lines.pop(name, None)
    return study


def brief_of(study: Study, files: Mapping[str, str], shelf: Shelf, problems: Problems) -> Brief:
    """Raises `InvalidInput` if there is no scenario to go on with. Lesser faults stay in `problems`."""
    check_bounds(study, "", problems)
    _fill_defaults(study, problems)
    if matchups.are_asked_for(study) and not study.HasField("scenario"):
        study.scenario.scenario.SetInParent()
    library = _Library(study, files, shelf, problems)
    encounters = {path: library.resolve(ref, path) for path, ref in scenario_refs(study)}
    is_a_suite = study.check.expectations and all(e.HasField("scenario") for e in study.check.expectations)
    if "scenario" not in encounters and not is_a_suite:
        problems.fault("scenario", "a study needs a scenario: the name of its file, or the scenario itself")
    elif all(encounters.values()) and (first := next(iter(encounters.values()))):
        brief = Brief(study, first, shelf, problems)
        if base := Edits(study.set, study.add, "", brief).check(first.scenario):
            return brief._replace(base=base)
    raise InvalidInput([*problems.refusal().problems, *library.faults])


def _fill_defaults(study: Study, problems: Problems) -> None:
    is_check = study.HasField("check")
    if not study.HasField("fights"):
        study.fights = CHECK_FIGHTS if is_check else DEFAULT_FIGHTS
    elif not 2 <= study.fights <= limits.STUDY_FIGHTS:
        problems.fault("fights", f"this must be from 2 to the limit of {limits.STUDY_FIGHTS:,} fights in a study")
        study.fights = 2
    if not study.HasField("seed"):
        study.seed = options.DEFAULT_SEED
    if not study.HasField("confidence"):
        study.confidence = CHECK_CONFIDENCE if is_check else options.DEFAULT_CONFIDENCE
    confidence = study.confidence / 100 if study.confidence > 1 else study.confidence
    study.confidence = options.checked_confidence(round(confidence, 12), problems)


class _Library:
    """Puts each scenario, checked and filled in, in the place of its name."""

    def __init__(self, study: Study, files: Mapping[str, str], shelf: Shelf, problems: Problems) -> None:
        self._study, self._files, self._shelf, self._problems = study, files, shelf, problems
        self._known: dict[str, Encounter | None] = {}
        self._bytes = 0
        self.faults: list[Problem] = []  # In other files than the study's.

    def resolve(self, ref: ScenarioRef, path: str) -> Encounter | None:
        if self._problems.has_faults_within(path):
            return None
        if ref.HasField("file") and ref.file not in self._known:
            self._known[ref.file] = self._from_file(ref.file, path)
        encounter = self._known[ref.file] if ref.HasField("file") else self._inline(ref.scenario, path)
        if encounter is not None:
            self._bytes += encounter.scenario.ByteSize()
            check_study_size(self._bytes)
            ref.scenario.CopyFrom(encounter.scenario)
        return encounter

    def _from_file(self, name: str, path: str) -> Encounter | None:
        if name not in self._files:
            cause = f"the file {quote(name)} did not come with the study, and a server opens no files"
            self._problems.fault(path, f"{cause}; pass the study as a path, or give the scenario itself")
            return None
        own = Problems(self._problems.cancel)
        try:
            return self._check(read_message(self._files[name], Scenario, "", own), own)
        except InvalidInput as refused:
            self.faults += [in_file(name, fault) for fault in refused.problems]
            return None

    def _inline(self, given: Scenario, path: str) -> Encounter | None:
        scenario = Scenario()
        scenario.CopyFrom(given)
        try:
            return self._check(scenario, Problems(self._problems.cancel))
        except InvalidInput as refused:
            for fault in refused.problems:
                self._problems.fault(f"{path}.scenario.{fault.field}".rstrip("."), fault.message)
            return None

    def _check(self, scenario: Scenario, problems: Problems) -> Encounter | None:
        if matchups.are_asked_for(self._study) and not matchups.cast(
            self._study, scenario, self._shelf, self._problems
        ):
            return None
        return check_scenario(scenario, problems, self._shelf)


def in_file(name: str, problem: Problem) -> Problem:
    return Problem(field=f'files["{name}"].{problem.field}'.rstrip("."), line=problem.line, message=problem.message)
