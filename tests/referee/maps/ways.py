"""Every cheapest way to a square from which a target is in range and in sight (T), by Dijkstra's search.

A node is a square and the doors that have been opened on the way to it. Costs are in metres.
"""

import functools
import heapq
import itertools
from collections import defaultdict
from typing import NamedTuple

from referee.defaults import UNLIMITED
from referee.squares import distance

GOAL = "goal"


class Edge(NamedTuple):
    """It opens these doors, and then takes a step or is at the goal."""

    doors: frozenset
    metres: int
    to: tuple | str


class Ways:
    """`cost` is that of the cheapest. `onward` has, for each node on a cheapest way, the edges that continue one."""

    def __init__(self, fight, who, target, reach, limit=UNLIMITED):
        self.field, self.who, self.target, self.reach = fight.field, who, target, reach
        self.taken, self.barred = self.field.taken(who), self.field.barred(who)
        self.door_metres = 3 if who.has_ap else max(1, who.metres_per_point())
        self._step_metres = functools.cache(functools.partial(fight.step_metres, who))
        self.start, self.onward = (who.at, frozenset()), defaultdict(list)
        self.cost, arrivals = self._search(limit)
        pending = [GOAL]
        while pending:
            for node, edge in arrivals.pop(pending.pop(), ()):
                self.onward[node].append(edge)
                pending.append(node)

    def can_stop(self, at):
        return self.field.squares(self.who, at).isdisjoint(self.taken)

    def _search(self, limit):
        costs, arrivals, order = {self.start: 0}, defaultdict(list), itertools.count(1)
        queue = [(0, 0, self.start)]
        while queue and queue[0][0] <= costs.get(GOAL, limit):
            cost, _, node = heapq.heappop(queue)
            for edge in self._edges(*node) if node != GOAL and cost == costs[node] else ():
                total = cost + edge.metres + self.door_metres * len(edge.doors)
                if total < costs.get(edge.to, limit + 1):
                    costs[edge.to], arrivals[edge.to] = total, []
                    heapq.heappush(queue, (total, next(order), edge.to))
                if total == costs.get(edge.to):
                    arrivals[edge.to].append((node, edge))
        return costs.get(GOAL, UNLIMITED), arrivals

    def _edges(self, at, opened):
        field, can_stop = self.field, self.can_stop(at)
        for to, met in field.plan.steps(at).items():
            doors = field.shut(met) - opened if met else met
            if (can_stop or not doors) and field.squares(self.who, to).isdisjoint(self.barred):
                yield Edge(doors, self._step_metres(to), (to, opened | doors))
        for doors in self._doors_to_see(at, opened) if can_stop else ():
            yield Edge(doors, 0, GOAL)

    def _doors_to_see(self, at, opened):
        """Each set of doors that it could open to see the target from this square. It is empty if none is needed."""
        field, (ends, extra) = self.field, self.field.endpoints(self.target)
        pairs = itertools.product(field.squares(self.who, at), ends)
        lines = [(own, field.plan.between(own, end)) for own, end in pairs if distance(own, end) + extra <= self.reach]
        needed = [(own, field.shut(met.doors) - opened) for own, met in lines if not met.wall]
        at_hand = frozenset() if self.target.door else field.plan.doors_at(at)  # It opens no door to see another.
        return {doors for own, doors in needed if not doors or (own == at and doors <= at_hand)}

    def follow(self, path):
        """The node at the end of this path, or None if no cheapest way starts with it."""
        node = self.start
        for at in path:
            if not any(edge.to == (at, frozenset()) for edge in self.onward[node]):
                return None
            node = at, frozenset()
        return node

    def may_halt(self, node, metres):
        """Whether some cheapest way from here has no more free squares before its next door that these metres buy."""
        return any(
            edge.doors
            or edge.to == GOAL
            or edge.metres > metres
            or (not self.can_stop(edge.to[0]) and self.may_halt(edge.to, metres - edge.metres))
            for edge in self.onward[node]
        )
