"""From Python's players and keyword arguments to a contest's messages, for the library and the client alike."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypedDict

from fracas.v1.agent_pb2 import Action, Answer, Answers, Briefing, MatchRequest, Observation, PlayResponse, PlayStart
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import (
    Agent,
    GeneratedParties,
    Player,
    PlayTournamentRequest,
    SequentialTest,
    TournamentScenario,
)
from fracas_sim._requests import Bestiaries, Source, read_bestiaries, text_of, whole, with_source
from fracas_sim.scenario import defaults
from fracas_sim.scenario.problems import InvalidInput, Problems, refusal
from fracas_sim.scenario.reader import read_message

Chooser = Callable[[Observation, Briefing], Action | Answer | int | None]
"""An agent. It returns one of the observation's actions or its id, or an `Answer` to give orders too."""

Contender = Tactics | str | os.PathLike[str] | Chooser
"""A player: tactics as the message, as text such as a style's name, or as the path of a file; or an agent."""

Players = Iterable[Contender] | Mapping[str, Contender]
"""The players, with or without their names."""

_WHOLE = ("pairs", "fights", "seed", "threads", "engine_version", "fights_at_once")
_LONGEST_SECONDS, _INT32 = 1e6, 2**31 - 1  # What a message can hold, and still refused.


class _Options(TypedDict, total=False):
    seed: int | None
    confidence: float | None
    engine_version: int | None
    bestiaries: Bestiaries
    orders: Tactics | None
    fights_at_once: int | None
    answer_time: float | None


class TournamentOptions(_Options, total=False):
    """The fields of `PlayTournamentRequest` and `PlayStart`. Every agent starts with the `orders`."""

    scenarios: Iterable[Source] | Source | None
    parties: GeneratedParties | int | None  # A number is their count.
    pairs: int | None
    test: SequentialTest | None
    threads: int | None


class MatchOptions(_Options, total=False):
    """The fields of `MatchRequest` and `PlayStart`. The agent starts with the `orders`."""

    side: str | int | None  # Its name, or its number from 0.
    fights: int | None


class Agents:
    """The caller's functions, by their places among the players, and the message that starts their contest."""

    def __init__(self, start: PlayStart, choosers: dict[int, Chooser]) -> None:
        self.start, self.choosers, self._briefings = start, choosers, dict[int, Briefing]()

    def answer(self, response: PlayResponse) -> Answers | None:
        """None if the response asks nothing."""
        for briefing in response.briefings:
            self._briefings[briefing.index] = Briefing()
            self._briefings[briefing.index].CopyFrom(briefing)  # Or it would keep its whole response in memory.
        answers = Answers(batch=response.batch)
        for seen in response.observations:
            fight, choice = seen.fight, self.choosers[seen.player](seen, self._briefings[seen.briefing])
            if isinstance(choice, Action):
                answers.answers.add(fight=fight, action=choice.id)
            elif isinstance(choice, Answer):
                answers.answers.append(choice)
                answers.answers[-1].fight = fight
            elif isinstance(choice, numbers.Integral):
                answers.answers.add(fight=fight, action=max(-_INT32, min(int(choice), _INT32)))
            elif choice is not None:
                raise TypeError(f"an agent returns an Action, its id or an Answer, not {type(choice).__name__}")
        return answers if response.observations else None


def enter_match(agent: Chooser, scenario: Source, options: MatchOptions) -> Agents:
    if not callable(agent):
        raise TypeError(f"an agent is a function of an observation and a briefing, not {type(agent).__name__}")
    start, given = _start(options, MatchOptions)
    side = given.pop("side", None)
    start.match.CopyFrom(with_source(MatchRequest(agent=Agent(orders=given.pop("orders", None)), **given), scenario))
    if side is not None:
        start.match.side = side if isinstance(side, str) else _side_name(side, start.match)
    return Agents(start, {0: agent})


def enter_tournament(players: Players, options: TournamentOptions) -> Agents:
    if isinstance(players, str):
        raise TypeError("players is a list or a dict of players, not one str")
    start, given = _start(options, TournamentOptions)
    scenarios, agent = given.pop("scenarios", ()), Agent(orders=given.pop("orders", None))
    if not isinstance(parties := given.get("parties"), GeneratedParties | dict | None):
        count = _number(parties, "parties is a GeneratedParties or their count")
        given["parties"] = GeneratedParties(count=whole("parties.count", count))
    request, choosers = PlayTournamentRequest(**given), dict[int, Chooser]()
    named = players.items() if isinstance(players, Mapping) else [(_name_of(player), player) for player in players]
    for number, (name, player) in enumerate(named):
        if callable(player):
            choosers[number] = player
            request.players.append(Player(name=name, agent=agent))
        elif isinstance(player, Tactics):
            request.players.append(Player(name=name, tactics=player))
        else:
            text = _read(f"players[{number}]", text_of, player, "a player is a function or a Tactics")
            request.players.append(Player(name=name, tactics_text=text))
    for number, source in enumerate([scenarios] if isinstance(scenarios, Scenario | str | os.PathLike) else scenarios):
        request.scenarios.append(_read(f"scenarios[{number}]", with_source, TournamentScenario(), source))
    start.tournament.CopyFrom(request)
    return Agents(start, choosers)


def _start(options: Mapping[str, Any], known: type) -> tuple[PlayStart, dict[str, Any]]:
    """The stream's own options, and the rest."""
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given: dict[str, Any] = {
        name: whole(name, v) if name in _WHOLE else v for name, v in options.items() if v is not None
    }
    start = PlayStart(fights_at_once=given.pop("fights_at_once", None))
    if (seconds := given.pop("answer_time", None)) is not None:
        start.answer_time.FromNanoseconds(
            0 if math.isnan(seconds) else int(1e9 * max(0, min(seconds, _LONGEST_SECONDS)))
        )
    return start, given | {"bestiaries": read_bestiaries(given.get("bestiaries"))}


def _number(value: object, expected: str) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{expected}, not {type(value).__name__}")
    return int(value)


def _side_name(side: object, match: MatchRequest) -> str:
    """A request knows a side only by its name."""
    number, scenario, problems = _number(side, "side is a side's name or number"), match.scenario, Problems()
    if match.HasField("scenario_text"):
        scenario = read_message(match.scenario_text, Scenario, "", problems)
    if not 0 <= number < len(scenario.sides):
        problems.raise_faults()
        raise refusal(f"there is no side {number}: they count from 0, and this has {len(scenario.sides)}", "side")
    return defaults.side_name(scenario.sides[number], number)


def _name_of(player: Contender) -> str | None:
    if isinstance(player, os.PathLike):
        return Path(player).stem.encode(errors="replace").decode()
    name = getattr(player, "__name__", "")
    return name if name.isidentifier() else None


def _read(path: str, read: Callable[..., Any], *arguments: object) -> Any:
    """Name the part whose file cannot be read."""
    try:
        return read(*arguments)
    except InvalidInput as refused:
        raise InvalidInput(Problem(field=path, line=p.line, message=p.message) for p in refused.problems) from None
