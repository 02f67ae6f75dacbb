"""From Python's keyword arguments to request messages, for the library and the client alike."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, TypeVar

from google.protobuf.duration_pb2 import Duration

from fracas.v1.agent_pb2 import MatchRequest
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.simulator_pb2 import (
    AppraiseGearRequest,
    BatchEstimateRequest,
    CalculateOddsRequest,
    EstimateRequest,
    ExportTurnRequest,
    ListBestiariesRequest,
    ReplayRequest,
    ValidateRequest,
)
from fracas.v1.tournament_pb2 import TournamentScenario
from fracas_sim import limits
from fracas_sim.scenario import bestiary, rulesets, spelling, text
from fracas_sim.scenario.problems import InvalidInput, Problems, Unreadable, refusal
from fracas_sim.scenario.suspects import warn_of_target_words

Source = Scenario | str | os.PathLike[str]
"""A scenario: the message, the text of a file, or the path of one. A `str` is never taken for a path."""

Question = OddsQuestion | str | os.PathLike[str]
"""A question about odds: the message, its text, or the path of a file."""

Bestiaries = Iterable[Bestiary | str | os.PathLike[str]] | None
"""The caller's own bestiaries, each as the message, the text of a file, or the path of one."""

R = TypeVar("R", EstimateRequest, ReplayRequest, ValidateRequest, AppraiseGearRequest, MatchRequest, TournamentScenario)

_SIZES = ("fights", "precision", "time_budget")
_BUDGETS = ("time_budget", "lookahead_budget")
_LARGEST = {"fights": 2**64 - 1, "seed": 2**64 - 1, "fight": 2**64 - 1, "threads": 2**31 - 1, "turn": 2**31 - 1}
_LARGEST |= {"pairs": 2**64 - 1, "parties.seed": 2**64 - 1, "parties.count": 2**31 - 1, "fights_at_once": 2**31 - 1}


class EstimateOptions(TypedDict, total=False):
    """The fields of `EstimateRequest`, with both budgets in seconds. Give at most one of the first three."""

    fights: int | None
    precision: float | None
    time_budget: float | None
    seed: int | None
    confidence: float | None
    threads: int | None
    engine_version: int | None
    bestiaries: Bestiaries
    by_skill: bool | None
    lookahead_budget: float | None


class ReplayOptions(TypedDict, total=False):
    """The fields of `ReplayRequest`."""

    fight: int | None
    seed: int | None
    engine_version: int | None
    bestiaries: Bestiaries


def estimate_request(scenario: Source, options: EstimateOptions) -> EstimateRequest:
    given = checked(options, EstimateOptions)
    if len(sizes := [name for name in _SIZES if name in given]) > 1:
        raise refusal(f"give only one of {' and '.join(sizes)}")
    for budget in given.keys() & _BUDGETS:
        seconds = given[budget]
        seconds = 0 if math.isnan(seconds) else max(0, min(seconds, 2 * limits.BUDGET_SECONDS))  # Still refused.
        given[budget] = Duration(seconds=int(seconds), nanos=int(seconds % 1 * 1e9))
    return with_source(EstimateRequest(**given), scenario)


def batch_request(scenarios: Iterable[Source | EstimateRequest], options: EstimateOptions) -> BatchEstimateRequest:
    options = {**options, "bestiaries": read_bestiaries(options.get("bestiaries"))}  # Once for them all.
    requests = [item if isinstance(item, EstimateRequest) else estimate_request(item, options) for item in scenarios]
    return BatchEstimateRequest(requests=requests)


def validate_request(scenario: Source, bestiaries: Bestiaries = None) -> ValidateRequest:
    return with_source(ValidateRequest(bestiaries=read_bestiaries(bestiaries)), scenario)


def replay_request(scenario: Source, options: ReplayOptions) -> ReplayRequest:
    return with_source(ReplayRequest(**checked(options, ReplayOptions)), scenario)


def export_request(scenario: Source, turn: int, options: ReplayOptions) -> ExportTurnRequest:
    return ExportTurnRequest(replay=replay_request(scenario, options), turn=whole("turn", turn))


def gear_request(scenario: Source, bestiaries: Bestiaries) -> AppraiseGearRequest:
    return with_source(AppraiseGearRequest(bestiaries=read_bestiaries(bestiaries)), scenario)


def odds_request(question: Question, bestiaries: Bestiaries) -> CalculateOddsRequest:
    request = CalculateOddsRequest(bestiaries=read_bestiaries(bestiaries))
    if isinstance(question, OddsQuestion):
        request.question.CopyFrom(question)
    else:
        request.question_text = text_of(question, "a question is an OddsQuestion")
    return request


def bestiaries_request(rules: Ruleset.ValueType | str | None, bestiaries: Bestiaries) -> ListBestiariesRequest:
    if isinstance(rules, str):
        try:
            rules = Ruleset.ValueType(spelling.read_word(rules, "rules", spelling.enum_words(Ruleset.DESCRIPTOR)))
        except Unreadable as cause:
            raise refusal(str(cause), "rules") from None
    return ListBestiariesRequest(rules=rules, bestiaries=read_bestiaries(bestiaries))


def read_bestiaries(given: Bestiaries, notes: Problems | None = None) -> list[Bestiary]:
    """Files are read on the caller's side, so that no request names a path. `notes` gets lines and warnings."""
    sources = [given] if isinstance(given, Bestiary | str | os.PathLike) else list(given or ())
    bestiary.check_count(len(sources))
    read, faults = list[Bestiary](), list[Problem]()
    for number, source in enumerate(sources):
        path, problems = f"bestiaries[{number}]", Problems()
        problems.lines = {} if notes is None else notes.lines
        try:
            if not isinstance(source, Bestiary):
                source = bestiary.read_bestiary(text_of(source, "a bestiary is a Bestiary"), path, problems)
            problems.raise_faults()
            read.append(source)
            if notes is not None and source.rules in rulesets.PRESETS:
                notes.target_words = problems.target_words
                warn_of_target_words(rulesets.PRESETS[source.rules], notes)
        except InvalidInput as refused:
            faults += [Problem(field=p.field or path, line=p.line, message=p.message) for p in refused.problems]
    if faults:
        raise InvalidInput(faults)
    return read


def checked(options: Mapping[str, Any], known: type, most_fights: int = limits.FIGHTS) -> dict[str, Any]:
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {name: value for name, value in options.items() if value is not None and name != "bestiaries"}
    return {
        name: value if name in ("precision", "confidence", "by_skill", *_BUDGETS) else whole(name, value, most_fights)
        for name, value in given.items()
    } | {"bestiaries": read_bestiaries(options.get("bestiaries"))}


def whole(name: str, value: float, most_fights: int = limits.FIGHTS) -> int:
    """Refuse what a message cannot hold. The limits proper are checked where the request is served."""
    if name == "fights" and value > most_fights:
        value = most_fights + 1
    largest = _LARGEST.get(name, 2**32 - 1)
    if not 0 <= value <= largest or value != int(value):
        raise refusal("this is too large" if value > largest else "this must be a whole number, and not negative", name)
    return int(value)


def with_source(request: R, scenario: Source) -> R:
    if isinstance(scenario, Scenario):
        if scenario.ByteSize() > limits.SCENARIO_BYTES:
            raise text.too_large()
        request.scenario.CopyFrom(scenario)
    else:
        request.scenario_text = text_of(scenario, "a scenario is a Scenario")
    return request


def text_of(source: object, expected: str) -> str:
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"{expected}, its text or a pathlib.Path, not {type(source).__name__}")
    content = source if isinstance(source, str) else text.read_file(source)
    text.check_size(content)
    return content
