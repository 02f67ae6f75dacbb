"""The kernel's enums. Those that a scenario sets have the same values as in the protos."""

from enum import IntEnum


class Status(IntEnum):
    """Why the kernel returned."""

    DONE = 0
    PAUSED = 1  # Its budget of actions is spent.
    WAITING = 2  # It needs a decision from outside.


class Feature(IntEnum):
    """A bit for each group of rules that a scenario can do without."""

    ACTIONS = 1 << 0  # Turns have actions instead of AP.
    TO_HIT = 1 << 1  # Attacks roll to hit.
    GRIT = 1 << 2
    WOUNDS = 1 << 3
    LUCK = 1 << 4
    MANOEUVRES = 1 << 5  # A style that does more than walk and attack, or a state that only such a style causes.
    BLASTS = 1 << 6
    GROUND = 1 << 7
    ABILITIES = 1 << 8  # Or conditions, or mutations.
    OBJECTIVES = 1 << 9
    OBJECTS = 1 << 10
    ITEM_TESTS = 1 << 11
    VALUES = 1 << 12  # Gear or stims have a value in chips.
    LOOKAHEAD = 1 << 13
    SCRIPTS = 1 << 14
    MAP = 1 << 15  # Or `blocking`.
    ANY = (1 << 16) - 1
    STOP = 1 << 16  # The record holds a stop between the fights of a day, instead of a fight.


class TurnKind(IntEnum):
    ACTION_POINTS = 1
    TWO_ACTIONS = 2
    MOVE_AND_ACTION = 3


class DiceSystem(IntEnum):
    D12 = 1
    THREE_D6 = 2
    D20 = 3
    STEP_DICE = 4


class Style(IntEnum):
    EXTERNAL = 0  # An agent or an environment decides.
    SIMPLE = 1
    RANDOM = 2
    TACTICAL = 3
    LOOKAHEAD = 4
    SCRIPT = 5  # The kernel has no `adaptive`: that is `tactical` with a plan.


class TargetOrder(IntEnum):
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
    JUDGED = 4


class LuckOrder(IntEnum):
    NEVER = 1
    ASSETS = 2
    MAXIMISE = 3
    HEAL = 4
    JUDGED = 5


class RecoverOrder(IntEnum):
    BY_VALUE = 0  # When it is worth more than an attack.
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


class ExitKind(IntEnum):
    FLED = 1
    SURRENDERED = 2


class DamageTrack(IntEnum):
    """Where damage goes under stun and wounds."""

    WOUNDS = 1
    STUN = 2
    BASIC = 3


class GroundKind(IntEnum):
    DIFFICULT = 1
    CLIMB = 2
    COVER = 3


class Trigger(IntEnum):
    CHOSEN = 0
    ALWAYS = 1
    TURN_STARTS = 2
    HITS = 3
    IS_HIT = 4


class TargetKind(IntEnum):
    SELF = 1
    ALLY = 2
    ENEMY = 3


class ObjectiveKind(IntEnum):
    EFFORT = 0
    SUCCESSES = 1
    ROUNDS = 2


class CheckPurpose(IntEnum):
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
    LOCK = 13


class RollPurpose(IntEnum):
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
    """What is counted for each combatant in each fight. No count can exceed `limits.DAMAGE_TAKEN`."""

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
    """Further counts, kept only in a fight with features."""

    GRIT_SPENT = 0
    LUCK_SPENT = 1
    STUN = 2
    WOUNDS = 3
    SHOCK = 4
    ABILITIES_USED = 5
    ENERGY_SPENT = 6
    FLED = 7
    SURRENDERED = 8


class Event(IntEnum):
    """Logged for replays, with a combatant and these values. One that "closes" earlier events has them as parts."""

    DIE = 0  # faces, face, exploded, subtracted
    KEPT = 1  # how many of the last dice were rolled together, the one face that counts, whether it is subtracted
    OPPOSED = 2  # closes the dice before it, which set the next check's number
    ROLLED = 3  # bonus, total; closes the dice before it
    ROLLED_FOR = 4  # amount, margin, a condition's source; closes the roll before it
    CHECKED = 5  # purpose, number, success, automatic result, stunt; closes the roll before it
    TURN_STARTED = 6  # points, bonus AP, round, free metres
    TURN_LOST = 7
    TURN_ENDED = 8  # AP banked, AP wasted
    MOVED = 9  # x, y, metres, points, difficult metres, 1 for cover + 2 for a failed climb; closes its steps
    SHOVED = 10  # x, y, metres
    ACTED = 11  # action kind, target, slot, points; an attack means its weapon's test (D10)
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
    REVIVED = 26  # whether it had to get up on another square, x, y
    GRIT_LOST = 27  # grit left
    GRAPPLED = 28  # by whom, weapon seized
    RELEASED = 29
    HID = 30
    REVEALED = 31
    ABILITY_USED = 32  # slot, target, uses left, energy left, mutation
    AP_GRANTED = 33  # AP, whether usable at once
    CONDITION_GAINED = 34  # source, turns, health
    CONDITION_ENDED = 35  # source, health
    MUTATED = 36  # mutation
    PROGRESSED = 37  # objective, done
    OBJECTIVE_MET = 38  # objective; its combatant is meaningless
    WEAR_ROLLED = 39  # item, face, durability left
    STEPPED = 40  # x, y
    DOOR_CHANGED = 41  # door, state, broken
