"""Builds the requests for estimates, replays, odds and listings, and reads the files that they name."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, TypeVar

from google.protobuf.duration_pb2 import Duration

from fracas.v1.agent_pb2 import Match, MatchRequest
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.simulator_pb2 import (
    AdviseRequest,
    AppraiseGearRequest,
    BatchEstimateRequest,
    CalculateOddsRequest,
    EstimateRequest,
    ExportTurnRequest,
    ListBestiariesRequest,
    ReplayRequest,
    ValidateRequest,
)
from fracas.v1.tournament_pb2 import Tournament, TournamentScenario
from fracas_sim import limits, rulesets
from fracas_sim.errors import InvalidInput, ParseError, Problems, invalid_input
from fracas_sim.formats import files, scalars
from fracas_sim.request_builders.map_files import read_with_maps
from fracas_sim.request_builders.recordings import recording_for
from fracas_sim.scenario.bestiary import bestiary
from fracas_sim.scenario.validate.warnings import warn_of_target_words

Source = Scenario | str | os.PathLike[str]
"""A scenario: the message, the text of a file, or the path of one. A `str` is never taken for a path."""

Question = OddsQuestion | str | os.PathLike[str]
"""A question about odds: the message, its text, or the path of a file."""

Bestiaries = Iterable[Bestiary | str | os.PathLike[str]] | None
"""The caller's own bestiaries, each as the message, the text of a file, or the path of one."""

ReplaySource = Source | Match | Tournament
"""What a fight is replayed from: the scenario of a run, or the result of a match or a tournament."""

R = TypeVar(
    "R",
    bound=EstimateRequest
    | AdviseRequest
    | ReplayRequest
    | ValidateRequest
    | AppraiseGearRequest
    | MatchRequest
    | TournamentScenario,
)

_SIZES = ("fights", "precision", "time_budget")
_BUDGETS = ("time_budget", "lookahead_budget")
_MAX_VALUES = dict.fromkeys(
    ("fights", "fight", "seed", "pairs", "day", "parties.seed"), 2**64 - 1
)  # For each integer option.
_MAX_VALUES |= dict.fromkeys(("threads", "turn", "parties.count", "fights_at_once"), 2**31 - 1)
_MAX_VALUES |= dict.fromkeys(("after_actions", "max_options", "max_mistakes"), 2**31 - 1)
_MAX_VALUES |= dict.fromkeys(("engine_version", "effort"), 2**32 - 1)


class EstimateOptions(TypedDict, total=False):
    """The fields of `EstimateRequest`, with both budgets in seconds. Give at most one of the first three."""

    fights: int | None
    precision: float | None
    time_budget: float | None
    seed: int | None
    confidence: float | None
    threads: int | None
    effort: int | None
    engine_version: int | None
    bestiaries: Bestiaries
    by_skill: bool | None
    lookahead_budget: float | None
    falls: bool | None


class ReplayOptions(TypedDict, total=False):
    """The fields of `ReplayRequest`."""

    fight: int | None
    seed: int | None
    effort: int | None
    engine_version: int | None
    bestiaries: Bestiaries


def estimate_request(scenario: Source, options: EstimateOptions) -> EstimateRequest:
    return with_source(EstimateRequest(**validate_sized_options(options, EstimateOptions)), scenario)


def validate_sized_options(options: Mapping[str, Any], known: type) -> dict[str, Any]:
    """For a request that takes a number of fights, a precision or a time budget."""
    given = validate_options(options, known)
    if len(sizes := [name for name in _SIZES if name in given]) > 1:
        raise invalid_input(f"give only one of {' and '.join(sizes)}")
    for budget in given.keys() & _BUDGETS:
        seconds = given[budget]
        seconds = 0 if math.isnan(seconds) else max(0, min(seconds, 2 * limits.BUDGET_SECONDS))  # Stays invalid.
        given[budget] = Duration(seconds=int(seconds), nanos=int(seconds % 1 * 1e9))
    return given


def batch_request(scenarios: Iterable[Source | EstimateRequest], options: EstimateOptions) -> BatchEstimateRequest:
    options = {**options, "bestiaries": read_bestiaries(options.get("bestiaries"))}  # Once for them all.
    requests = [item if isinstance(item, EstimateRequest) else estimate_request(item, options) for item in scenarios]
    return BatchEstimateRequest(requests=requests)


def validate_request(scenario: Source, bestiaries: Bestiaries = None) -> ValidateRequest:
    return with_source(ValidateRequest(bestiaries=read_bestiaries(bestiaries)), scenario)


def replay_request(scenario: ReplaySource, options: ReplayOptions) -> ReplayRequest:
    request = ReplayRequest(**validate_options(options, ReplayOptions))
    if not isinstance(scenario, Match | Tournament):
        return with_source(request, scenario)
    request.recording.CopyFrom(recording_for(scenario, request.fight))
    request.ClearField("bestiaries")  # Its scenarios are filled in.
    return request


def export_request(
    scenario: ReplaySource, turn: int, after_actions: int | None, options: ReplayOptions
) -> ExportTurnRequest:
    return ExportTurnRequest(
        replay=replay_request(scenario, options),
        turn=validate_integer("turn", turn),
        after_actions=None if after_actions is None else validate_integer("after_actions", after_actions),
    )


def gear_request(scenario: Source, bestiaries: Bestiaries) -> AppraiseGearRequest:
    return with_source(AppraiseGearRequest(bestiaries=read_bestiaries(bestiaries)), scenario)


def odds_request(question: Question, bestiaries: Bestiaries) -> CalculateOddsRequest:
    request = CalculateOddsRequest(bestiaries=read_bestiaries(bestiaries))
    if isinstance(question, OddsQuestion):
        request.question.CopyFrom(question)
    else:
        request.question_text = read_text(question, "a question is an OddsQuestion")
    return request


def bestiaries_request(rules: Ruleset.ValueType | str | None, bestiaries: Bestiaries) -> ListBestiariesRequest:
    if isinstance(rules, str):
        try:
            rules = Ruleset.ValueType(scalars.parse_word(rules, "rules", scalars.enum_words(Ruleset.DESCRIPTOR)))
        except ParseError as cause:
            raise invalid_input(str(cause), "rules") from None
    return ListBestiariesRequest(rules=rules, bestiaries=read_bestiaries(bestiaries))


def read_bestiaries(given: Bestiaries, notes: Problems | None = None) -> list[Bestiary]:
    """Files are read on the caller's side, so that no request names a path. `notes` gets lines and warnings."""
    sources = [given] if isinstance(given, Bestiary | str | os.PathLike) else list(given or ())
    bestiary.validate_count(len(sources))
    read, errors = list[Bestiary](), list[Problem]()
    for number, source in enumerate(sources):
        path, problems = f"bestiaries[{number}]", Problems()
        problems.lines = {} if notes is None else notes.lines
        try:
            if not isinstance(source, Bestiary):
                source = bestiary.read_bestiary(read_text(source, "a bestiary is a Bestiary"), path, problems)
            problems.raise_errors()
            read.append(source)
            if notes is not None and source.rules in rulesets.PRESETS:
                notes.target_words = problems.target_words
                warn_of_target_words(rulesets.PRESETS[source.rules], notes)
        except InvalidInput as error:
            errors += [Problem(field=p.field or path, line=p.line, message=p.message) for p in error.problems]
    if errors:
        raise InvalidInput(errors)
    return read


def validate_options(options: Mapping[str, Any], known: type, max_fights: int = limits.FIGHTS) -> dict[str, Any]:
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {name: value for name, value in options.items() if value is not None}
    given |= {name: validate_integer(name, value, max_fights) for name, value in given.items() if name in _MAX_VALUES}
    return given | {"bestiaries": read_bestiaries(given.get("bestiaries"))}


def validate_integer(name: str, value: float, max_fights: int = limits.FIGHTS) -> int:
    """Reject what a message cannot hold. The real limits are checked where the request is served."""
    if name == "fights" and value > max_fights:
        value = max_fights + 1
    largest = _MAX_VALUES.get(name, 2**32 - 1)
    if not 0 <= value <= largest or value != int(value):
        cause = "this is too large" if value > largest else "this must be a whole number, and not negative"
        raise invalid_input(cause, name)
    return int(value)


def with_source(request: R, scenario: Source) -> R:
    if isinstance(scenario, Scenario):
        if scenario.ByteSize() > limits.SCENARIO_BYTES:
            raise files.too_large_error()
        request.scenario.CopyFrom(scenario)
    elif isinstance(scenario, os.PathLike):
        request.scenario_text = read_with_maps(scenario, Scenario)
    else:
        request.scenario_text = read_text(scenario, "a scenario is a Scenario")
    return request


def read_text(source: object, expected: str) -> str:
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"{expected}, its text or a pathlib.Path, not {type(source).__name__}")
    content = source if isinstance(source, str) else files.read_file(source)
    files.validate_size(content)
    return content
