"""The search of `lookahead`: flat Monte Carlo over its candidates, with the worst eliminated as the budget is spent.

Each rollout plays everyone as `tactical` for a few rounds, and is scored by `evaluate`. The search never sees future
dice: a rollout's depend only on the numbers of the turn and the trial, and any rolled luck pool is rolled again.
It calls the fight loop, and is not called from it, because the kernel must not recurse.
"""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import current_actor, uses, weights_of
from fracas_sim.kernel.ai.evaluation.position import evaluate
from fracas_sim.kernel.compiler.intrinsics import u64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_address
from fracas_sim.kernel.drivers.fight_loop import advance
from fracas_sim.kernel.drivers.save_restore import restore, save
from fracas_sim.kernel.model.ai_state import Candidate, Search
from fracas_sim.kernel.model.enums import Feature, Status, Style
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rng import splitmix64
from fracas_sim.kernel.rules.checks.luck_pool import reroll_pools

ROLLOUT_ROUNDS: Final = 3


@noinline
def advance_with_search(fight: Fight) -> Status:
    """As `advance`, but it searches for `lookahead`, and so waits only for agents."""
    while True:
        if uses(fight, Feature.LOOKAHEAD) and fight.search.is_running and not _search(fight):
            return Status.PAUSED
        status = advance(fight)
        may_search = uses(fight, Feature.LOOKAHEAD) and status == Status.WAITING
        if not may_search or current_actor(fight).orders.style != Style.LOOKAHEAD:
            return status
        _start_search(fight)


@inline
def _start_search(fight: Fight) -> None:
    now, search, actor = fight.now, fight.search, current_actor(fight)
    now.budget += 1  # It has not acted yet.
    search.is_running, search.side, search.initial_count = True, actor.side, search.count
    search.current, search.trials, search.rollouts, search.max_rollouts = 0, 0, 0, actor.orders.rollouts
    search.horizon = (now.round + ROLLOUT_ROUNDS) * limits.COMBATANTS + actor.place
    search.candidates[0].total = weights_of(fight, actor).default_action_prior
    save(fight, pointer_address(search.root))


@noinline
def _search(fight: Fight) -> bool:
    """False if the budget of actions ran out first. Otherwise the decision is in `fight.turn`."""
    now, search = fight.now, fight.search
    real, now.budget = now.budget, now.budget + search.budget
    while search.count > 1 and now.budget > 0:
        if not search.in_rollout:
            _start_rollout(fight)
        if advance(fight) == Status.DONE:
            search.candidates[search.current].total += evaluate(fight, search.side)
            search.in_rollout, search.current, search.rollouts = False, search.current + 1, search.rollouts + 1
            if search.current == search.count:
                _end_trial(search)
    now.budget, search.budget = min(real, now.budget), max(0, now.budget - real)
    if search.count == 1:
        _restore_root(fight, search.candidates[0])
        search.is_running = False
    return not search.is_running


@noinline
def _restore_root(fight: Fight, candidate: Candidate) -> None:
    """Go back to the real fight, with the candidate as the actor's decision."""
    restore(fight, pointer_address(fight.search.root))
    fight.intent, fight.turn.decision = candidate.intent, candidate.action


@inline
def _start_rollout(fight: Fight) -> None:
    now, search = fight.now, fight.search
    _restore_root(fight, search.candidates[search.current])
    now.budget -= 1 + (fight.setup.count >> 2)  # For restoring.
    search.in_rollout, search.key = True, splitmix64(u64(fight.turn.number << 32 | search.trials))
    now.rng_state = search.key
    if uses(fight, Feature.LUCK):
        reroll_pools(fight)


@noinline
def _end_trial(search: Search) -> None:
    """Every candidate has had the same dice. Eliminate the worst, so that the rollouts left go to the close ones."""
    search.current, search.trials = 0, search.trials + 1
    left = max(0, search.max_rollouts - search.rollouts) / search.max_rollouts
    keep = max(2, int(search.initial_count * left * left * left + 1.5))
    while search.count > (1 if search.rollouts + 2 > search.max_rollouts else keep):
        worst = search.count - 1
        for i in range(search.count):
            worst = i if search.candidates[i].total < search.candidates[worst].total else worst
        search.count -= 1
        for i in range(worst, search.count):
            search.candidates[i] = search.candidates[i + 1]
