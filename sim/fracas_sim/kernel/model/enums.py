"""The kernel's enums. Those that a scenario sets have the same values as in the protos."""

from enum import IntEnum


class Status(IntEnum):
    """Why the kernel returned."""

    DONE = 0
    PAUSED = 1  # Its budget of actions is spent.
    WAITING = 2  # It needs a decision from outside.


class Feature(IntEnum):
    """A bit for each group of rules that a scenario can do without, and for each value of its three main switches."""

    TWO_ACTIONS = 1 << 0
    MOVE_AND_ACTION = 1 << 1
    THREE_D6 = 1 << 2
    D20 = 1 << 3
    STEP_DICE = 1 << 4
    GRIT = 1 << 5
    WOUNDS = 1 << 6
    LUCK = 1 << 7
    MANOEUVRES = 1 << 8  # A style that does more than walk and attack, or a state that only such a style causes.
    BLASTS = 1 << 9
    GROUND = 1 << 10
    ABILITIES = 1 << 11  # Or conditions, or mutations.
    OBJECTIVES = 1 << 12
    OBJECTS = 1 << 13
    ITEM_TESTS = 1 << 14
    VALUES = 1 << 15  # Gear or stims have a value in chips.
    LOOKAHEAD = 1 << 16
    SCRIPTS = 1 << 17
    MAP = 1 << 18  # Or `blocking`.
    WEAPON_LIMITS = 1 << 19  # A weapon has a clip, a rate or several attacks.
    MEMBER_ACTIONS = 1 << 20  # Someone has actions where the rest have AP.
    DAMAGE_TYPES = 1 << 21
    ARMOUR_BONUS = 1 << 22  # Armour adds to defence, or adds to a threshold and can break.
    ARRIVALS = 1 << 23  # Or summons.
    REACTIONS = 1 << 24
    PLOT_POINTS = 1 << 25
    MORALE = 1 << 26
    ANY = (1 << 27) - 1  # Anything beyond the simplest rules.
    ACTION_POINTS = 1 << 27
    D12 = 1 << 28
    THRESHOLDS = 1 << 29
    HEALTH = 1 << 30  # With no grit.
    CROWD = 1 << 31  # More combatants than one `Group` holds.
    STOP = 1 << 32  # The record holds a stop between the fights of a day, instead of a fight.
    ACTIONS = TWO_ACTIONS | MOVE_AND_ACTION  # In place of AP.
    TO_HIT = THREE_D6 | D20 | STEP_DICE
    # The switches. A scenario has exactly one bit of each.
    TURN = ACTION_POINTS | ACTIONS
    ROLLS = D12 | TO_HIT
    HARM = THRESHOLDS | HEALTH | GRIT | WOUNDS


class TurnKind(IntEnum):
    ACTION_POINTS = 1
    TWO_ACTIONS = 2
    MOVE_AND_ACTION = 3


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


class ReactOrder(IntEnum):
    NEVER = 1
    FREE_ATTACKS = 2
    ALWAYS = 3
    JUDGED = 4


class PlotOrder(IntEnum):
    NEVER = 1
    TO_SUCCEED = 2
    TO_SURVIVE = 3
    JUDGED = 4


class Susceptibility(IntEnum):
    """To a type of damage. Under d12 rolls, -1 and 1 are also the advantage that it gives."""

    IMMUNE = -2
    RESISTS = -1
    NORMAL = 0
    VULNERABLE = 1


class ExitKind(IntEnum):
    """Why a combatant is not in the fight, though it is not down."""

    FLED = 1
    SURRENDERED = 2
    ABSENT = 3  # It has yet to arrive, or to be summoned.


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
    TURN_ENDS = 5
    ROUND_STARTS = 6
    ROUND_ENDS = 7
    ATTACKS = 8
    IS_ATTACKED = 9
    ROLLS = 10
    CRITICAL = 11
    DROPS = 12
    HALF_HEALTH = 13
    GOES_DOWN = 14
    ENEMY_ENTERS = 15
    ENEMY_LEAVES = 16


class Who(IntEnum):
    """Whom an event must happen to, to set off an ability."""

    SELF = 1
    ALLY = 2
    ENEMY = 3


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
    MORALE = 14


class RollPurpose(IntEnum):
    DAMAGE = 1
    HEALING = 2
    EFFORT = 3
    CONDITION = 4
    SETBACK = 5
    INITIATIVE = 6
    EXTRA_DAMAGE = 7
    SUMMONS = 8


class ModifierSource(IntEnum):
    BASE = 1
    ATTRIBUTE = 2
    SKILL = 3
    CONDITION = 4
    ABILITY = 5
    AIM = 6
    DODGE = 7
    STUNT = 8
    COVER = 9
    ARMOUR = 10
    LONG_RANGE = 11
    RESISTANCE = 12
    VULNERABILITY = 13
    EXTRA_ACTIONS = 14
    WOUNDED = 15
    LUCK = 16


class ModifierKind(IntEnum):
    BONUS = 1
    ADVANTAGE = 2
    SKILL_STEPS = 3
    ATTRIBUTE_STEPS = 4
    DIFFICULTY = 5
    DAMAGE = 6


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
    ABSENT = 9
    RELOADS = 10
    REACTIONS = 11
    PLOT_POINTS_SPENT = 12
    DAILY_USES_SPENT = 13


class AttackFlag(IntEnum):
    COVERED = 1
    LONG_RANGE = 2
    GRANTED = 4


class Event(IntEnum):
    """Logged for replays, with a combatant and these values. One that "closes" earlier events has them as parts."""

    DIE = 0  # faces, face, exploded, rerolled
    KEPT = 1  # how many of the last dice were rolled together, the one face that counts, whether it is subtracted
    OPPOSED = 2  # closes the dice before it, which set the next check's number
    ROLLED = 3  # bonus, total; closes the dice before it
    ROLLED_FOR = 4  # purpose, margin, a condition's source, the total kept; closes the rolls before it
    CHECKED = 5  # purpose, number, success, automatic result, stunt; closes the roll before it
    TURN_STARTED = 6  # points, bonus AP, round, free metres, AP owed
    TURN_LOST = 7
    TURN_ENDED = 8  # AP banked, AP wasted
    MOVED = 9  # x, y, metres, points, difficult metres, 1 for cover + 2 for a failed climb; closes its steps
    SHOVED = 10  # x, y, metres
    ACTED = 11  # action kind, target, slot, points; an attack means its weapon's test (D10)
    ATTACKED = 12  # target, weapon, ammunition left, damage kept, `AttackFlag`s, loaded; closes any rolls before it
    WEAPON_SACRIFICED = 13  # weapon, damage kept; closes any rolls before it
    SHIELD_SACRIFICED = 14  # damage blocked
    ARMOUR_SACRIFICED = 15  # points, durability left
    STUNT_SPENT = 16  # use, amount
    FUMBLED = 17  # ally, weapon
    LUCK_PUSHED = 18  # success
    LUCK_SPENT = 19  # use, damage
    REDUCED = 20  # damage taken off the next hit
    SPLIT = 21  # the stun, wounds and shock of the next damage
    DAMAGED = 22  # damage, health lost, health left, damage carried, threshold
    DOWNED = 23
    KILLED = 24
    HEALED = 25  # amount, health
    REVIVED = 26  # whether it had to get up on another square, x, y
    GRIT_LOST = 27  # grit left
    GRAPPLED = 28  # by whom, weapon seized
    RELEASED = 29
    HID = 30
    REVEALED = 31
    ABILITY_USED = 32  # slot, target, uses left, energy left, mutation, points
    AP_GRANTED = 33  # AP or actions, whether usable at once
    CONDITION_GAINED = 34  # source, turns, health
    CONDITION_ENDED = 35  # source, health
    MUTATED = 36  # mutation
    PROGRESSED = 37  # objective, done
    OBJECTIVE_MET = 38  # objective; its combatant is meaningless
    WEAR_ROLLED = 39  # item, face, durability left
    STEPPED = 40  # x, y
    DOOR_CHANGED = 41  # door, state, broken
    TERM = 42  # how many of the last dice make a term, explosions and rerolls aside; its `keep`; its factor
    MODIFIER = 43  # source, kind, amount, an attribute or a condition's source; for the next roll or attack
    PAID = 44  # the points for the next attack
    ROUND_STARTED = 45  # round; its combatant is meaningless
    SOAKED = 46  # what cover takes off the next hit
    TYPED = 47  # the type of the next damage, and the `Susceptibility` to it
    ARRIVED = 48  # as `REVIVED`
    AIM_ENDED = 49
    REDIRECTED = 50  # whom the attack was meant for
    ATTACK_LOST = 51  # target, weapon
    RECHARGE_ROLLED = 52  # slot, face, success, mutation
    MORALE_BROKEN = 53  # exit kind
    PLOT_POINTS_SPENT = 54  # points, amount, whether on damage, points left; closes its dice
