"""The library's public functions. They take what the client's methods take, and return the same messages."""

from collections.abc import Iterator
from typing import Unpack

from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Briefing, Match, Observation, PlayResponse
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.crafting_pb2 import SideAppraisal
from fracas.v1.day_replay_pb2 import ReplayDayResponse
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.odds_pb2 import Odds
from fracas.v1.replay_pb2 import Event
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import (
    ExportObservationRequest,
    ExportObservationResponse,
    ExportTurnResponse,
    GeneratePartiesResponse,
    ImportMapResponse,
    ListRulesetsResponse,
    StreamEstimateResponse,
    ValidateResponse,
)
from fracas.v1.tournament_pb2 import GeneratedParties, Tournament
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, Problems
from fracas_sim.request_builders import estimate as builders
from fracas_sim.request_builders import tournament
from fracas_sim.request_builders.advice import AdviceOptions, ReviewOptions, advise_request, review_request
from fracas_sim.request_builders.estimate import (
    Bestiaries,
    EstimateOptions,
    Question,
    ReplayOptions,
    ReplaySource,
    Source,
)
from fracas_sim.request_builders.map_files import MapSource, import_map_request
from fracas_sim.request_builders.study import (
    DayReplayOptions,
    StudyOptions,
    StudySource,
    day_replay_request,
    study_request,
)
from fracas_sim.request_builders.tournament import AgentFunction, MatchOptions, Players, TournamentOptions


def load_scenario(scenario: Source, *, bestiaries: Bestiaries = None) -> Scenario:
    """Read and check a scenario, to change it in code. Raises `InvalidInput`."""
    from fracas_sim.scenario import prepare

    return prepare.prepare(builders.validate_request(scenario, bestiaries), Problems()).scenario


def validate(scenario: Source, *, bestiaries: Bestiaries = None) -> ValidateResponse:
    """List a scenario's errors and warnings without playing it."""
    from fracas_sim.scenario import prepare

    try:
        return prepare.validate(builders.validate_request(scenario, bestiaries), Cancel())
    except InvalidInput as error:
        return ValidateResponse(faults=error.problems)


def estimate(scenario: Source, *, cluster: str | None = None, **options: Unpack[EstimateOptions]) -> Estimate:
    """Play many fights, and say how dangerous the encounter is. Raises `InvalidInput`.

    `cluster` is the address of a Dask scheduler to play them on. One that cannot play raises `ConnectionError`.
    """
    from fracas_sim.estimates.estimate import Estimation
    from fracas_sim.execution.backend_factory import open_backend

    estimation, result = Estimation(builders.estimate_request(scenario, options), Cancel()), Estimate()
    if cluster is not None or not estimation.run_if_small(result):
        with open_backend(options.get("threads"), cluster) as backend:
            estimation.run(backend, result)
    return result


def stream_estimate(
    scenario: Source, *, cluster: str | None = None, **options: Unpack[EstimateOptions]
) -> Iterator[StreamEstimateResponse]:
    """As `estimate`, with a report about ten times a second. Dropping the iterator stops the work."""
    from fracas_sim.estimates.estimate import Estimation
    from fracas_sim.execution.backend_factory import open_backend

    cancel = Cancel()
    estimation = Estimation(builders.estimate_request(scenario, options), cancel)
    with open_backend(options.get("threads"), cluster) as backend:
        try:
            yield from estimation.stream(backend)
        finally:
            cancel.set()


def run_study(study: StudySource, *, cluster: str | None = None, **options: Unpack[StudyOptions]) -> StudyResult:
    """Answer a question about balance, on threads or on a `cluster`, as `estimate` does. Raises `InvalidInput`."""
    (last,) = _stream_study(study, options, cluster, reports=False)
    return last.result


def stream_study(
    study: StudySource, *, cluster: str | None = None, **options: Unpack[StudyOptions]
) -> Iterator[StudyProgress]:
    """As `run_study`, with up to ten reports a second. Dropping the iterator stops the work."""
    return _stream_study(study, options, cluster, reports=True)


def replay(scenario: ReplaySource, **options: Unpack[ReplayOptions]) -> Iterator[Event]:
    """One fight of a run, a match or a tournament, event by event. Raises `InvalidInput`."""
    from fracas_sim.execution.thread_pool import ThreadPool
    from fracas_sim.replays.replay import replay as replay_pages

    with ThreadPool(1) as pool:
        for page in replay_pages(builders.replay_request(scenario, options), pool, Cancel()):
            yield from page.events


def replay_day(study: StudySource, day: int = 0, **options: Unpack[DayReplayOptions]) -> Iterator[ReplayDayResponse]:
    """One day of a study, step by step. Raises `InvalidInput`."""
    from fracas_sim.execution.thread_pool import ThreadPool
    from fracas_sim.studies.day.replay import replay_day as replay_steps

    with ThreadPool(options.get("threads")) as pool:
        yield from replay_steps(day_replay_request(study, day, options), pool, Cancel())


def advise(scenario: Source, **options: Unpack[AdviceOptions]) -> Advice:
    """Rank what the actor of a fight in progress can do with the rest of its turn. Raises `InvalidInput`."""
    from fracas_sim.advice.advise import Advisor
    from fracas_sim.execution.thread_pool import ThreadPool

    request, cancel = advise_request(scenario, options), Cancel()
    with ThreadPool(request.threads) as pool:
        try:
            return Advisor(request, cancel).run(pool).advice
        finally:
            cancel.set()


def review(scenario: ReplaySource, **options: Unpack[ReviewOptions]) -> Review:
    """Find the decisions of one fight that cost a side the most chance to win. Raises `InvalidInput`."""
    from fracas_sim.advice.review import review_fight
    from fracas_sim.execution.thread_pool import ThreadPool

    request, cancel = review_request(scenario, options), Cancel()
    with ThreadPool(request.threads) as pool:
        try:
            return review_fight(request, pool, cancel).review
        finally:
            cancel.set()


def export_observation(
    observation: Observation, briefing: Briefing, *, text: bool = False
) -> ExportObservationResponse:
    """What an agent sees, as a scenario, and with `text` as a file's text too. Raises `InvalidInput`."""
    from fracas_sim.replays import export

    request = ExportObservationRequest(observation=observation, briefing=briefing, text=text)
    return export.export_observation(request, Cancel())


def generate_parties(parties: GeneratedParties | int | None = None) -> GeneratePartiesResponse:
    """The mirror matches that a tournament plays for these `parties`. Raises `InvalidInput`."""
    from fracas_sim.tournaments import parties as generator

    return generator.generate_parties(tournament.parties_request(parties), Cancel())


def export_turn(
    scenario: ReplaySource, turn: int, *, after_actions: int | None = None, **options: Unpack[ReplayOptions]
) -> ExportTurnResponse:
    """One fight at the start of one of its turns, or in the middle of it, as a scenario. Raises `InvalidInput`."""
    from fracas_sim.execution.thread_pool import ThreadPool
    from fracas_sim.replays import export

    with ThreadPool(1) as pool:
        return export.export_turn(builders.export_request(scenario, turn, after_actions, options), pool, Cancel())


def odds(question: Question, *, bestiaries: Bestiaries = None) -> Odds:
    """The exact odds of dice, a check, a task or a turn of attacks. Raises `InvalidInput`."""
    from fracas_sim.exact_odds.answer import calculate_odds

    return calculate_odds(builders.odds_request(question, bestiaries), Cancel()).odds


def play_tournament(players: Players, **options: Unpack[TournamentOptions]) -> Tournament:
    """Play styles, scripts and functions against each other, and say which is stronger. Raises `InvalidInput`."""
    return _run_agents(tournament.tournament_agents(players, options), options.get("threads")).tournament


def play_match(agent: AgentFunction, scenario: Source, **options: Unpack[MatchOptions]) -> Match:
    """Let a function play one side of a scenario. Raises `InvalidInput`."""
    return _run_agents(tournament.match_agents(agent, scenario, options), None).match


def appraise_gear(scenario: Source, *, bestiaries: Bestiaries = None) -> list[SideAppraisal]:
    """What each side's gear is worth, and who can craft it. Raises `InvalidInput`."""
    from fracas_sim.catalogue import gear

    return list(gear.appraise_gear(builders.gear_request(scenario, bestiaries), Cancel()).sides)


def import_map(file: MapSource, *, square: float | None = None, open_doors: bool | None = None) -> ImportMapResponse:
    """A Universal VTT file as a map, with `square` metres in each of its squares. Raises `InvalidInput`."""
    from fracas_sim.catalogue import map_import

    return map_import.import_map(import_map_request(file, square, open_doors), Cancel())


def list_rulesets() -> ListRulesetsResponse:
    """The rulesets, and the switches that they are made of."""
    from fracas_sim.catalogue import listings

    return listings.list_rulesets()


def list_bestiaries(*, rules: Ruleset.ValueType | str | None = None, bestiaries: Bestiaries = None) -> list[Bestiary]:
    """The bestiaries that `from` searches, in that order, for one game or for all. Raises `InvalidInput`."""
    from fracas_sim.catalogue import listings

    return list(listings.list_bestiaries(builders.bestiaries_request(rules, bestiaries), Cancel()).bestiaries)


def _stream_study(
    study: StudySource, options: StudyOptions, cluster: str | None, reports: bool
) -> Iterator[StudyProgress]:
    from fracas_sim.execution.backend_factory import open_backend
    from fracas_sim.execution.runner import Runner
    from fracas_sim.studies.run import StudyRun

    request, cancel = study_request(study, options), Cancel()
    run = StudyRun(request, cancel)
    with open_backend(request.threads, cluster) as backend:
        try:
            yield from run.stream(Runner(backend, cancel), reports)
        finally:
            cancel.set()


def _run_agents(agents: tournament.Agents, threads: int | None) -> PlayResponse:
    """Play to the end, and return the last response. In process, an answer never times out."""
    from fracas_sim.execution.thread_pool import ThreadPool
    from fracas_sim.tournaments.agents.session import start_session

    cancel = Cancel()
    with ThreadPool(threads) as pool:
        try:
            session = start_session(agents.start, pool, cancel)
            response = next(session)
            while not response.HasField("result"):
                response = session.send(agents.answer(response))
            return agents.complete(response)
        finally:
            cancel.set()
