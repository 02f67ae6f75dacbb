"""Walking toward a target (C2), and the free attacks that this draws (N7)."""

from tools.exact import costs
from tools.exact.attacks import attack
from tools.exact.case import Case, Combatant
from tools.exact.distributions import Roll
from tools.exact.state import State, distance, is_empty, is_usable, standing


def walk(roll: Roll, case: Case, state: State, mover: Combatant, target: Combatant, metres: int) -> State:
    """With each metre, x and y each take a step toward the target, or stay once level. It stops if it goes down."""
    goal_x, goal_y = state.of(target).position
    for _ in range(metres):
        x, y = state.of(mover).position
        square = x + max(-1, min(1, goal_x - x)), y + max(-1, min(1, goal_y - y))
        if case.rules.free_attacks:
            for other in case.combatants:
                if other.side != mover.side and other in standing(case, state):
                    state = _free_attack(roll, case, state, other, mover, square)
                    if not state.of(mover).health:
                        return state
        state = _place(state, mover, square)
    return state


def _free_attack(
    roll: Roll, case: Case, state: State, attacker: Combatant, mover: Combatant, square: tuple[int, int]
) -> State:
    """One attack, if a step to `square` takes the mover out of the attacker's reach."""
    status = state.of(attacker)
    weapon = next(
        weapon
        for weapon in attacker.weapons
        if weapon.melee and is_usable(status, weapon) and not is_empty(status, weapon)
    )
    leaves = distance(state, attacker, mover) <= weapon.reach < distance(_place(state, mover, square), attacker, mover)
    paid = costs.pay_for_free_attack(case.rules, attacker, status, weapon)
    if not leaves or paid is None or attacker.orders.react == "never":
        return state
    return attack(roll, case, state.with_status(attacker, paid), attacker, weapon, mover)


def _place(state: State, mover: Combatant, square: tuple[int, int]) -> State:
    return state.with_status(mover, state.of(mover)._replace(position=square))
