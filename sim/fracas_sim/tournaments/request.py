"""Reads and validates a tournament's request."""

import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from fracas.v1.record_pb2 import GeneratedParty
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas.v1.tournament_pb2 import PlayTournamentRequest, SequentialTest, TournamentScenario
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, Problems, invalid_input, quote
from fracas_sim.planning.search import max_fights
from fracas_sim.replays.recordings.numbering import Numbering
from fracas_sim.request_options import RunOptions
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import extend_chain
from fracas_sim.scenario.plans.choices import PLANNERS
from fracas_sim.scenario.players import prepare_with_tactics
from fracas_sim.scenario.prepare import prepare
from fracas_sim.scenario.random_parties import generated_match
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.validate.warnings import SLOW_FIGHTS
from fracas_sim.tournaments.limits import MAX_WARNINGS
from fracas_sim.tournaments.options import collect_errors, prefix_fields, read_options
from fracas_sim.tournaments.parties import read_parties
from fracas_sim.tournaments.players import PlayerSpec, read_players
from fracas_sim.tournaments.sprt import read_test

_TACTICS_FIELD = re.compile(r"sides\[\d\]\.tactics\b(.*)", re.DOTALL)
_REPEAT_SUFFIX = re.compile(r" \(in \d+ places\)$")


class TournamentSpec(NamedTuple):
    players: list[PlayerSpec]
    numbering: Numbering
    scenarios: list[Scenario]  # Named, and with their bestiary entries filled in.
    parties: list[GeneratedParty]  # Those that the last scenarios are generated from.
    cycles: int  # A cycle is one pair of fights for every two players in each scenario.
    test: SequentialTest | None
    options: RunOptions
    warnings: list[Problem]

    @property
    def matchups(self) -> list[tuple[int, int]]:
        """Every two players, by index."""
        return self.numbering.matchups

    @property
    def given_count(self) -> int:
        """How many scenarios came with the request."""
        return len(self.scenarios) - len(self.parties)


def read_request(request: PlayTournamentRequest, cancel: Cancel, bestiaries: BestiaryChain) -> TournamentSpec:
    problems, warnings = Problems(cancel), list[Problem]()
    options = read_options(request, problems, has_agents=any(player.HasField("agent") for player in request.players))
    if not 2 <= len(request.players) <= limits.PLAYERS:
        cause = f"a tournament has 2 to {limits.PLAYERS} players, and this has {len(request.players)}"
        raise invalid_input(cause, "players")
    test = read_test(request.test, problems) if request.HasField("test") else None
    if test and len(request.players) != 2:
        problems.add_error("test", f"the test compares exactly two players, and this has {len(request.players)}")
    parties = read_parties(request.parties, problems) if request.HasField("parties") or not request.scenarios else []
    cycles = _read_cycles(request, len(request.scenarios) + len(parties), problems)
    players = read_players(request.players, problems)
    _check_planning(players, len(request.scenarios) + len(parties), cycles, options.effort, problems)
    bestiaries = extend_chain(request.bestiaries, bestiaries, Problems(cancel))
    scenarios = _read_scenarios(request.scenarios, bestiaries, problems, warnings)
    problems.raise_errors()
    for party in parties:
        cancel.check()
        scenarios.append(generated_match(party))
    for number, player in enumerate(players):
        with collect_errors(f"players[{number}]", problems):
            warnings += prefix_fields(f"players[{number}]", _validate_player(player, scenarios, cancel))
    problems.raise_errors()
    numbering = Numbering(len(players), len(scenarios))
    return TournamentSpec(players, numbering, scenarios, parties, cycles, test, options, warnings[:MAX_WARNINGS])


def _read_cycles(request: PlayTournamentRequest, scenarios: int, problems: Problems) -> int:
    has_agent = [a.HasField("agent") or b.HasField("agent") for a, b in itertools.combinations(request.players, 2)]
    if scenarios > limits.TOURNAMENT_SCENARIOS:
        cause = f"{scenarios:,} scenarios and parties are over the limit of {limits.TOURNAMENT_SCENARIOS}"
        raise invalid_input(cause, "scenarios")
    if scenarios * len(has_agent) > limits.MEETINGS:
        cause = f"{len(has_agent)} matchups times {scenarios} scenarios is over the limit of {limits.MEETINGS:,}"
        raise invalid_input(cause, "scenarios")
    pairs = request.pairs if request.HasField("pairs") else 20_000 if request.HasField("test") else 500
    cycles = -(-pairs // scenarios)
    per_matchup = 2 * cycles * scenarios
    if not pairs:
        problems.add_error("pairs", "this must be at least 1")
    elif (fights := per_matchup * len(has_agent)) > limits.FIGHTS:
        problems.add_error("pairs", f"this makes {fights:,} fights, over the limit of {limits.FIGHTS:,} in a call")
    elif (fights := per_matchup * sum(has_agent)) > limits.AGENT_FIGHTS:
        cause = f"this makes {fights:,} fights for agents, over the limit of {limits.AGENT_FIGHTS:,}"
        problems.add_error("pairs", cause)
    return cycles


def _check_planning(players: list[PlayerSpec], scenarios: int, cycles: int, effort: int, problems: Problems) -> None:
    """Each line-up with a player that plans has a search, whose fights count toward the limit."""
    styles = [None if player.is_agent else defaults.style(player.tactics) for player in players]
    searches = [len(set(pair).intersection(PLANNERS)) for pair in itertools.combinations(styles, 2)]
    planning = 2 * scenarios * sum(searches) * max_fights(effort)
    if (
        planning
        and (fights := planning + 2 * scenarios * len(searches) * cycles) > limits.FIGHTS
        and not problems.has_errors
    ):
        cause = f"with planning this makes up to {fights:,} fights, over the limit of {limits.FIGHTS:,} in a call"
        problems.add_error("effort", cause)


def _read_scenarios(
    sources: Iterable[TournamentScenario], bestiaries: BestiaryChain, problems: Problems, warnings: list[Problem]
) -> list[Scenario]:
    scenarios, size = [], 0
    for number, source in enumerate(sources):
        with collect_errors(f"scenarios[{number}]", problems):
            local = Problems(problems.cancel)
            encounter = prepare(ValidateRequest(**{f.name: value for f, value in source.ListFields()}), local)
            scenario = encounter.scenario
            if len(scenario.sides) != 2:
                cause = f"two players swap sides, so a tournament needs exactly two, and this has {len(scenario.sides)}"
                raise invalid_input(cause, "sides", local.line_of("sides"))
            scenario.name = scenario.name or f"scenario {number + 1}"
            scenarios.append(scenario)
            kept = (w for w in encounter.warnings if w.message != SLOW_FIGHTS)  # The players replace those tactics.
            warnings += prefix_fields(f"scenarios[{number}]", kept)
            size += scenario.ByteSize()
        if size > limits.TOURNAMENT_BYTES:
            raise invalid_input(f"together these are over the limit of {limits.TOURNAMENT_BYTES:,} bytes", "scenarios")
    return scenarios


def _validate_player(player: PlayerSpec, scenarios: list[Scenario], cancel: Cancel) -> list[Problem]:
    """Raises the errors from the first scenario that the player cannot play. Returns the warnings common to all."""
    local, common = Problems(cancel), None
    local.lines, tactics = player.lines, dict.fromkeys((0, 1), player.tactics)

    def relocate(problem: Problem, where: str = "") -> Problem:
        suffix = _TACTICS_FIELD.fullmatch(problem.field)
        field = ("agent.orders" if player.is_agent else "tactics") + suffix[1] if suffix else ""
        return Problem(field=field, line=local.line_of(field), message=_REPEAT_SUFFIX.sub("", problem.message) + where)

    for scenario in scenarios:
        try:
            encounter = prepare_with_tactics(scenario, tactics, Problems(cancel), warns=common != [])
        except InvalidInput as invalid:
            errors = (relocate(error, f" (in {quote(scenario.name)})") for error in invalid.problems)
            raise InvalidInput({(error.field, error.message): error for error in errors}.values()) from None
        found = [relocate(warning) for warning in encounter.warnings if _TACTICS_FIELD.fullmatch(warning.field)]
        common = found if common is None else [warning for warning in common if warning in found]
    return common or []
