"""The limits of estimates, replays, odds, gear and tournaments."""

from limit_cases import Case, estimate, match, member, named, scenario, text, tournament
from scenario_limits import scenario_of

from fracas.v1.simulator_pb2 import (
    AdviseRequest,
    AppraiseGearRequest,
    BatchEstimateRequest,
    CalculateOddsRequest,
    ReplayRequest,
    ReviewFightRequest,
)
from fracas_sim import limits


def _batch(*requests):
    return BatchEstimateRequest(requests=requests)


def _odds(**question):
    return CalculateOddsRequest(question_text=text(question))


def hard_task(successes):
    """Only three sixes succeed, so the tries spread over some 3,000 times the root of the successes."""
    return _odds(rules="dallaire", check={"difficulty": 99}, successes=successes)


def _two_attacks(dice):
    return _odds(weapon=f"{dice}d1000", attacks=2, target={"health": limits.FIGURE, "threshold": limits.FIGURE})


def _gear(items):
    """Each item lists 255 crafters of 200 characters, and comes to 51,984 bytes."""
    shares = [(items + n) // 255 for n in range(255)]
    party = [{"name": f"{n:x>200}", "weapons": named(share, damage=1, recipe={})} for n, share in enumerate(shares)]
    return AppraiseGearRequest(scenario_text=text(scenario(*party)))


def _tournament_of(size):
    request = tournament(scenarios=0)
    for number in range(8):
        request.scenarios.add(scenario=scenario_of((size + number) // 8 - 3)).scenario.name = str(number)
    return request


def _parties(**parties):
    return tournament(scenarios=0, parties=parties)


CASES = [
    Case("FIGHTS", lambda n: estimate(fights=n), is_long=True),
    Case(
        "FIGHTS",
        lambda n: _batch(estimate(fights=n - 1, effort=0), estimate(fights=1, effort=0)),
        "batch",
        is_long=True,
    ),
    Case("FIGHTS", lambda n: tournament(pairs=-(-n // 2)), "tournament", is_long=True),
    Case(
        "FIGHT_NUMBERS",
        lambda n: ReplayRequest(scenario_text=text(scenario()), fight=n - 1),
        message="limit of 999,999,999,999",
    ),
    Case("BUDGET_SECONDS", lambda n: estimate(time_budget={"seconds": n}), is_long=True),
    Case("THREADS", lambda n: estimate(threads=n)),
    Case("EFFORT", lambda n: estimate(effort=n), is_long=True),
    Case("BATCH_REQUESTS", lambda n: _batch(*(member(health=1 + k) for k in range(n))), is_heavy=True),
    Case("BATCH_COMBATANTS", lambda n: _batch(*(member(name="Extra", count=(n + k) // 20 - 1) for k in range(20)))),
    Case("ADVICE_OPTIONS", lambda n: AdviseRequest(scenario_text=text(scenario()), fights=2, max_options=n)),
    Case("FIGHTS", lambda n: AdviseRequest(scenario_text=text(scenario()), fights=-(-n // 8)), "advice", is_long=True),
    Case("REVIEW_MISTAKES", lambda n: ReviewFightRequest(replay={"scenario_text": text(scenario())}, max_mistakes=n)),
    Case("ODDS_ATTACKS", lambda n: _odds(weapon=1, attacks=n)),
    Case("ODDS_VALUES", hard_task, sizes=(2_445, 2_446)),
    Case("MAX_STEPS", _two_attacks, sizes=(88, 89), message="limit of 4,000,000,000 steps"),
    Case("APPRAISAL_BYTES", _gear, sizes=(645, 646), is_heavy=True),
    Case("PLAYERS", lambda n: tournament(players=n), message="2 to 16 players"),
    Case("TOURNAMENT_SCENARIOS", lambda n: tournament(scenarios=n), is_heavy=True),
    Case("TOURNAMENT_SCENARIOS", lambda n: _parties(count=n, size=1), "generated", is_heavy=True),
    Case("TOURNAMENT_BYTES", _tournament_of, is_heavy=True),
    Case("MEETINGS", lambda n: tournament(players=16, scenarios=n), sizes=(41, 42), is_heavy=True),
    Case("PARTY_SIZE", lambda n: _parties(count=1, size=n)),
    Case("ELO", lambda n: tournament(test={"elo0": -limits.ELO, "elo1": n})),
    Case("AGENT_FIGHTS", match, is_long=True),
    Case("FIGHTS_AT_ONCE", lambda n: match(fights=n, fights_at_once=n)),
    Case("ANSWER_SECONDS", lambda n: match(answer_time={"seconds": n})),
]
