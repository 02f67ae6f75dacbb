"""Reads and checks a tournament's request."""

import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from fracas.v1.rules_pb2 import RULESET_WASTELAND, Ruleset
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas.v1.tournament_pb2 import GeneratedParties, PlayTournamentRequest, SequentialTest, TournamentScenario
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import rulesets, spelling
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import prepare
from fracas_sim.scenario.inherit import shelve
from fracas_sim.scenario.parties import mirror_match
from fracas_sim.scenario.problems import InvalidInput, Problems, quote, refusal
from fracas_sim.scenario.suspects import SLOW_FIGHTS
from fracas_sim.studies.contests.limits import WARNINGS
from fracas_sim.studies.contests.lineups import hand_over
from fracas_sim.studies.contests.options import noting, placed, read_options
from fracas_sim.studies.contests.players import Entrant, read_players
from fracas_sim.studies.contests.sequential import read_test
from fracas_sim.studies.options import Plan

_IN_TACTICS = re.compile(r"sides\[\d\]\.tactics\b(.*)", re.DOTALL)
_TIMES = re.compile(r" \(in \d+ places\)$")


class Entries(NamedTuple):
    players: list[Entrant]
    scenarios: list[Scenario]  # Named, and with their bestiary entries filled in.
    given: int  # How many of them came with the request. The rest are generated.
    laps: int  # Pairs for every two players in each scenario.
    test: SequentialTest | None
    plan: Plan
    warnings: list[Problem]

    @property
    def matchups(self) -> list[tuple[int, int]]:
        return list(itertools.combinations(range(len(self.players)), 2))


def read_entries(request: PlayTournamentRequest, cancel: Cancel, shelf: Shelf) -> Entries:
    """Raises `InvalidInput`."""
    problems, warnings = Problems(cancel), list[Problem]()
    plan = read_options(request, problems, has_agents=any(player.HasField("agent") for player in request.players))
    if not 2 <= len(request.players) <= limits.PLAYERS:
        raise refusal(f"a tournament has 2 to {limits.PLAYERS} players, and this has {len(request.players)}", "players")
    test = read_test(request.test, problems) if request.HasField("test") else None
    if test and len(request.players) != 2:
        problems.fault("test", f"the test compares exactly two players, and this has {len(request.players)}")
    parties = _read_parties(request.parties, problems) if request.HasField("parties") or not request.scenarios else []
    laps = _read_laps(request, len(request.scenarios) + len(parties), problems)
    players, shelf = read_players(request.players, problems), shelve(request.bestiaries, shelf, Problems(cancel))
    scenarios = _read_scenarios(request.scenarios, shelf, problems, warnings)
    problems.raise_faults()
    for ruleset, seed, size in parties:
        cancel.check()
        scenarios.append(mirror_match(ruleset, seed, size))
        scenarios[-1].name = f"{spelling.enum_word(Ruleset.DESCRIPTOR, ruleset)} party {seed}"
        if request.parties.attacker:
            scenarios[-1].attacker = scenarios[-1].sides[0].name
    for number, player in enumerate(players):
        with noting(f"players[{number}]", problems):
            warnings += placed(f"players[{number}]", _try_out(player, scenarios, cancel))
    problems.raise_faults()
    return Entries(players, scenarios, len(request.scenarios), laps, test, plan, warnings[:WARNINGS])


def _read_parties(given: GeneratedParties, problems: Problems) -> list[tuple[int, int, int]]:
    """The ruleset, seed and size of each."""
    parties = GeneratedParties(count=20, size=4, seed=1)
    parties.MergeFrom(given)
    games = dict.fromkeys(ruleset or RULESET_WASTELAND for ruleset in parties.rules or [RULESET_WASTELAND])
    if unknown := games.keys() - rulesets.PRESETS.keys():
        raise refusal(f"this version does not know the value {min(unknown)}", "parties.rules")
    if not 1 <= parties.count <= limits.TOURNAMENT_SCENARIOS:
        raise refusal(f"this must be from 1 to the limit of {limits.TOURNAMENT_SCENARIOS}", "parties.count")
    if not 1 <= parties.size <= limits.PARTY_SIZE:
        problems.fault("parties.size", f"this must be from 1 to the limit of {limits.PARTY_SIZE}")
    return [(ruleset, parties.seed + n, parties.size) for ruleset in games for n in range(parties.count)]


def _read_laps(request: PlayTournamentRequest, scenarios: int, problems: Problems) -> int:
    agents = [a.HasField("agent") or b.HasField("agent") for a, b in itertools.combinations(request.players, 2)]
    if scenarios > limits.TOURNAMENT_SCENARIOS:
        cause = f"{scenarios:,} scenarios and parties are over the limit of {limits.TOURNAMENT_SCENARIOS}"
        raise refusal(cause, "scenarios")
    if scenarios * len(agents) > limits.MEETINGS:
        cause = (
            f"{len(agents)} matchups in each of {scenarios} scenarios are over the limit of {limits.MEETINGS:,} in all"
        )
        raise refusal(cause, "scenarios")
    pairs = request.pairs if request.HasField("pairs") else 20_000 if request.HasField("test") else 500
    laps = -(-pairs // scenarios)
    each = 2 * laps * scenarios
    if not pairs:
        problems.fault("pairs", "this must be at least 1")
    elif each * len(agents) > limits.FIGHTS:
        cause = f"this makes {each * len(agents):,} fights, over the limit of {limits.FIGHTS:,} in a call"
        problems.fault("pairs", cause)
    elif each * sum(agents) > limits.AGENT_FIGHTS:
        cause = f"this makes {each * sum(agents):,} fights for agents, over the limit of {limits.AGENT_FIGHTS:,}"
        problems.fault("pairs", cause)
    return laps


def _read_scenarios(
    sources: Iterable[TournamentScenario], shelf: Shelf, problems: Problems, warnings: list[Problem]
) -> list[Scenario]:
    scenarios, size = [], 0
    for number, source in enumerate(sources):
        with noting(f"scenarios[{number}]", problems):
            own = Problems(problems.cancel)
            encounter = prepare(ValidateRequest(**{f.name: value for f, value in source.ListFields()}), own)
            scenario = encounter.scenario
            if len(scenario.sides) != 2:
                cause = f"two players swap sides, so a tournament needs exactly two, and this has {len(scenario.sides)}"
                raise refusal(cause, "sides", own.line_of("sides"))
            scenario.name = scenario.name or f"scenario {number + 1}"
            scenarios.append(scenario)
            kept = (w for w in encounter.warnings if w.message != SLOW_FIGHTS)  # The players replace those tactics.
            warnings += placed(f"scenarios[{number}]", kept)
            size += scenario.ByteSize()
        if size > limits.TOURNAMENT_BYTES:
            raise refusal(f"together these are over the limit of {limits.TOURNAMENT_BYTES:,} bytes", "scenarios")
    return scenarios


def _try_out(player: Entrant, scenarios: list[Scenario], cancel: Cancel) -> list[Problem]:
    """Raises the faults of the first scenario that it cannot play. Returns the warnings that hold in all of them."""
    own, everywhere = Problems(cancel), None
    own.lines = player.lines

    def as_its_own(problem: Problem, where: str = "") -> Problem:
        inside = _IN_TACTICS.fullmatch(problem.field)
        field = ("agent.orders" if player.is_agent else "tactics") + inside[1] if inside else ""
        return Problem(field=field, line=own.line_of(field), message=_TIMES.sub("", problem.message) + where)

    for scenario in scenarios:
        try:
            encounter = hand_over(scenario, dict.fromkeys((0, 1), player.tactics), Problems(cancel))
        except InvalidInput as refused:
            faults = (as_its_own(fault, f" (in {quote(scenario.name)})") for fault in refused.problems)
            raise InvalidInput({(fault.field, fault.message): fault for fault in faults}.values()) from None
        found = [as_its_own(warning) for warning in encounter.warnings if _IN_TACTICS.fullmatch(warning.field)]
        everywhere = found if everywhere is None else [warning for warning in everywhere if warning in found]
    return everywhere or []
