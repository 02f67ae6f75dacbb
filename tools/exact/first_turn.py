"""Exhaustive search of a case's first turn: every attack, walk toward a foe and end of the turn, after every roll.

The first listed combatant acts first, and later turns are `simple`'s, in listed order. The walks are along x and draw
no free attacks, so the search is complete for a case on one line whose foes shoot any distance.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from tools.exact import costs
from tools.exact.attacks import attack
from tools.exact.case import Case, Combatant
from tools.exact.distributions import cached_outcomes
from tools.exact.markov_chain import MarkovChain
from tools.exact.state import State, distance, is_usable, standing, standing_sides, starting_status
from tools.exact.turns import end_turn


class Attack(NamedTuple):
    target: int
    weapon: int


class Move(NamedTuple):
    square: tuple[int, int]


Action = Attack | Move | None  # None ends the turn.


class Node(NamedTuple):
    state: State
    points: int
    free_metres: int


class FirstTurnSearch:
    """Each value is the first side's chance to win."""

    def __init__(self, case: Case) -> None:
        assert case.round_limit is not None
        self._case, self._actor, self._chain = case, case.combatants[0], MarkovChain(case)
        self._turns = case.round_limit * len(case.combatants)
        state = State(tuple(map(starting_status, case.combatants)), (0,) * case.side_count)
        points = costs.starting_points(case.rules, self._actor, state.of(self._actor))
        self._root = Node(state, points, costs.free_metres(case.rules, self._actor))
        self._attack = cached_outcomes(lambda roll, *rest: attack(roll, case, *rest))
        self._best, self._value_at = cache(self._best_value), cache(self._value_at_turn)
        self._openings = cache(self._opening_values)

    def openings(self) -> dict[Attack | None, float]:
        """For each first attack, and for making none: with the best walk before it, and the best play after it."""
        return self._openings(self._root)

    def value_of_opening(self, actions: Sequence[Action]) -> float:
        """Of those actions up to the first that is no move, with the best play after it."""
        node = self._root
        while isinstance(actions[0], Move):
            node, actions = self._after_move(node, actions[0]), actions[1:]
        return self._value(node, actions[0], self._best)

    def value_of_list(self, actions: Sequence[Action], node: Node | None = None) -> float:
        """Of taking just those actions. NaN if they can run out, or an attack can become impossible."""
        node = node or self._root
        if len(standing_sides(self._case, node.state)) <= 1:
            return self._after_turn(node.state)
        if not actions or (isinstance(actions[0], Attack) and actions[0] not in self._actions(node)):
            return math.nan
        return self._value(node, actions[0], lambda after: self.value_of_list(actions[1:], after))

    def _opening_values(self, node: Node) -> dict[Attack | None, float]:
        found = dict[Attack | None, float]()
        for action in self._actions(node):
            if isinstance(action, Move):
                after = self._openings(self._after_move(node, action))
            else:
                after = {action: self._value(node, action, self._best)}
            found |= {first: max(value, found.get(first, 0)) for first, value in after.items()}
        return found

    def _best_value(self, node: Node) -> float:
        if len(standing_sides(self._case, node.state)) <= 1:
            return self._after_turn(node.state)
        return max(self._value(node, action, self._best) for action in self._actions(node))

    def _value(self, node: Node, action: Action, value_after: Callable[[Node], float]) -> float:
        if action is None:
            return self._after_turn(end_turn(self._case, node.state, self._actor, node.points))
        if isinstance(action, Move):
            return value_after(self._after_move(node, action))
        weapon = self._actor.weapons[action.weapon]
        outcomes = self._attack(node.state, self._actor, weapon, self._case.combatants[action.target])
        spent = node._replace(points=node.points - weapon.cost)
        return sum(chance * value_after(spent._replace(state=state)) for state, chance in outcomes.items())

    def _after_move(self, node: Node, move: Move) -> Node:
        status = node.state.of(self._actor)
        metres = max(abs(to - at) for to, at in zip(move.square, status.position, strict=True))
        _, points, free = costs.pay_for_move(self._actor, node.points, node.free_metres, metres)
        return Node(node.state.with_status(self._actor, status._replace(position=move.square)), points, free)

    def _actions(self, node: Node) -> list[Action]:
        actor, (state, points, free), actions = self._actor, node, list[Action]([None])
        for foe in self._foes(state):
            gap, (x, y) = distance(state, actor, foe), state.of(actor).position
            for slot, weapon in enumerate(actor.weapons):
                if weapon.cost <= points and gap <= weapon.reach and is_usable(state.of(actor), weapon):
                    actions.append(Attack(foe.index, slot))
            direction, most = (
                1 if state.of(foe).position[0] > x else -1,
                costs.pay_for_move(actor, points, free, max(0, gap - 1))[0],
            )
            actions += [Move((x + direction * metres, y)) for metres in range(1, most + 1)]
        return actions

    def _foes(self, state: State) -> list[Combatant]:
        return [combatant for combatant in standing(self._case, state) if combatant.side != self._actor.side]

    def _after_turn(self, state: State) -> float:
        return self._value_at(self._chain.number(State(state.statuses, state.luck_tokens)), 1)

    def _value_at_turn(self, number: int, turn: int) -> float:
        """Turns are counted from 0."""
        everyone = self._case.combatants
        if number in self._chain.final or turn == self._turns:
            return float(standing_sides(self._case, self._chain.states[number]) == {0})
        with_loss, without_loss = self._chain.transitions(number, everyone[turn % len(everyone)])
        return sum(chance * self._value_at(after, turn + 1) for after, chance in (*with_loss, *without_loss))
