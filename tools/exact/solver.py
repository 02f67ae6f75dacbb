"""Plays every round of a fight until it ends (C6, C7), carrying the probability of each state."""

from collections import defaultdict
from collections.abc import Iterator

from tools.exact import limits
from tools.exact.case import Case, Combatant
from tools.exact.dice import dice_distribution
from tools.exact.distributions import Distribution, merge, outcomes
from tools.exact.errors import UnsupportedCase
from tools.exact.markov_chain import MarkovChain
from tools.exact.metrics import Answer, compute_metrics
from tools.exact.state import State, arrive, starting_status
from tools.exact.turn_order import Order, turn_orders

# C7, for a fight with no `round_limit`.
MAX_ROUNDS = 1000
MAX_ROUNDS_WITHOUT_LOSS = 50

MIN_CHANCE = 1e-18  # A state that is less likely than this is not followed.
MAX_MISSING_CHANCE = 1e-11  # For all such states together.

# The fights that are still going on: for the last round in which anyone lost health, the chance of each state's number.
Ongoing = dict[int, defaultdict[int, float]]


def solve(case: Case) -> Answer:
    chain, updates = MarkovChain(case), limits.WorkBudget(limits.MAX_UPDATES, "steps from one state to another")
    endings = merge(
        (ending, order_chance * chance)
        for order, order_chance in turn_orders(case).items()
        for ending, chance in _endings(case, chain, order, updates)
    )
    if abs(1 - sum(endings.values())) > MAX_MISSING_CHANCE:
        raise UnsupportedCase(f"too imprecise: the chances of its endings add up to {sum(endings.values())!r}")
    by_state = {(chain.states[number], rounds): chance for (number, rounds), chance in endings.items()}
    return compute_metrics(case, by_state)


def _initial_states(case: Case) -> Distribution[State]:
    """Luck tokens are drawn for each fight (P7)."""
    statuses = tuple(starting_status(combatant) for combatant in case.combatants)
    tokens = [dice_distribution(dice) for dice in case.luck_tokens]
    return outcomes(lambda roll: State(statuses, tuple(map(roll, tokens))))


def _endings(
    case: Case, chain: MarkovChain, order: Order, updates: limits.WorkBudget
) -> Iterator[tuple[tuple[int, int], float]]:
    """The number of each state in which the fight can end, and the round, with their chance."""
    ongoing = {0: defaultdict(float, {chain.number(state): chance for state, chance in _initial_states(case).items()})}
    last_round = case.round_limit or MAX_ROUNDS
    for round_number in range(1, last_round + 1):
        for combatant in case.combatants:
            if combatant.arrives == round_number:
                ongoing = _arrive(chain, ongoing, combatant)
        for actor in order:
            # With a `round_limit`, it does not matter when health was last lost, so all fights stay in one group.
            ongoing = _play_turn(chain, ongoing, actor, 0 if case.round_limit else round_number, updates)
            for chances in ongoing.values():
                for number in chain.final.intersection(chances):
                    yield (number, round_number), chances.pop(number)
        for last_loss in list(ongoing):
            stalled = case.round_limit is None and round_number - last_loss >= MAX_ROUNDS_WITHOUT_LOSS
            if stalled or round_number == last_round:  # A draw.
                for number, chance in ongoing.pop(last_loss).items():
                    yield (number, round_number), chance
        if not ongoing:
            return


def _arrive(chain: MarkovChain, ongoing: Ongoing, combatant: Combatant) -> Ongoing:
    """N6. It was absent in every state, so no two of them become one."""
    return {
        last_loss: defaultdict(
            float, {chain.number(arrive(chain.states[number], combatant)): chance for number, chance in chances.items()}
        )
        for last_loss, chances in ongoing.items()
    }


def _play_turn(
    chain: MarkovChain, ongoing: Ongoing, actor: Combatant, loss_round: int, updates: limits.WorkBudget
) -> Ongoing:
    """Fights in which someone loses health move to the group of `loss_round`. The others stay in theirs."""
    following: Ongoing = defaultdict(lambda: defaultdict(float))
    in_any_group: defaultdict[int, float] = defaultdict(float)

    def carry(chance: float, transitions: list[tuple[int, float]], group: int) -> None:
        updates.add(len(transitions))
        chances = following[group]
        for after, turn_chance in transitions:
            chances[after] += chance * turn_chance

    for last_loss, chances in ongoing.items():
        for number, chance in chances.items():
            if chance >= MIN_CHANCE:
                carry(chance, chain.transitions(number, actor).without_loss, last_loss)
                in_any_group[number] += chance
    for number, chance in in_any_group.items():
        carry(chance, chain.transitions(number, actor).with_loss, loss_round)
    return following
