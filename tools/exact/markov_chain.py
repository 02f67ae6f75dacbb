"""The fight as a Markov chain. States are numbered as they are found, and their transitions are cached."""

from functools import cache
from typing import NamedTuple

from tools.exact import limits
from tools.exact.case import Case, Combatant
from tools.exact.state import State, standing_sides
from tools.exact.turns import TurnSolver


class Transitions(NamedTuple):
    """The numbers of the states that one turn leads to, with their chances, by whether anyone loses health in it."""

    with_loss: list[tuple[int, float]]
    without_loss: list[tuple[int, float]]


class MarkovChain:
    def __init__(self, case: Case) -> None:
        self.states: list[State] = []
        self.final: set[int] = set()  # C7: the states in which at most one side has anyone standing.
        self.transitions = cache(self._transitions)
        self._case = case
        self._numbers: dict[State, int] = {}
        self._state_count = limits.WorkBudget(limits.MAX_STATES, "states")
        self._turns = TurnSolver(case)

    def number(self, state: State) -> int:
        number = self._numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self._state_count.add(1)
            self.states.append(state)
            if len(standing_sides(self._case, state)) <= 1:
                self.final.add(number)
        return number

    def _transitions(self, number: int, actor: Combatant) -> Transitions:
        transitions = Transitions([], [])
        for after, chance in self._turns.play(self.states[number], actor).items():
            kind = transitions.with_loss if after.health_lost else transitions.without_loss
            kind.append((self.number(State(after.statuses, after.luck_tokens)), chance))
        return transitions
