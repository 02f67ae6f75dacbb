"""What the kernel reports when it is watched."""

from enum import IntEnum


class Event(IntEnum):
    """Each has a combatant, and the figures listed here."""

    DIE = 0  # faces, face, exploded, subtracted
    KEPT = 1  # how many of the last dice were thrown together, the one face that counts, whether it is subtracted
    OPPOSED = 2  # closes the dice before it, which set the next check's number
    ROLLED = 3  # bonus, total; closes the dice before it
    ROLLED_FOR = 4  # amount, margin, a condition's source; closes the roll before it
    CHECKED = 5  # purpose, number, success, fate, stunt; closes the roll before it
    TURN_STARTED = 6  # points, bonus AP, round, free metres
    TURN_LOST = 7
    TURN_ENDED = 8  # AP banked, AP wasted
    MOVED = 9  # x, y, metres, points, difficult metres, 1 for cover + 2 for a slip
    SHOVED = 10  # x, y, metres
    ACTED = 11  # verb, target, slot, points; an attack stands for the test of its weapon
    ATTACKED = 12  # target, weapon, ammunition left, damage kept, covered; closes any rolls before it
    WEAPON_SACRIFICED = 13  # weapon, damage kept; closes any rolls before it
    SHIELD_SACRIFICED = 14  # damage blocked
    ARMOUR_SACRIFICED = 15  # points, durability left
    STUNT_SPENT = 16  # use, amount
    FUMBLED = 17  # ally, weapon
    LUCK_PUSHED = 18  # success
    LUCK_SPENT = 19  # use, damage
    REDUCED = 20  # damage taken off the next hit
    SPLIT = 21  # the stun, wounds and shock of the next damage
    DAMAGED = 22  # damage, health lost, health left, damage carried
    DOWNED = 23
    KILLED = 24
    HEALED = 25  # amount, health
    REVIVED = 26
    GRIT_LOST = 27  # grit left
    GRAPPLED = 28  # by whom, weapon seized
    RELEASED = 29
    HID = 30
    REVEALED = 31
    ABILITY_USED = 32  # slot, target, uses left, energy left, mutation
    AP_GRANTED = 33  # AP, at once
    CONDITION_GAINED = 34  # source, turns, health
    CONDITION_ENDED = 35  # source, health
    MUTATED = 36  # mutation
    PROGRESSED = 37  # objective, done
    OBJECTIVE_MET = 38  # objective; its combatant means nothing
    WEAR_ROLLED = 39  # item, face, durability left
