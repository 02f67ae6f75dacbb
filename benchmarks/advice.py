"""Measures advice: its time on a server, its choices, how its intervals cover, an agent that follows it, reviews."""

import json
import math
import random
import runpy
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import fracas_sim
from fracas.v1 import agent_pb2
from fracas.v1.advice_pb2 import AdvisedOption
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tournament_pb2 import SequentialResult, SequentialTest
from fracas_client import Client
from tools.exact.first_turn import Action, Attack, FirstTurnSearch, Move
from tools.exact.parsing.reader import read_case
from tools.local_server import local_server

EXAMPLES = Path(__file__).parents[1] / "examples"
CLEAR_LEAD = 0.02  # Of the best first attack over the next, for a position to have one right answer.


def small_position(seed: int) -> str:
    """A hero with a gun and a blade acts first, between two foes with guns. The fight lasts three rounds."""
    draw = random.Random(seed)
    rules = ("flare_fall", "dallaire", "punkapocalyptic", "flare_fall", "serenity")[seed % 5]
    has_ap = rules == "flare_fall"

    def fighter(name: str, x: int, *weapons: dict[str, Any], health: int) -> dict[str, Any]:
        figures = {"health": draw.randint(1, 2), "threshold": draw.randint(3, 7)} if has_ap else {"health": health}
        listed = [weapon | ({"ap": draw.choice([4, 5, 6])} if has_ap else {}) for weapon in weapons]
        return {"name": name, "at": [x, 0], "weapons": listed, **figures}

    def gun(name: str, faces: list[int]) -> dict[str, Any]:
        top = draw.choice(faces)
        return {"name": name, "damage": top // 2 if rules == "serenity" else f"1d{top}", "range": 100}

    blade = {"name": "blade", "damage": draw.choice(["6"] if rules == "serenity" else ["1d8", "1d4+3", "6"])}
    hero = fighter("Hero", 0, gun("pistol", [4, 6]), blade, health=draw.randint(4, 7))
    foes = [
        fighter(name, side * draw.randint(2, 7), gun("gun", [2, 4, 8]), health=draw.randint(2, 6))
        for name, side in (("Archer", 1), ("Brute", -1))
    ]
    switches = {"exploding_dice": False} if has_ap else {"free_attacks": False} if rules == "punkapocalyptic" else {}
    sides = [{"name": name, "tactics": "simple", "members": own} for name, own in (("Crew", [hero]), ("Foes", foes))]
    return json.dumps({"rules": rules, "house_rules": switches, "first": "Crew", "round_limit": 3, "sides": sides})


def exact_actions(option: AdvisedOption) -> list[Action] | None:
    """None if it has an action that the exhaustive search does not know. Fists are the third weapon there."""
    kinds, actions = agent_pb2.Action, list[Action]()
    for action in option.actions:
        if action.kind == kinds.KIND_ATTACK:
            actions.append(Attack(action.target, action.weapon % 3))
        elif action.kind in (kinds.KIND_MOVE, kinds.KIND_END_TURN):
            actions.append(Move((action.toward.x, action.toward.y)) if action.kind == kinds.KIND_MOVE else None)
        else:
            return None
    return actions


def lead_and_regret(text: str) -> tuple[float, float]:
    """How far the best opening is ahead of the next that is worse, and how far the advised one is behind the best."""
    search = FirstTurnSearch(read_case(text))
    best = max(values := search.openings().values())
    second = max((value for value in values if value < best - 1e-9), default=best)
    actions = exact_actions(fracas_sim.advise(text).options[0])
    return best - second, best - search.value_of_opening(actions) if actions else math.nan


def coverage(text: str, seeds: range, fights: int) -> Iterator[tuple[bool, bool]]:
    """For each listed option whose exact chance is known: whether the intervals of its chance and its gap hold that."""
    search = FirstTurnSearch(read_case(text))
    for seed in seeds:
        options = fracas_sim.advise(text, fights=fights, seed=seed, threads=1).options
        exact = [
            search.value_of_list(actions) if (actions := exact_actions(option)) else math.nan for option in options
        ]
        for option, chance in zip(options, exact, strict=True):
            if not math.isnan(gap := exact[0] - chance):
                yield (
                    option.win.low - 1e-9 <= chance <= option.win.high + 1e-9,
                    option.gap.low <= gap <= option.gap.high,
                )


def measure_choices(positions: int = 100) -> None:
    found = [lead_and_regret(small_position(seed)) for seed in range(positions)]
    clear = [regret for lead, regret in found if lead >= CLEAR_LEAD]
    known = [regret for _lead, regret in found if not math.isnan(regret)]
    print(
        f"best opening in {sum(r < 0.005 for r in clear)} of the {len(clear)} of {positions} positions with a clear one"
    )
    print(f"it gives up {statistics.mean(known):.2%} on average, and {max(known):.1%} at most, in {len(known)}")


def measure_coverage() -> None:
    covered = [each for seed in range(20) for each in coverage(small_position(seed), range(50), 500)]
    chances, gaps = (sum(column) / len(covered) for column in zip(*covered, strict=True))
    print(f"of {len(covered):,} intervals at 95%, {chances:.1%} hold the exact chance, and {gaps:.1%} the exact gap")


def measure_time() -> None:
    """Each request has a name of its own, so that nothing is cached."""
    text, seconds = (EXAMPLES / "ambush.yaml").read_text(), []
    with local_server("--threads", "2") as server, Client(server.address) as client:
        for number in range(12):
            began = time.perf_counter()
            client.advise(text.replace("name: Ambush", f"name: {number} Ambush"))
            seconds.append(time.perf_counter() - began)
    print(
        f"a default request on the ambush: {statistics.median(seconds[1:]):.2f} s, and {max(seconds[1:]):.2f} s at most"
    )


def measure_agent() -> None:
    began, agent = time.perf_counter(), runpy.run_path(str(EXAMPLES / "agents/advised.py"))["advised"]
    result = fracas_sim.play_tournament(["tactical", agent], test=SequentialTest(elo0=0, elo1=50), seed=1)
    verdict, elo = SequentialResult.Verdict.Name(result.test.verdict), result.players[1].elo
    print(f"{verdict} after {result.pairs} pairs: {elo.value:+.0f} Elo ({elo.low:+.0f} to {elo.high:+.0f})")
    print(f"that took {time.perf_counter() - began:.0f} s")


def plant_blunder(scenario: Scenario, seed: int) -> tuple[float, bool]:
    """An agent plays as `tactical`, but wastes its first turn in round 2 that has an attack.

    Returns what that cost by a precise advice, and whether the review lists it.
    """
    planted = list[tuple[int, Scenario]]()

    def agent(obs: agent_pb2.Observation, briefing: agent_pb2.Briefing) -> agent_pb2.Action | Literal["tactical"]:
        if planted or obs.round < 2 or all(action.kind != agent_pb2.Action.KIND_ATTACK for action in obs.actions):
            return "tactical"
        planted.append((obs.actor, fracas_sim.export_observation(obs, briefing).scenario))
        return obs.actions[0]

    match = fracas_sim.play_match(agent, scenario, fights=1, seed=seed, effort=0)
    if not planted:
        return 0.0, False
    ((actor, position),) = planted
    options = fracas_sim.advise(position, precision=0.01, effort=0).options
    cost = next(option.gap.value for option in options if option.actions[0].kind == agent_pb2.Action.KIND_END_TURN)
    wanted = position.progress.round, actor, "End the turn"
    mistakes = fracas_sim.review(match, max_mistakes=10).mistakes  # Some of `tactical`'s own cost more.
    return cost, any((mistake.round, mistake.actor.index, mistake.description[:12]) == wanted for mistake in mistakes)


def measure_reviews(fights: int = 40) -> None:
    scenarios = fracas_sim.generate_parties(fights).scenarios
    results = [plant_blunder(scenario, seed) for seed, scenario in enumerate(scenarios)]
    for least in 0.05, 0.1:
        found = [is_listed for cost, is_listed in results if cost >= least]
        print(f"the review lists {sum(found)} of the {len(found)} planted blunders that cost {least:.0%} or more")


if __name__ == "__main__":
    PARTS = {"time": measure_time, "choices": measure_choices, "coverage": measure_coverage}
    PARTS |= {"agent": measure_agent, "reviews": measure_reviews}
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
