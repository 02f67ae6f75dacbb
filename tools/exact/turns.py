"""One turn of the `simple` style, in the four steps of docs/tactics.md."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from tools.exact import costs, limits
from tools.exact.attacks import attack
from tools.exact.case import Case, Combatant, Weapon
from tools.exact.distributions import Distribution, Roll, cached_outcomes, certain, merge, uniform
from tools.exact.movement import walk
from tools.exact.state import State, distance, is_empty, is_usable, set_loaded, standing, standing_sides


class TurnState(NamedTuple):
    """A point within a turn."""

    state: State
    points: int  # AP or actions left.
    free_metres: int = 0
    target: Combatant | None = None
    ended: bool = False


class TurnSolver:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._attacks = limits.WorkBudget(limits.MAX_ATTACKS, "different attacks")
        self._branches = limits.WorkBudget(limits.MAX_BRANCHES, "branches within turns")
        self._attack = cached_outcomes(self._counted_attack)
        self._walk = cached_outcomes(self._counted_walk)
        self._end = cache(partial(end_turn, case))

    def play(self, state: State, actor: Combatant) -> Distribution[State]:
        """The states in which this turn can end."""
        rules, status = self._case.rules, state.of(actor)
        if not status.health or status.absent:  # C6, N6
            return certain(state)
        points = costs.starting_points(rules, actor, status)
        state = state.with_status(actor, status._replace(bonus_ap=0, reacted=False, ap_owed=0))
        if actor.orders.recover == "when_hurt" and status.grit and 2 * status.health <= actor.health:
            return certain(_recover(state, actor))

        ongoing = certain(TurnState(state, points, costs.free_metres(rules, actor)))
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
        """What can follow from the first of the four steps that has anything to do, each with its chance."""
        state, points, free_metres, target, _ = progress
        status = state.of(actor)
        if not status.health:  # C12
            yield progress._replace(ended=True), 1
            return

        # 1. Choose a target, and keep it until it is down.
        if target is None or not state.of(target).health:
            if enemies := self._enemies(state, actor):
                for target, chance in _choose_target(state, actor, enemies).items():
                    yield progress._replace(target=target), chance
            elif len(standing_sides(self._case, state)) > 1:  # N6: they have yet to arrive.
                yield progress._replace(ended=True), 1
            else:  # C7
                yield TurnState(state, points=0, ended=True), 1
            return

        # 2. Take the first listed usable weapon, and reload it if it is empty (N1).
        weapon = next(weapon for weapon in actor.weapons if is_usable(status, weapon))
        if is_empty(status, weapon):
            if points < weapon.reload_cost:
                yield progress._replace(ended=True), 1
            else:
                reloaded = set_loaded(state, actor, weapon, weapon.clip)
                yield progress._replace(state=reloaded, points=points - weapon.reload_cost), 1
            return

        # 3. Move until the target is in range, even if no attack can follow.
        if (wanted := distance(state, actor, target) - weapon.reach) > 0:
            metres, points, free_metres = costs.pay_for_move(actor, points, free_metres, wanted)
            for after, chance in self._counted(self._walk(state, actor, target, metres)).items():
                yield TurnState(after, points, free_metres, target, ended=metres < wanted), chance
            return

        # 4. Attack if it can pay. Otherwise, or once it has nothing left to spend, the turn ends.
        if points < weapon.cost:
            yield progress._replace(ended=True), 1
            return
        points -= weapon.cost
        for (after, last_target), chance in self._all_attacks(state, actor, weapon, target).items():
            # With no points it can still reload a weapon whose `reload` is 0.
            ended = not points and not any(other.clip and not other.reload_cost for other in actor.weapons)
            yield TurnState(after, points, free_metres, last_target, ended), chance

    def _enemies(self, state: State, actor: Combatant) -> list[Combatant]:
        return [other for other in standing(self._case, state) if other.side != actor.side]

    def _all_attacks(
        self, state: State, actor: Combatant, weapon: Weapon, target: Combatant
    ) -> Distribution[tuple[State, Combatant]]:
        """N3: the state after the attacks of one payment, and whom the last was made on."""
        results = certain((state, target))
        for _ in range(weapon.attacks):
            results = merge(
                (after, chance * attack_chance)
                for (before, last_target), chance in results.items()
                for after, attack_chance in self._next_attack(before, actor, weapon, last_target)
            )
        return results

    def _next_attack(
        self, state: State, actor: Combatant, weapon: Weapon, target: Combatant
    ) -> Iterator[tuple[tuple[State, Combatant], float]]:
        """It stays on its target while that stands, and then goes to another in range. Otherwise it is lost."""
        status, candidates = state.of(actor), [target]
        if not state.of(target).health:
            candidates = [
                other for other in self._enemies(state, actor) if distance(state, actor, other) <= weapon.reach
            ]
        if not candidates or not is_usable(status, weapon) or is_empty(status, weapon):
            yield (state, target), 1
            return
        for chosen, chance in _choose_target(state, actor, candidates).items():
            for after, attack_chance in self._counted(self._attack(state, actor, weapon, chosen)).items():
                yield (after, chosen), chance * attack_chance

    def _counted(self, results: Distribution[State]) -> Distribution[State]:
        self._branches.add(len(results))
        return results

    def _counted_walk(self, roll: Roll, state: State, actor: Combatant, target: Combatant, metres: int) -> State:
        self._attacks.add(1)
        return walk(roll, self._case, state, actor, target, metres)

    def _counted_attack(self, roll: Roll, state: State, actor: Combatant, weapon: Weapon, target: Combatant) -> State:
        self._attacks.add(1)
        return attack(roll, self._case, state, actor, weapon, target)


def end_turn(case: Case, state: State, actor: Combatant, points: int) -> State:
    statuses = []
    for combatant, status in zip(case.combatants, state.statuses, strict=True):
        if not status.health:  # Nothing revives it later, so states that differ only in these can be merged.
            status = status._replace(position=(0, 0), bonus_ap=0, reacted=False, ap_owed=0, turn_damage=0)
        elif combatant is actor:
            status = status._replace(bonus_ap=costs.banked_ap(case.rules, actor, points), turn_damage=0)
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
