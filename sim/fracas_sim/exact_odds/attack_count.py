"""How many attacks a turn makes (C4, F1, F13, D2, P4, S9, N1 to N3)."""

from collections import defaultdict
from typing import NamedTuple

from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Weapon
from fracas_sim import limits
from fracas_sim.exact_odds.combatants import Participant
from fracas_sim.exact_odds.distribution import Distribution, WorkBudget, too_large_error
from fracas_sim.scenario.resolve import defaults

AIM_AP = 5

_STEPS_PER_CASE = 1_000


class _Costs(NamedTuple):
    """In AP, or in actions."""

    available: int
    attack: int
    reload: int


def attacks_left(weapon: Weapon, owner: Member) -> int | None:
    """How many more attacks the weapon can make, or None for no limit."""
    if weapon.seized or (weapon.HasField("durability") and not weapon.durability):
        return 0
    if not weapon.HasField("range"):
        return None
    return weapon.shots if weapon.HasField("shots") else owner.bullets if owner.HasField("bullets") else None


def count_attacks(
    question: OddsQuestion, actor: Participant, works: float, rules: HouseRules, budget: WorkBudget
) -> tuple[int, Distribution]:
    """The most attacks that are tried, and how many pass the weapon's test, which each does with chance `works`."""
    weapon, ammunition = question.weapon, attacks_left(question.weapon, actor.member)
    if question.HasField("attacks"):
        costs, each, rate, clip = _Costs(1, 1, 0), question.attacks, 1, 0
    else:
        costs, each, clip = _costs(question, actor, rules), weapon.attacks or 1, weapon.clip
        rate = defaults.rate(weapon, actor.member, rules) or costs.available
    loaded = weapon.loaded if weapon.HasField("loaded") else clip
    passes = budget.constant(0)
    for _ in range(each):
        passes = passes.scaled(1 - works) | passes.shifted(1).scaled(works)
    # The attacks made so far fix the reloads, because the weapon is reloaded only when it is empty.
    made, tried, cases = {0: 1.0}, 0, list(passes.items())
    for payment in range(1, min(rate, costs.available // costs.attack) + 1):
        budget.charge(0, _STEPS_PER_CASE * len(made) * len(cases))
        after = defaultdict[int, float](float)
        for count, chance in made.items():
            reloads = (count - loaded) // clip + 1 if clip else 0
            room = loaded + reloads * clip - count if clip else each
            room = room if ammunition is None else min(room, ammunition - count)
            if payment * costs.attack + reloads * costs.reload > costs.available:
                room = 0
            if room:
                tried = count + min(each, room) if works == 1 else payment * each
            for passed, likelihood in cases:
                after[count + min(passed, room)] += chance * likelihood
        if tried > limits.ODDS_ATTACKS:
            raise too_large_error(f"{limits.ODDS_ATTACKS:,} attacks")
        made = after
    return tried, budget.distribution(made)


def _costs(question: OddsQuestion, actor: Participant, rules: HouseRules) -> _Costs:
    member, weapon, state = actor.member, question.weapon, actor.member.state
    if defaults.counts_actions(member, rules):
        extra = state.bonus_actions - question.aim
    else:
        extra = actor.speed + state.bonus_ap - state.ap_owed - AIM_AP * question.aim
    costs = defaults.attack_cost(weapon, member, rules), defaults.reload_cost(weapon, member, rules)
    return _Costs(defaults.points(member, rules) + extra, *costs)
