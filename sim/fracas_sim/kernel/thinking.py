"""The search of the `lookahead` style: it plays each of its choices forward, with everyone as `tactical`.

It never sees the dice to come. A rollout's dice follow from the turn's number and the trial's alone, and any luck pool
that was rolled is rolled afresh.
"""

import math
from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.codes import Feature, Goal, Status, Style
from fracas_sim.kernel.features import is_fighting, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.loop import advance
from fracas_sim.kernel.machine import bits
from fracas_sim.kernel.minds import Candidate, Search
from fracas_sim.kernel.pointers import address
from fracas_sim.kernel.random import scramble
from fracas_sim.kernel.rules.luck_pool import reroll_pools
from fracas_sim.kernel.sheets import ARMOUR, NOBODY
from fracas_sim.kernel.snapshots import restore, save
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.tactics.lookahead import adopt
from fracas_sim.kernel.tactics.worth import threat_of

ROUNDS_AHEAD: Final = 3
BENEFIT_OF_THE_DOUBT: Final = 0.05  # A head start for what `tactical` would do, against the luck of a few trials.
WORTH_OF_PROGRESS: Final = 0.8


@rare
def play_on(fight: Fight) -> Status:
    """As `advance`, but it waits only for those who are played from outside."""
    while True:
        if uses(fight, Feature.LOOKAHEAD) and fight.search.is_open and not _think(fight):
            return Status.PAUSED
        status = advance(fight)
        may_think = uses(fight, Feature.LOOKAHEAD) and status == Status.WAITING
        if not may_think or fight.bodies[fight.now.actor].orders.style != Style.LOOKAHEAD:
            return status
        _open_search(fight)


@rule
def _open_search(fight: Fight) -> None:
    now, search, actor = fight.now, fight.search, fight.bodies[fight.now.actor]
    now.budget += 1  # It has not acted yet.
    search.is_open, search.side, search.allowed, search.at_first = True, actor.side, actor.orders.rollouts, search.count
    search.current = search.trials = search.rollouts = 0
    search.horizon = (now.round + ROUNDS_AHEAD) * limits.COMBATANTS + actor.place
    search.candidates[0].total = BENEFIT_OF_THE_DOUBT
    save(fight, address(search.root))


@rare
def _think(fight: Fight) -> bool:
    """False if the budget ran out first. Otherwise its decision is in the record."""
    now, search = fight.now, fight.search
    real, now.budget = now.budget, now.budget + search.budget
    while search.count > 1 and now.budget > 0:
        if not search.imagining:
            _start_rollout(fight)
        if advance(fight) == Status.DONE:
            search.candidates[search.current].total += _outlook(fight, search.side)
            search.imagining, search.current, search.rollouts = False, search.current + 1, search.rollouts + 1
            if search.current == search.count:
                _end_trial(search)
    now.budget, search.budget = min(real, now.budget), max(0, now.budget - real)
    if search.count == 1:
        _take_up(fight, search.candidates[0])
        search.is_open = False
    return not search.is_open


@rare
def _take_up(fight: Fight, candidate: Candidate) -> None:
    restore(fight, address(fight.search.root))
    adopt(fight, candidate)
    fight.now.decision = candidate.action


@rule
def _start_rollout(fight: Fight) -> None:
    now, search = fight.now, fight.search
    _take_up(fight, search.candidates[search.current])
    now.budget -= 1 + (fight.setup.count >> 2)
    search.imagining, search.key = True, scramble(bits(now.turn << 32 | search.trials))
    now.stream = search.key
    if uses(fight, Feature.LUCK):
        reroll_pools(fight)


@rare
def _end_trial(search: Search) -> None:
    """Every candidate has had the same dice. The worst drop out, so that the rollouts left go to the close ones."""
    search.current, search.trials = 0, search.trials + 1
    left = max(0, search.allowed - search.rollouts) / search.allowed
    keep = 1 if search.rollouts + 2 > search.allowed else max(2, int(search.at_first * left * left * left + 1.5))
    while search.count > keep:
        worst = search.count - 1
        for place in range(search.count):
            worst = place if search.candidates[place].total < search.candidates[worst].total else worst
        search.count -= 1
        for place in range(worst, search.count):
            search.candidates[place] = search.candidates[place + 1]


@rare
def _outlook(fight: Fight, side: int) -> float:
    """From 1 for a win to -1 for a loss. Short of either, by each combatant's threat and how long it can last."""
    now = fight.now
    if now.winner != NOBODY:
        return 1.0 if now.winner == side else -1.0
    if now.out_of_time or now.by_objective:
        return 0.0
    lead, whole = 0.0, 1e-9
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        if is_fighting(fight, body):
            gear = max(0, body.durability[ARMOUR]) * fight.setup.armour_sacrifice
            strength = math.sqrt(threat_of(fight, body) * (body.health * body.threshold + gear))
            lead, whole = lead + (strength if body.side == side else -strength), whole + strength
    outlook = lead / whole
    for number in range(fight.setup.objective_count):
        task = fight.setup.objectives[number]
        progress = WORTH_OF_PROGRESS * (now.round if task.goal == Goal.ROUNDS else now.done[number]) / task.needed
        outlook += progress * progress * ((1.0 if task.side == side else -1.0) - outlook)
    return outlook
