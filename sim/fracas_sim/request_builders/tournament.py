"""Builds the messages of a tournament or a match, and answers for the caller's agents."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypedDict

from fracas.v1 import tournament_pb2 as pb
from fracas.v1.agent_pb2 import (
    Action,
    Answer,
    Answers,
    Briefing,
    Ending,
    MatchRequest,
    Observation,
    PlayResponse,
    PlayStart,
)
from fracas.v1.record_pb2 import AnswerPage
from fracas.v1.scenario_pb2 import Problem, Scenario, Square
from fracas.v1.simulator_pb2 import GeneratePartiesRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import InvalidInput, Problems, invalid_input, quote
from fracas_sim.formats.reader import read_message
from fracas_sim.request_builders import estimate
from fracas_sim.request_builders.estimate import Bestiaries, Source, validate_integer, validate_options, with_source
from fracas_sim.scenario.resolve import defaults

AgentFunction = Callable[[Observation, Briefing], Action | Answer | Square | Literal["tactical"] | int | None]
"""An agent. It returns an action or its id, a square to move toward, "tactical" to do as that style would, or an
`Answer` to give orders too."""

PlayerSource = Tactics | str | os.PathLike[str] | AgentFunction
"""A player: tactics as the message, as text such as a style's name, or as the path of a file; or an agent."""

Players = Iterable[PlayerSource] | Mapping[str, PlayerSource]
"""The players, with or without their names."""

_MAX_SECONDS, _MAX_INT32 = 1e6, 2**31 - 1  # Values are clamped to these, which fit a message and stay invalid.


class _Options(TypedDict, total=False):
    seed: int | None
    confidence: float | None
    effort: int | None
    engine_version: int | None
    bestiaries: Bestiaries
    orders: Tactics | None
    fights_at_once: int | None
    answer_time: float | None
    events: bool | None
    on_ending: Callable[[Ending], object] | None  # Called with each ending of a fight that an agent has observed.


class TournamentOptions(_Options, total=False):
    """The fields of `PlayTournamentRequest` and `PlayStart`. Every agent starts with the `orders`."""

    scenarios: Iterable[Source] | Source | None
    parties: pb.GeneratedParties | int | None  # A number is their count.
    pairs: int | None
    test: pb.SequentialTest | None
    threads: int | None


class MatchOptions(_Options, total=False):
    """The fields of `MatchRequest` and `PlayStart`. The agent starts with the `orders`."""

    side: str | int | None  # Its name, or its number from 0.
    fights: int | None


class Agents:
    """The caller's functions, by player index, and the message that starts their tournament or match."""

    def __init__(self, start: PlayStart, functions: dict[int, AgentFunction], options: _Options) -> None:
        self.start, self.functions, self._briefings = start, functions, dict[int, Briefing]()
        self._on_ending, self._pages = options.get("on_ending"), list[AnswerPage]()

    def answer(self, response: PlayResponse) -> Answers | None:
        """None if the response asks nothing."""
        for briefing in response.briefings:
            self._briefings[briefing.index] = Briefing()
            self._briefings[briefing.index].CopyFrom(briefing)  # Or it would keep its whole response in memory.
        if self._on_ending:
            for ending in response.endings:
                self._on_ending(ending)
        self._pages += response.answer_pages
        answers = Answers(batch=response.batch)
        add = answers.answers.add
        for observation in response.observations[:]:
            fight, agent = observation.fight, self.functions[observation.player]
            choice = agent(observation, self._briefings[observation.briefing])
            if isinstance(choice, Action):
                if choice.id == -1 and choice.HasField("toward"):  # A move that is not on the menu, as in advice.
                    add(fight=fight, to=choice.toward)
                else:
                    add(fight=fight, action=choice.id)
            elif isinstance(choice, Answer):
                answers.answers.append(choice)
                answers.answers[-1].fight = fight
            elif isinstance(choice, numbers.Integral):
                add(fight=fight, action=max(-_MAX_INT32, min(int(choice), _MAX_INT32)))
            elif isinstance(choice, Square):
                add(fight=fight, to=choice)
            elif isinstance(choice, str) and choice == "tactical":
                add(fight=fight, as_tactical=True)
            elif choice is not None:
                given = quote(choice) if isinstance(choice, str) else type(choice).__name__
                raise TypeError(f'an agent returns an Action, its id, a Square, "tactical" or an Answer, not {given}')
        return answers if response.observations else None

    def complete(self, last: PlayResponse) -> PlayResponse:
        """The last response, with the pages of answers that came before it."""
        if self._pages:
            (last.match if last.HasField("match") else last.tournament).recording.answer_pages.extend(self._pages)
        return last


def match_agents(agent: AgentFunction, scenario: Source, options: MatchOptions) -> Agents:
    if not callable(agent):
        raise TypeError(f"an agent is a function of an observation and a briefing, not {type(agent).__name__}")
    start, given = _build_start(options, MatchOptions)
    side = given.pop("side", None)
    start.match.CopyFrom(with_source(MatchRequest(agent=pb.Agent(orders=given.pop("orders", None)), **given), scenario))
    if side is not None:
        start.match.side = side if isinstance(side, str) else _side_name(side, start.match)
    return Agents(start, {0: agent}, options)


def tournament_agents(players: Players, options: TournamentOptions) -> Agents:
    if isinstance(players, str):
        raise TypeError("players is a list or a dict of players, not one str")
    start, given = _build_start(options, TournamentOptions)
    scenarios, agent = given.pop("scenarios", ()), pb.Agent(orders=given.pop("orders", None))
    if not isinstance(parties := given.get("parties"), pb.GeneratedParties | dict | None):
        count = _require_int(parties, "parties is a GeneratedParties or their count")
        given["parties"] = pb.GeneratedParties(count=validate_integer("parties.count", count))
    request, functions = pb.PlayTournamentRequest(**given), dict[int, AgentFunction]()
    named = players.items() if isinstance(players, Mapping) else [(_name_of(player), player) for player in players]
    for number, (name, player) in enumerate(named):
        if callable(player):
            functions[number] = player
            request.players.append(pb.Player(name=name, agent=agent))
        elif isinstance(player, Tactics):
            request.players.append(pb.Player(name=name, tactics=player))
        else:
            text = _read_field(f"players[{number}]", estimate.read_text, player, "a player is a function or a Tactics")
            request.players.append(pb.Player(name=name, tactics_text=text))
    for number, source in enumerate([scenarios] if isinstance(scenarios, Scenario | str | os.PathLike) else scenarios):
        request.scenarios.append(_read_field(f"scenarios[{number}]", with_source, pb.TournamentScenario(), source))
    start.tournament.CopyFrom(request)
    return Agents(start, functions, options)


def _build_start(options: Mapping[str, Any], known: type) -> tuple[PlayStart, dict[str, Any]]:
    """The `PlayStart` message, and the options that are not its own."""
    given = validate_options(options, known)
    start = PlayStart(fights_at_once=given.pop("fights_at_once", None), events=given.pop("events", None))
    if (on_ending := given.pop("on_ending", None)) is not None and not callable(on_ending):
        raise TypeError(f"on_ending is a function of an Ending, not {type(on_ending).__name__}")
    if (seconds := given.pop("answer_time", None)) is not None:
        start.answer_time.FromNanoseconds(0 if math.isnan(seconds) else int(1e9 * max(0, min(seconds, _MAX_SECONDS))))
    return start, given


def _require_int(value: object, expected: str) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{expected}, not {type(value).__name__}")
    return int(value)


def _side_name(side: object, match: MatchRequest) -> str:
    """A request knows a side only by its name."""
    number, scenario, problems = _require_int(side, "side is a side's name or number"), match.scenario, Problems()
    if match.HasField("scenario_text"):
        scenario = read_message(match.scenario_text, Scenario, "", problems)
    if not 0 <= number < len(scenario.sides):
        problems.raise_errors()
        raise invalid_input(f"there is no side {number}: they count from 0, and this has {len(scenario.sides)}", "side")
    return defaults.side_name(scenario.sides[number], number)


def _name_of(player: PlayerSource) -> str | None:
    if isinstance(player, os.PathLike):
        return Path(player).stem.encode(errors="replace").decode()
    name = getattr(player, "__name__", "")
    return name if name.isidentifier() else None


def _read_field(path: str, read: Callable[..., Any], *arguments: object) -> Any:
    """Call `read`, and attribute any problem to the field at `path`."""
    try:
        return read(*arguments)
    except InvalidInput as error:
        raise InvalidInput(Problem(field=path, line=p.line, message=p.message) for p in error.problems) from None


def parties_request(parties: pb.GeneratedParties | int | None) -> GeneratePartiesRequest:
    if not isinstance(parties, pb.GeneratedParties | None):
        count = _require_int(parties, "parties is a GeneratedParties or their count")
        parties = pb.GeneratedParties(count=validate_integer("parties.count", count))
    return GeneratePartiesRequest(parties=parties)
