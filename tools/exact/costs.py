"""What a turn has to spend, and what moves cost: the table of turns in docs/rules.md.

Points are AP under `action_points`, and otherwise actions.
"""

import math

from tools.exact.case import Combatant, Rules
from tools.exact.state import Status

METRES_PER_ACTION = 6  # D2


def starting_points(rules: Rules, actor: Combatant, status: Status) -> int:
    match rules.turn:
        case "action_points":  # F1, C12
            return max(0, rules.base_ap + actor.speed + status.bonus_ap)
        case "two_actions":  # D2
            return 2
        case "move_and_action":  # P4, S4
            return 1


def pay_for_move(rules: Rules, actor: Combatant, points: int, wanted: int) -> tuple[int, int]:
    """How many of the `wanted` metres it can move, and the points that it then has left."""
    match rules.turn:
        case "action_points":  # F1
            metres = min(wanted, points)
            return metres, points - metres
        case "two_actions":  # D2: what is left of a paid move is lost.
            metres = min(wanted, points * METRES_PER_ACTION)
            return metres, points - math.ceil(metres / METRES_PER_ACTION)
        case "move_and_action":  # P4, S4: the free move, and then the action. `simple` moves only once in such a turn.
            return (wanted, points) if wanted <= actor.speed else (min(wanted, 2 * actor.speed), 0)


def banked_ap(rules: Rules, points_left: int) -> int:
    """F2"""
    return min(points_left, rules.bonus_ap_cap) if rules.turn == "action_points" else 0
