"""The named numbers of the kernel. Those that a scenario sets have the same values as in the protos."""

from enum import IntEnum


class Status(IntEnum):
    """Why the kernel returned."""

    DONE = 0
    PAUSED = 1  # Its budget of actions is spent.
    WAITING = 2  # It needs a decision from outside.


class Feature(IntEnum):
    """A bit for each group of rules that a scenario can do without."""

    ACTIONS = 1 << 0  # Turns have no AP.
    TO_HIT = 1 << 1
    GRIT = 1 << 2
    WOUNDS = 1 << 3
    LUCK = 1 << 4
    MANOEUVRES = 1 << 5  # A style that does more than walk and attack, or a state that only such a one brings about.
    BLASTS = 1 << 6
    GROUND = 1 << 7
    ABILITIES = 1 << 8  # Or conditions, or mutations.
    OBJECTIVES = 1 << 9
    OBJECTS = 1 << 10
    ITEM_TESTS = 1 << 11
    VALUES = 1 << 12
    LOOKAHEAD = 1 << 13
    SCRIPTS = 1 << 14
    ANY = (1 << 15) - 1
    STOP = 1 << 15  # The record is no fight, but a stop between the fights of a day.


class Turn(IntEnum):
    ACTION_POINTS = 1
    TWO_ACTIONS = 2
    MOVE_AND_ACTION = 3


class Rolls(IntEnum):
    D12 = 1
    THREE_D6 = 2
    D20 = 3
    STEP_DICE = 4


class Verb(IntEnum):
    UNDECIDED = 0
    END_TURN = 1
    MOVE = 2
    ATTACK = 3
    USE = 4
    AIM = 5
    DODGE = 6
    ASSIST = 7
    GRAPPLE = 8
    SEIZE = 9
    ESCAPE = 10
    HIDE = 11
    RECOVER = 12
    WORK = 13
    FLEE = 14
    SURRENDER = 15
    OPEN_TURN = 16  # Nobody chooses this one.


class Style(IntEnum):
    OUTSIDE = 0
    SIMPLE = 1
    RANDOM = 2
    TACTICAL = 3
    LOOKAHEAD = 4
    SCRIPT = 5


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


class LuckOrder(IntEnum):
    NEVER = 1
    ASSETS = 2
    MAXIMISE = 3
    HEAL = 4
    JUDGED = 5


class RecoverOrder(IntEnum):
    WEIGHED = 0
    NEVER = 1
    WHEN_HURT = 2


class StuntOrder(IntEnum):
    DAMAGE = 1
    MOVE = 2
    DEFENCE = 3
    JUDGED = 4


class PushOrder(IntEnum):
    NEVER = 1
    ALWAYS = 2
    JUDGED = 3


class Left(IntEnum):
    FLED = 1
    SURRENDERED = 2


class Track(IntEnum):
    """Where damage goes under stun and wounds."""

    WOUNDS = 1
    STUN = 2
    BASIC = 3


class Ground(IntEnum):
    DIFFICULT = 1
    CLIMB = 2
    COVER = 3


class When(IntEnum):
    CHOSEN = 0
    ALWAYS = 1
    TURN_STARTS = 2
    HITS = 3
    IS_HIT = 4


class Whom(IntEnum):
    SELF = 1
    ALLY = 2
    ENEMY = 3


class Goal(IntEnum):
    EFFORT = 0
    SUCCESSES = 1
    ROUNDS = 2


class Purpose(IntEnum):
    """What a check is for."""

    ATTACK = 1
    BLAST = 2
    GRAPPLE = 3
    ESCAPE = 4
    CLIMB = 5
    HIDE = 6
    TASK = 7
    ABILITY = 8
    SAVE = 9
    CONDITION = 10
    DYING = 11
    ITEM = 12


class Amount(IntEnum):
    """What a roll is for."""

    DAMAGE = 1
    HEALING = 2
    EFFORT = 3
    CONDITION = 4
    SETBACK = 5
    INITIATIVE = 6


class Outcome(IntEnum):
    """How a fight ended for the party, worst first."""

    LOST = 0
    DRAWN = 1
    WON = 2


class Count(IntEnum):
    """What is counted for each combatant in each fight. None can pass `limits.DAMAGE_TAKEN`."""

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


class ExtraCount(IntEnum):
    """What is counted besides, in a fight with features."""

    GRIT_SPENT = 0
    LUCK_SPENT = 1
    STUN = 2
    WOUNDS = 3
    SHOCK = 4
    ABILITIES_USED = 5
    ENERGY_SPENT = 6
    FLED = 7
    SURRENDERED = 8
