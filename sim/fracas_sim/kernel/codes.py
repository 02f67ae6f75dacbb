"""The named numbers of the kernel. Those that a scenario sets have the same values as in the protos."""

from enum import IntEnum


class Status(IntEnum):
    """Why the kernel returned."""

    DONE = 0
    PAUSED = 1  # Its budget of actions is spent.
    WAITING = 2  # It needs a decision from outside.


class Verb(IntEnum):
    UNDECIDED = 0
    END_TURN = 1
    MOVE = 2
    ATTACK = 3


class Style(IntEnum):
    OUTSIDE = 0
    SIMPLE = 1
    RANDOM = 2
    TACTICAL = 3


class Target(IntEnum):
    BEST = 0
    NEAREST = 1
    WEAKEST = 2
    RANDOM = 3


class ArmourOrder(IntEnum):
    NEVER = 1
    TO_SURVIVE = 2
    TO_SAVE_HEALTH = 3
    ALWAYS = 4


class ShieldOrder(IntEnum):
    NEVER = 1
    TO_SURVIVE = 2
    ALWAYS = 3


class WeaponOrder(IntEnum):
    NEVER = 1
    ON_MISS = 2
    TO_FINISH = 3


class Outcome(IntEnum):
    """How a fight ended for the party, worst first."""

    LOST = 0
    DRAWN = 1
    WON = 2


class Count(IntEnum):
    """What is counted for each combatant in each fight. None can pass 2**20."""

    DOWN = 0
    DEAD = 1
    HEALTH_LOST = 2
    BULLETS_SPENT = 3
    SHOTS_SPENT = 4
    ARMOUR_LOST = 5
    SHIELD_LOST = 6
    WEAPONS_LOST = 7
    ITEMS_BROKEN = 8
    AP_USED = 9
    AP_BANKED = 10
    AP_WASTED = 11


class Event(IntEnum):
    """What the kernel reports when it is watched. Each has a combatant and the figures listed here."""

    DIE = 0  # faces, face, exploded, subtracted
    ROLLED = 1  # bonus, total; closes the dice before it
    TURN_STARTED = 2  # AP, bonus AP, round
    MOVED = 3  # x, y, metres, AP
    ATTACKED = 4  # target, weapon, ammunition left, damage kept; closes the rolls before it
    WEAPON_SACRIFICED = 5  # weapon, damage kept; closes the rolls before it
    SHIELD_SACRIFICED = 6  # damage blocked
    ARMOUR_SACRIFICED = 7  # points, durability left
    REDUCED = 8  # damage taken off
    DAMAGED = 9  # damage, health lost, health left, damage carried
    DOWNED = 10
    TURN_ENDED = 11  # AP banked, AP wasted
    WEAR_ROLLED = 12  # item, face, durability left
