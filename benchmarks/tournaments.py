"""Measures the tournament statistics on simulated pairs of known strength, and how fast agents are served.

python -m benchmarks.tournaments [statistics] [agents]
"""

import itertools
import math
import sys
import time
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import fracas_sim
from fracas.v1.agent_pb2 import Action, Briefing, Observation
from fracas.v1.tournament_pb2 import SequentialResult, SequentialTest
from fracas_client import Client
from fracas_sim.scenario.random_parties import mirror_match
from fracas_sim.tournaments import elo, sprt
from tools.local_server import local_server

# How often a pair is settled by its dice, so that each player wins once, and how often a fight is drawn.
SHAPES = {"independent": (0.0, 0.0), "lucky": (0.7, 0.0), "drawish": (0.3, 0.3)}
MAX_PAIRS = 20_000


def pair_probabilities(lead: float, shape: str) -> NDArray[np.float64]:
    """The probability of each score in a pair, for a player with this Elo lead. Ties and draws shrink as it grows."""
    share = 1 / (1 + 10 ** (-lead / 400))
    closeness = 1 - abs(2 * share - 1)
    tied, drawn = (closeness * part for part in SHAPES[shape])
    untied = (share - tied / 2) / (1 - tied)
    fight = [1 - untied - drawn / 2, drawn, untied - drawn / 2]
    pair: NDArray[np.float64] = (1 - tied) * np.convolve(fight, fight) + tied * np.eye(5)[2]
    assert math.isclose(pair @ np.linspace(0, 1, 5), share)
    return pair


def count_verdicts(test: SequentialTest, lead: float, shape: str, repeats: int) -> Counter[int]:
    rng, pair, found = np.random.default_rng(1), pair_probabilities(lead, shape), Counter[int]()
    batch_sizes = np.diff([0, *sprt.look_schedule(1, MAX_PAIRS)])
    for _ in range(repeats):
        so_far = rng.multinomial(batch_sizes, pair).cumsum(0).tolist()
        answers = (sprt.evaluate(test, pairs).verdict for pairs in so_far)
        unsure = SequentialResult.VERDICT_CANNOT_TELL
        found[next((answer for answer in answers if answer != unsure), unsure)] += 1
    return found


def interval_coverage(elos: Sequence[float], shape: str, pairs: int, repeats: int) -> tuple[float, float]:
    """How often the 95% intervals of Elo, and of scores, contain the true value. The first of `elos` is 0."""
    rng, covers_elo, covers_score = np.random.default_rng(1), list[bool](), list[bool]()
    pairings = itertools.combinations(range(len(elos)), 2)
    truths = {(a, b): pair_probabilities(elos[a] - elos[b], shape) for a, b in pairings}
    for _ in range(repeats):
        played = {players: rng.multinomial(pairs, pair).tolist() for players, pair in truths.items()}
        found = elo.fit_ratings(len(elos), played, 0.95)
        covers_elo += [rating.low <= truth <= rating.high for rating, truth in zip(found[1:], elos[1:], strict=True)]
        for players, pair in truths.items():
            score = elo.score_interval(played[players], 0.95)
            covers_score.append(score.low <= float(pair @ np.linspace(0, 1, 5)) <= score.high)
    return float(np.mean(covers_elo)), float(np.mean(covers_score))


def _first_attack(observation: Observation, _briefing: Briefing) -> Action:
    attacks = (action for action in observation.actions if action.kind in (Action.KIND_ATTACK, Action.KIND_APPROACH))
    hostile = (action for action in attacks if observation.combatants[action.target].side != observation.side)
    return next(hostile, observation.actions[0])


def measure_statistics() -> None:
    for (elo1, error), shape in itertools.product([(20, 0.05), (100, 0.05), (20, 0.01)], SHAPES):
        test, repeats = SequentialTest(elo0=0, elo1=elo1, alpha=error, beta=error), 2_000
        alpha = count_verdicts(test, 0, shape, repeats)[SequentialResult.VERDICT_STRONGER] / repeats
        beta = count_verdicts(test, elo1, shape, repeats)[SequentialResult.VERDICT_NOT_STRONGER] / repeats
        print(f"SPRT of 0 against {elo1} at {error:.0%}, {shape}: wrongly yes {alpha:.2%}, wrongly no {beta:.2%}")
    for elos, pairs, shape in itertools.product([(0, 30), (0, 400), (0, -300, 150, 200)], (20, 500), SHAPES):
        rating, score = interval_coverage(elos, shape, pairs, 2_000)
        print(f"coverage of {elos}, {pairs} pairs, {shape}: Elo {rating:.1%}, score {score:.1%}")


def measure_agents() -> None:
    with local_server() as server, Client(server.address) as client:
        over_socket = ("socket", client.play_match, 128), ("socket", client.play_match, 1)
        ways = *over_socket, ("process", fracas_sim.play_match, 128)
        for events, (where, play, at_once) in itertools.product((False, True), ways):
            began, fights = time.perf_counter(), 10 * at_once + 100
            match = play(_first_attack, mirror_match(1, 1), fights=fights, fights_at_once=at_once, events=events)
            rate = match.decisions / (time.perf_counter() - began)
            print(f"{where}, {at_once} at once{', with events' * events}: {rate:,.0f} decisions a second")


if __name__ == "__main__":
    parts = {"statistics": measure_statistics, "agents": measure_agents}
    for name in sys.argv[1:] or parts:
        parts[name]()
