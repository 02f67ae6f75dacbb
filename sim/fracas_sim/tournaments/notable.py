"""Chooses the fights that say most about why a player wins and loses."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fracas.v1.record_pb2 import NotableFight, Recording
from fracas_sim.replays.recordings.numbering import DRAW, FIRST_FORFEITER, FIRST_WINNER, Numbering
from fracas_sim.tournaments.margins import Margins

_Fights = NDArray[np.intp]


def find_notable_fights(
    recording: Recording, numbering: Numbering, margins: Margins, has_answers: NDArray[np.bool_]
) -> Iterator[NotableFight]:
    """`margins` are the agent's in a match, and otherwise the first side's. `has_answers` counts only for agents."""
    outcomes, players = np.frombuffer(recording.outcomes.encode(), np.uint8), recording.players
    is_agent = np.array([player.HasField("agent_orders") for player in players])
    has_player = np.array([player.HasField("source") for player in players])
    has_scenario = np.array([scenario.HasField("source") for scenario in recording.scenarios])
    scenarios, seated = _locate_all(numbering, len(outcomes))
    can_replay = has_scenario[scenarios] & has_player[seated].all(0) & (has_answers | ~is_agent[seated].any(0))
    for player in np.argsort(~is_agent, kind="stable").tolist():
        fights = np.flatnonzero(can_replay & (seated == player).any(0))
        is_second = seated[0, fights] != player
        sides, own_margins = recording.agent_side + is_second, np.where(is_second, 0 - margins[fights], margins[fights])
        chosen: dict[int, NotableFight.Kind.ValueType] = {}
        for kind, index in _choose(outcomes[fights], sides, own_margins):
            chosen.setdefault(index, kind)
        for index, kind in chosen.items():
            fight, side = int(fights[index]), int(sides[index])
            yield NotableFight(
                kind=kind,
                fight=fight,
                player=player,
                side=side,
                opponent=int(seated[1 - side, fight]) if numbering.matchups else None,
                scenario=int(scenarios[fight]),
                margin=own_margins[index],
            )


def _locate_all(numbering: Numbering, count: int) -> tuple[_Fights, _Fights]:
    """Each fight's scenario, and its players as `[side, fight]`. Both repeat in every cycle. A match has one row."""
    cycle = [numbering.locate(fight) for fight in range(numbering.fights_per_cycle)]
    scenarios = np.array([scenario for scenario, _players, _dice in cycle])
    seated = np.array([players or (0,) for _scenario, players, _dice in cycle]).T
    places = np.arange(count) % len(cycle)
    return scenarios[places], seated[:, places]


def _choose(
    outcomes: NDArray[np.uint8], sides: _Fights, margins: Margins
) -> Iterator[tuple[NotableFight.Kind.ValueType, int]]:
    """Each kind that there is, with an index into these arrays."""
    is_win = outcomes == FIRST_WINNER + sides
    losses = np.flatnonzero((outcomes >= FIRST_WINNER) & (outcomes < FIRST_FORFEITER) & ~is_win)
    for kind, among, quantile in (
        (NotableFight.KIND_TYPICAL_LOSS, losses, 0.5),
        (NotableFight.KIND_WORST_LOSS, losses, 0),
        (NotableFight.KIND_NARROWEST_LOSS, losses, 1),
        (NotableFight.KIND_FIRST_FORFEIT, np.flatnonzero(outcomes == FIRST_FORFEITER + sides), 0),
        (NotableFight.KIND_TYPICAL_DRAW, np.flatnonzero(outcomes == DRAW), 0.5),
        (NotableFight.KIND_BEST_WIN, np.flatnonzero(is_win), 1),
    ):
        if len(among):
            values = margins[among]
            wanted = np.sort(values)[int(quantile * (len(values) - 1))]
            yield kind, int(among[np.argmax(values == wanted)])
