"""Measures the tournament's statistics on pairs whose truth is known, and how fast agents are served."""

import itertools
import math
import time
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import fracas_sim
from fracas.v1.agent_pb2 import Action, Briefing, Observation
from fracas.v1.tournament_pb2 import SequentialResult, SequentialTest
from fracas_client import Client
from fracas_sim.scenario.parties import mirror_match
from fracas_sim.studies.contests import ratings, sequential
from tools.local_server import local_server

# How often a pair is settled by its dice, so that each player wins once, and how often a fight is drawn.
SHAPES = {"independent": (0.0, 0.0), "lucky": (0.7, 0.0), "drawish": (0.3, 0.3)}


def chances(elo: float, shape: str) -> NDArray[np.float64]:
    """Of each number of points in a pair, for a player with this lead. The tied and the drawn give way to a big one."""
    share = 1 / (1 + 10 ** (-elo / 400))
    room = 1 - abs(2 * share - 1)
    tied, drawn = (room * part for part in SHAPES[shape])
    untied = (share - tied / 2) / (1 - tied)
    fight = [1 - untied - drawn / 2, drawn, untied - drawn / 2]
    pair: NDArray[np.float64] = (1 - tied) * np.convolve(fight, fight) + tied * np.eye(5)[2]
    assert math.isclose(pair @ np.linspace(0, 1, 5), share)
    return pair


def verdicts(test: SequentialTest, elo: float, shape: str, repeats: int, most: int = 20_000) -> Counter[int]:
    dice, pair, found = np.random.default_rng(1), chances(elo, shape), Counter[int]()
    waves = np.diff([0, *sequential.looks(1, most)])
    for _ in range(repeats):
        so_far = dice.multinomial(waves, pair).cumsum(0).tolist()
        answers = (sequential.judge(test, pairs).verdict for pairs in so_far)
        unsure = SequentialResult.VERDICT_CANNOT_TELL
        found[next((answer for answer in answers if answer != unsure), unsure)] += 1
    return found


def coverage(elos: Sequence[float], shape: str, pairs: int, repeats: int) -> tuple[float, float]:
    """How often 95% intervals hold the truth: those of Elo, and those of scores. The first of `elos` is 0."""
    dice, held, scored = np.random.default_rng(1), list[bool](), list[bool]()
    truths = {(a, b): chances(elos[a] - elos[b], shape) for a, b in itertools.combinations(range(len(elos)), 2)}
    for _ in range(repeats):
        played = {players: dice.multinomial(pairs, pair).tolist() for players, pair in truths.items()}
        found = ratings.ratings(len(elos), played, 0.95)
        held += [interval.low <= elo <= interval.high for interval, elo in zip(found[1:], elos[1:], strict=True)]
        for players, pair in truths.items():
            score = ratings.score(played[players], 0.95)
            scored.append(score.low <= float(pair @ np.linspace(0, 1, 5)) <= score.high)
    return float(np.mean(held)), float(np.mean(scored))


def _first_attack(seen: Observation, _briefing: Briefing) -> Action:
    kinds = Action.KIND_ATTACK, Action.KIND_APPROACH
    hostile = (a for a in seen.actions if a.kind in kinds and seen.combatants[a.target].side != seen.side)
    return next(hostile, seen.actions[0])


def measure_statistics() -> None:
    for (elo1, error), shape in itertools.product([(20, 0.05), (100, 0.05), (20, 0.01)], SHAPES):
        test, repeats = SequentialTest(elo0=0, elo1=elo1, alpha=error, beta=error), 2_000
        alpha = verdicts(test, 0, shape, repeats)[SequentialResult.VERDICT_STRONGER] / repeats
        beta = verdicts(test, elo1, shape, repeats)[SequentialResult.VERDICT_NOT_STRONGER] / repeats
        print(f"SPRT of 0 against {elo1} at {error:.0%}, {shape}: wrongly yes {alpha:.2%}, wrongly no {beta:.2%}")
    for elos, pairs, shape in itertools.product([(0, 30), (0, 400), (0, -300, 150, 200)], (20, 500), SHAPES):
        elo, score = coverage(elos, shape, pairs, 2_000)
        print(f"coverage of {elos}, {pairs} pairs, {shape}: Elo {elo:.1%}, score {score:.1%}")


def measure_agents() -> None:
    with local_server() as server, Client(server.address) as client:
        ways = [("socket", client.play_match, 128), ("socket", client.play_match, 1)]
        for where, play, at_once in *ways, ("process", fracas_sim.play_match, 128):
            began = time.perf_counter()
            match = play(_first_attack, mirror_match(1, 1), fights=10 * at_once + 100, fights_at_once=at_once)
            print(
                f"{where}, {at_once} at once: {match.decisions / (time.perf_counter() - began):,.0f} decisions a second"
            )


if __name__ == "__main__":
    measure_statistics()
    measure_agents()
