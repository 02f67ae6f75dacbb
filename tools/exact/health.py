"""What a hit does to its target, and who dies after the fight."""

from tools.exact import damage_types, gear
from tools.exact.case import Combatant, Rules, Weapon
from tools.exact.dice import Dice, Die, dice_distribution, die, step_dice
from tools.exact.distributions import Roll, total
from tools.exact.state import State, Status, may_spend_luck, spend_luck

LUCK_HEALING = Dice((Die(6), Die(6)))  # P7
BASIC_ROLL = 10  # P1
ENDURANCE_DIFFICULTY = 7  # S7


def damage_after_gear(rules: Rules, weapon: Weapon, target: Combatant, status: Status, damage: int) -> int:
    """What is left of a whole hit after N4, A1 and A2."""
    return gear.reduce_damage(rules, target, status, damage_types.scale(rules, weapon, target, damage), weapon.melee)


def take_hit(
    roll: Roll, rules: Rules, state: State, weapon: Weapon, target: Combatant, damage: int, stun: int = 0
) -> State:
    """`damage` is the whole hit, before its type and gear count. Under S4, `stun` is part of it."""
    status = gear.mark_for_wear(rules, target, state.of(target))
    threshold = gear.threshold(target, status)  # N5: armour counts for the hit that breaks it.
    reduced = damage_after_gear(rules, weapon, target, status, damage)
    status, taken = gear.sacrifice(target, status, reduced, weapon.melee)
    lost = taken
    if rules.harm == "threshold":  # F4
        lost, remainder = divmod(status.turn_damage + taken, threshold)
        status = status._replace(turn_damage=min(remainder, gear.threshold(target, status) - 1))
    elif rules.harm == "stun_and_wounds":
        wounds = max(0, taken - damage_types.scale(rules, weapon, target, stun))  # S4: gear comes off wounds first.
        # S7 asks only whether wounds are past Life Points, and not by how many.
        status = status._replace(wounds=min(status.wounds + wounds, target.health + 1))
    if lost:
        status = status._replace(health=max(0, status.health - lost))
        state = state._replace(health_lost=True)

    if rules.harm == "health_and_grit" and taken >= target.health:  # P5
        status = status._replace(dead=True)
    elif not status.health and may_spend_luck(state, target, "heal"):  # P7
        state = spend_luck(state, target)
        status = status._replace(health=min(target.health, roll(dice_distribution(LUCK_HEALING))))
    return state.with_status(target, status)


def kill(rules: Rules, state: State, target: Combatant) -> State:
    """D6: no gear stops it or is spent on it, but it counts for wear (A6)."""
    status = gear.mark_for_wear(rules, target, state.of(target))
    return state.with_status(target, status._replace(health=0, dead=True))._replace(health_lost=True)


def max_useful_damage(target: Combatant) -> int:
    """All hits of this much or more have the same effect on the target, whatever its status. They can be merged."""
    absorbable = target.armour.reduction + target.shield.reduction + (target.armour.durability or 0)
    enough = target.health * (target.threshold + target.armour.threshold) + absorbable
    return 2 * enough if target.resists else enough  # N4


def attribute_dice(combatant: Combatant, status: Status, attribute: str) -> Dice:
    """S6: with wounds of half its Life Points or more, it rolls two steps lower. A step is 2 faces."""
    steps_lower = 2 if 2 * status.wounds >= combatant.health else 0
    return step_dice(combatant.attributes[attribute] - 2 * steps_lower)


def death_chance(rules: Rules, combatant: Combatant, status: Status, side_won: bool) -> float:
    """C8: the chance that it is dead once the fight is over."""
    if status.dead:
        return 1
    if rules.harm == "health_and_grit" and not status.health:
        # P6: each failed Guts roll costs 1 grit, and a failure with none left kills.
        modifier = combatant.attributes["guts"] - 10
        failure = sum(chance for face, chance in die(20).items() if face + modifier < BASIC_ROLL)
        return failure ** (status.grit + 1)
    if rules.harm == "stun_and_wounds" and status.wounds >= combatant.health:  # S7
        if not side_won:
            return 1
        if status.wounds > combatant.health:
            dice = (attribute_dice(combatant, status, name) for name in ("vitality", "willpower"))
            endurance = total(*map(dice_distribution, dice))
            return sum(chance for number, chance in endurance.items() if number < ENDURANCE_DIFFICULTY)
    return 0
