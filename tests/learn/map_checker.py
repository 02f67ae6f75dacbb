"""Checks the menu and the observation on a map, with geometry and searches that owe nothing to the engine."""

import heapq
import itertools
import math

import numpy as np

from fracas.v1.scenario_pb2 import Door
from learn.menu_checker import MenuChecker, gap, heading, slot
from scenario.exact_geometry import STEPS, ExactMap

OPEN, CLOSED, LOCKED = range(3)
NO_WAY = 1_000


def square(person):
    return tuple(person.at.tolist())


class MapChecker(MenuChecker):
    """For members of size 1, on a map of segments. The first rectangle of ground is difficult."""

    def __init__(self, scenario, rules):
        super().__init__(scenario, rules)
        self.map, self.door_names = ExactMap(scenario.map), [door.name for door in scenario.map.doors]
        self.reset()

    def reset(self):
        self.doors = [door.state - Door.STATE_OPEN for door in self.scenario.map.doors]

    def check_observation(self, layout, observation, now):
        (rows, doors), here = layout.split_map(observation), square(now.people[now.actor])
        in_sight, walks = (rows[:, layout.map_columns.index(name)].tolist() for name in ("in_sight", "walk"))
        assert doors.tolist() == self.doors
        assert in_sight == [self._sees(here, square(person)) for person in now.people]
        shortest = self._walks(here, lambda _start, _end: True)
        for person, walk in zip(now.people, walks, strict=True):
            expected = shortest.get(square(person), NO_WAY)
            assert walk >= expected if LOCKED in self.doors else walk == expected

    def check_mask(self, actions, mask, now):
        me, member = now.people[now.actor], self.members[now.actor]
        here = square(me)
        for action, is_legal in zip(actions, mask, strict=True):
            if action.kind in ("open", "close"):
                door = self.door_names.index(action.item)
                needs_it = (self.doors[door] == OPEN) == (action.kind == "close")
                can_pay = now.ap >= self._cost(action, member)
                assert is_legal == (needs_it and can_pay and door in self._doors_beside(here)), action.name
            elif action.kind == "step":
                to = tuple(np.add(here, heading(action)).tolist())
                is_clear = self._is_clear(here, to) and to not in self._taken(now)
                assert is_legal == (is_clear and self._step_metres(to) <= self._metres_left(now)), action.name
            elif action.kind == "attack" and action.item == "fists":
                it = now.people[action.target]
                is_target = it.side != me.side and it.health > 0 and not it.hidden
                can_pay = now.ap >= self._cost(action, member)
                assert is_legal == (is_target and can_pay and self._reaches(here, square(it), 1)), action.name

    def _cost(self, action, member):
        return 3 if action.kind in ("open", "close") and self.has_ap else super()._cost(action, member)

    def _check_action(self, action, before, after):
        me = before.people[before.actor]
        if action.kind in ("open", "close"):
            door = self.door_names.index(action.item)
            if self.doors[door] != LOCKED or after.doors[door] != before.doors[door]:
                self.effects.add("unlock" if self.doors[door] == LOCKED else action.kind)
                self.doors[door] = OPEN if action.kind == "open" else CLOSED
        elif action.kind == "hide":
            assert self._is_unseen(square(me), before)
            self.effects |= {"hide"} if after.people[before.actor].hidden else set()
        else:
            assert action.target is None or self._sees(square(me), square(before.people[action.target]))
            super()._check_action(action, before, after)

    def _check_move(self, action, before, after):
        me, end = before.people[before.actor], square(after.people[before.actor])
        enemies = {square(enemy) for enemy in self._enemies(before)}
        walks = self._walks(square(me), lambda start, to: self._is_clear(start, to) and to not in enemies)
        assert end not in self._taken(before)
        paid = walks[end]
        if action.kind in ("step", "long_step"):
            line = [tuple((me.at + n * np.array(heading(action))).tolist()) for n in range(gap(me.at, end) + 1)]
            assert line[-1] == end
            assert all(self._is_clear(*step) and step[1] not in enemies for step in itertools.pairwise(line))
            assert len(line) == 2 or action.kind == "long_step"
        elif action.kind == "retreat":
            tables = [self._walks(enemy, lambda _start, _end: True) for enemy in enemies]
            assert LOCKED in self.doors or any(table[end] > table[square(me)] for table in tables)
        elif action.kind != "to_doorway":
            goals = [walks[to] for to in walks if to not in self._taken(before) and self._is_goal(action, to, before)]
            if self._is_goal(action, end, before):
                assert paid == min(goals)
            elif min(goals, default=math.inf) <= self._metres_left(before):
                assert any(self.doors[door] != OPEN for door in self._doors_beside(end)), "only a door stops it short"
        assert paid <= self._metres_left(before)
        assert before.ap - after.ap == math.ceil(max(0, paid - before.free_metres) / max(1, me.stride))
        self.effects.add(action.kind)

    def _is_goal(self, action, to, now):
        match action.kind:
            case "to_door":
                return self.door_names.index(action.item) in self._doors_beside(to)
            case "to_ground":
                return self._is_in(to, slot(action))
            case "to_edge":
                return to[0] in (0, self.scenario.map.width - 1) or to[1] in (0, self.scenario.map.height - 1)
            case "out_of_sight":
                return self._is_unseen(to, now)
        return self._reaches(to, square(now.people[action.target]), self._reach(action, self.members[now.actor]))

    def _walks(self, source, may_step):
        """Dijkstra's metres of movement to each square."""
        found, queue = {}, [(0, source)]
        while queue:
            metres, here = heapq.heappop(queue)
            if here not in found:
                found[here] = metres
                for to in ((here[0] + dx, here[1] + dy) for dx, dy in STEPS):
                    if (here, to) in self.map.steps and to not in found and may_step(here, to):
                        heapq.heappush(queue, (metres + self._step_metres(to), to))
        return found

    def _step_metres(self, to):
        return 1 + self._is_in(to, 0)

    def _is_clear(self, start, end):
        doors = self.map.door_steps.get((start, end), [])
        return (start, end) in self.map.steps and all(self.doors[door] == OPEN for door in doors)

    def _doors_beside(self, here):
        return {door for dx, dy in STEPS for door in self.map.door_steps.get((here, (here[0] + dx, here[1] + dy)), [])}

    def _sees(self, start, end):
        shut = [line for line, state in zip(self.map.doors, self.doors, strict=True) if state != OPEN]
        return start == end or (self.map.sees(start, end) and not self.map.met(start, end, shut))

    def _reaches(self, start, end, metres):
        return gap(start, end) <= metres and self._sees(start, end)

    def _is_unseen(self, here, now):
        return not any(self._sees(here, square(enemy)) for enemy in self._enemies(now))

    @staticmethod
    def _enemies(now):
        return [person for person in now.people if person.health > 0 and person.side != now.people[now.actor].side]

    @staticmethod
    def _taken(now):
        return {square(person) for person in now.people if person.health > 0}

    @staticmethod
    def _metres_left(now):
        me = now.people[now.actor]
        return (now.free_metres + now.ap * max(1, me.stride)) * (me.held_by == -1)
