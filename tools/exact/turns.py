"""One turn of the `simple` style, in the four steps of docs/tactics.md."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tools.exact import costs, limits
from tools.exact.attacks import attack
from tools.exact.case import Case, Combatant, Weapon
from tools.exact.distributions import Distribution, Roll, cached_outcomes, certain, merge, uniform
from tools.exact.state import State, distance, is_usable, standing


class TurnState(NamedTuple):
    """A point within a turn."""

    state: State
    points: int  # AP or actions left.
    target: Combatant | None = None
    ended: bool = False


class TurnSolver:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._attacks = limits.WorkBudget(limits.MAX_ATTACKS, "different attacks")
        self._branches = limits.WorkBudget(limits.MAX_BRANCHES, "branches within turns")
        self._attack = cached_outcomes(self._counted_attack)
        self._end = cache(self._end_turn)

    def play(self, state: State, actor: Combatant) -> Distribution[State]:
        """The states in which this turn can end."""
        status = state.of(actor)
        if not status.health:  # C6
            return certain(state)
        if actor.orders.recover == "when_hurt" and status.grit and 2 * status.health <= actor.health:
            return certain(_recover(state, actor))

        points = costs.starting_points(self._case.rules, actor, status)
        ongoing = certain(TurnState(state.with_status(actor, status._replace(bonus_ap=0)), points))
        endings: defaultdict[State, float] = defaultdict(float)
        while ongoing:
            following = merge(
                (after, chance * step_chance)
                for progress, chance in ongoing.items()
                for after, step_chance in self._steps(actor, progress)
            )
            ongoing = {progress: chance for progress, chance in following.items() if not progress.ended}
            for progress, chance in following.items():
                if progress.ended:
                    endings[self._end(progress.state, actor, progress.points)] += chance
        return endings

    def _steps(self, actor: Combatant, progress: TurnState) -> Iterator[tuple[TurnState, float]]:
        """What can follow from one pass through the four steps, each with its chance."""
        rules, (state, points, target, _) = self._case.rules, progress

        # 1. Choose a target, and keep it until it is down.
        if target is None or not state.of(target).health:
            enemies = [other for other in standing(self._case, state) if other.side != actor.side]
            if not enemies:  # C7
                yield TurnState(state, points=0, ended=True), 1
                return
            for target, chance in _choose_target(state, actor, enemies).items():
                yield TurnState(state, points, target), chance
            return

        # 2. Take the first listed usable weapon.
        weapon = next(weapon for weapon in actor.weapons if is_usable(state.of(actor), weapon))

        # 3. Move until the target is in range, even if no attack can follow.
        wanted = max(0, distance(state, actor, target) - weapon.reach)
        metres, points = costs.pay_for_move(rules, actor, points, wanted)
        if metres:
            state = _move_toward(state, actor, target, metres)

        # 4. Attack if it can pay. Otherwise, or once it has nothing left to spend, the turn ends.
        if metres < wanted or points < weapon.cost:
            yield TurnState(state, points, ended=True), 1
            return
        results = self._attack(state, actor, weapon, target)
        self._branches.add(len(results))
        for after, chance in results.items():
            yield TurnState(after, points - weapon.cost, target, ended=points == weapon.cost), chance

    def _counted_attack(self, roll: Roll, state: State, actor: Combatant, weapon: Weapon, target: Combatant) -> State:
        self._attacks.add(1)
        return attack(roll, self._case, state, actor, weapon, target)

    def _end_turn(self, state: State, actor: Combatant, points: int) -> State:
        statuses = []
        for combatant, status in zip(self._case.combatants, state.statuses, strict=True):
            if not status.health:  # Nothing revives it later, so states that differ only in these can be merged.
                status = status._replace(position=(0, 0), bonus_ap=0, turn_damage=0)
            elif combatant is actor:
                status = status._replace(bonus_ap=costs.banked_ap(self._case.rules, points))
            elif status.turn_damage:  # F4: it is forgotten when the turn ends.
                status = status._replace(turn_damage=0)
            statuses.append(status)
        return state._replace(statuses=tuple(statuses))


def _recover(state: State, actor: Combatant) -> State:
    """P6: 1 grit heals a quarter of Health, and at least 1."""
    status = state.of(actor)
    health = min(actor.health, status.health + max(1, actor.health // 4))
    return state.with_status(actor, status._replace(health=health, grit=status.grit - 1))


def _choose_target(state: State, actor: Combatant, enemies: list[Combatant]) -> Distribution[Combatant]:
    """Of equals, `min` takes the first listed."""
    if actor.orders.target == "random":
        return uniform(enemies)
    if actor.orders.target == "weakest":
        return certain(min(enemies, key=lambda enemy: (state.of(enemy).health, distance(state, actor, enemy))))
    return certain(min(enemies, key=lambda enemy: distance(state, actor, enemy)))


def _move_toward(state: State, actor: Combatant, target: Combatant, metres: int) -> State:
    """C2: with each metre, x and y each take a step toward the target, or stay once level."""
    status = state.of(actor)
    (x, y), (target_x, target_y) = status.position, state.of(target).position
    position = x + max(-metres, min(metres, target_x - x)), y + max(-metres, min(metres, target_y - y))
    return state.with_status(actor, status._replace(position=position))
