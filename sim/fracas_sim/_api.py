"""The library's public functions. They take what the client's methods take, and return the same messages."""

from collections.abc import Iterator
from typing import Unpack

from fracas.v1.agent_pb2 import Match, PlayResponse
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.crafting_pb2 import SideAppraisal
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.odds_pb2 import Odds
from fracas.v1.replay_pb2 import Event
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ExportTurnResponse, ListRulesetsResponse, StreamEstimateResponse, ValidateResponse
from fracas.v1.tournament_pb2 import Tournament
from fracas_sim import _contests, _requests
from fracas_sim._contests import Chooser, MatchOptions, Players, TournamentOptions
from fracas_sim._requests import Bestiaries, EstimateOptions, Question, ReplayOptions, Source
from fracas_sim._studies import StudyOptions, StudySource, study_request
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import encounter
from fracas_sim.scenario.problems import InvalidInput, Problems
from fracas_sim.studies import gear, listings


def load_scenario(scenario: Source, *, bestiaries: Bestiaries = None) -> Scenario:
    """Read and check a scenario, to change it in code. Raises `InvalidInput`."""
    return encounter.prepare(_requests.validate_request(scenario, bestiaries), Problems()).scenario


def validate(scenario: Source, *, bestiaries: Bestiaries = None) -> ValidateResponse:
    """List a scenario's faults and warnings without playing it."""
    try:
        return encounter.validate(_requests.validate_request(scenario, bestiaries), Cancel())
    except InvalidInput as refused:
        return ValidateResponse(faults=refused.problems)


def estimate(scenario: Source, *, cluster: str | None = None, **options: Unpack[EstimateOptions]) -> Estimate:
    """Play many fights, and say how dangerous the encounter is. Raises `InvalidInput`.

    `cluster` is the address of a Dask scheduler to play them on. One that cannot play raises `ConnectionError`.
    """
    from fracas_sim.run.hiring import workers_or_cluster
    from fracas_sim.studies.estimate import Estimation

    estimation, result = Estimation(_requests.estimate_request(scenario, options), Cancel()), Estimate()
    with workers_or_cluster(options.get("threads"), cluster) as workers:
        estimation.run(workers, result)
    return result


def stream_estimate(
    scenario: Source, *, cluster: str | None = None, **options: Unpack[EstimateOptions]
) -> Iterator[StreamEstimateResponse]:
    """As `estimate`, with a report about ten times a second. Dropping the iterator stops the work."""
    from fracas_sim.run.hiring import workers_or_cluster
    from fracas_sim.studies.estimate import Estimation

    cancel = Cancel()
    estimation = Estimation(_requests.estimate_request(scenario, options), cancel)
    with workers_or_cluster(options.get("threads"), cluster) as workers:
        try:
            yield from estimation.stream(workers)
        finally:
            cancel.set()


def run_study(study: StudySource, *, cluster: str | None = None, **options: Unpack[StudyOptions]) -> StudyResult:
    """Answer a question about balance, on threads or on a `cluster`, as `estimate` does. Raises `InvalidInput`."""
    (last,) = _study(study, options, cluster, reports=False)
    return last.result


def stream_study(
    study: StudySource, *, cluster: str | None = None, **options: Unpack[StudyOptions]
) -> Iterator[StudyProgress]:
    """As `run_study`, with up to ten reports a second. Dropping the iterator stops the work."""
    return _study(study, options, cluster, reports=True)


def replay(scenario: Source, **options: Unpack[ReplayOptions]) -> Iterator[Event]:
    """One fight of a run, event by event. Raises `InvalidInput`."""
    from fracas_sim.studies import replay as study

    for page in study.replay(_requests.replay_request(scenario, options), Cancel()):
        yield from page.events


def export_turn(scenario: Source, turn: int, **options: Unpack[ReplayOptions]) -> ExportTurnResponse:
    """One fight at the start of one of its turns, as a scenario. Raises `InvalidInput`."""
    from fracas_sim.studies import export

    return export.export_turn(_requests.export_request(scenario, turn, options), Cancel())


def odds(question: Question, *, bestiaries: Bestiaries = None) -> Odds:
    """The exact odds of dice, a check, a task or a turn of attacks. Raises `InvalidInput`."""
    from fracas_sim.studies.odds.answer import calculate_odds

    return calculate_odds(_requests.odds_request(question, bestiaries), Cancel()).odds


def play_tournament(players: Players, **options: Unpack[TournamentOptions]) -> Tournament:
    """Play styles, scripts and functions against each other, and say which is stronger. Raises `InvalidInput`."""
    return _host(_contests.enter_tournament(players, options), options.get("threads")).tournament


def play_match(agent: Chooser, scenario: Source, **options: Unpack[MatchOptions]) -> Match:
    """Let a function play one side of a scenario. Raises `InvalidInput`."""
    return _host(_contests.enter_match(agent, scenario, options), None).match


def appraise_gear(scenario: Source, *, bestiaries: Bestiaries = None) -> list[SideAppraisal]:
    """What each side's gear is worth, and who can craft it. Raises `InvalidInput`."""
    return list(gear.appraise_gear(_requests.gear_request(scenario, bestiaries), Cancel()).sides)


def list_rulesets() -> ListRulesetsResponse:
    """The rulesets, and the switches that they are made of."""
    return listings.list_rulesets()


def list_bestiaries(*, rules: Ruleset.ValueType | str | None = None, bestiaries: Bestiaries = None) -> list[Bestiary]:
    """The bestiaries that `from` searches, in that order, for one game or for all. Raises `InvalidInput`."""
    return list(listings.list_bestiaries(_requests.bestiaries_request(rules, bestiaries), Cancel()).bestiaries)


def _study(study: StudySource, options: StudyOptions, cluster: str | None, reports: bool) -> Iterator[StudyProgress]:
    from fracas_sim.run.hiring import hire
    from fracas_sim.run.runner import Runner
    from fracas_sim.studies.balance.studying import Studying

    request, cancel = study_request(study, options), Cancel()
    studying = Studying(request, cancel)
    with hire(request.threads, cluster) as crew:
        try:
            yield from studying.stream(Runner(crew, cancel), reports)
        finally:
            cancel.set()


def _host(agents: _contests.Agents, threads: int | None) -> PlayResponse:
    """The response with the result. In one process nobody is kept waiting, so no answer is late."""
    from fracas_sim.run.threads import Workers
    from fracas_sim.studies.contests.hosting import host

    cancel = Cancel()
    with Workers(threads) as workers:
        try:
            conversation = host(agents.start, workers, cancel)
            response = next(conversation)
            while not response.HasField("result"):
                response = conversation.send(agents.answer(response))
            return response
        finally:
            cancel.set()
