"""What a turn has to spend, and what moves and reactions cost: the table of turns in docs/rules.md.

Points are AP for a combatant that has those, and otherwise actions.
"""

import math

from tools.exact.case import Combatant, Rules, Weapon
from tools.exact.state import Status


def starting_points(rules: Rules, actor: Combatant, status: Status) -> int:
    if actor.actions is not None:  # D2, P4, S4, N2
        return actor.actions
    return max(0, rules.base_ap + actor.speed + status.bonus_ap - status.ap_owed)  # F1, F15, C12


def free_metres(rules: Rules, actor: Combatant) -> int:
    """P4, S4"""
    return actor.speed if rules.turn == "move_and_action" else 0


def pay_for_move(actor: Combatant, points: int, free: int, wanted: int) -> tuple[int, int, int]:
    """How many of the `wanted` metres it can move, and the points and free metres that it then has left.

    Free metres go first, and what is left of a paid move is lost.
    """
    metres = min(wanted, free + points * actor.move)
    if metres <= free:
        return metres, points, free - metres
    return metres, points - math.ceil((metres - free) / actor.move), 0


def pay_for_free_attack(rules: Rules, attacker: Combatant, status: Status, weapon: Weapon) -> Status | None:
    """N7: its one reaction, and if it has AP, the weapon's from its next turn (F15). None if it cannot pay."""
    if status.reacted:
        return None
    if attacker.actions is not None:
        return status._replace(reacted=True)
    if weapon.cost > starting_points(rules, attacker, status):
        return None
    return status._replace(reacted=True, ap_owed=weapon.cost)


def banked_ap(rules: Rules, actor: Combatant, points_left: int) -> int:
    """F2, N2"""
    return min(points_left, rules.bonus_ap_cap) if actor.actions is None else 0
