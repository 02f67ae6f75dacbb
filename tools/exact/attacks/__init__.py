"""One attack, with a file for each setting of the `rolls` switch."""

from tools.exact.attacks import d12, d20, step_dice, three_d6
from tools.exact.case import Case, Combatant, Weapon
from tools.exact.distributions import Roll
from tools.exact.state import State, spend_ammunition

_BY_ROLLS = {"d12": d12.attack, "three_d6": three_d6.attack, "d20": d20.attack, "step_dice": step_dice.attack}


def attack(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    """The state after one attack. The target is in range, and the attack has been paid for."""
    state = spend_ammunition(state, attacker, weapon)
    return _BY_ROLLS[case.rules.rolls](roll, case, state, attacker, weapon, target)
