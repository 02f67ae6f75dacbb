"""A script as data: lines of "when this, do that", which `tactics/script.py` follows."""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.records import Flag, Index, Int, record

MOST_LINES: Final = limits.COMBATANTS * limits.SCRIPT_LINES
LESS: Final = 1
EQUAL: Final = 2
MORE: Final = 4


class Subject(IntEnum):
    SELF = 0
    TARGET = 1
    ALLY = 2  # Any one.
    ENEMY = 3


class Figure(IntEnum):
    """What a test reads. A state is 0 or 1."""

    ROUND = 0
    AP = 1
    ALLIES = 2
    ENEMIES = 3
    HEALTH = 4
    DISTANCE = 5
    BULLETS = 6
    ARMOUR = 7
    GRIT = 8
    HELD = 9
    HIDDEN = 10
    IN_COVER = 11
    DOWN = 12
    CONDITION = 13


class Deed(IntEnum):
    """What a line does. Those up to RETREAT have a target."""

    ATTACK = 0
    USE = 1
    GRAPPLE = 2
    SEIZE = 3
    ASSIST = 4
    APPROACH = 5
    RETREAT = 6
    MOVE = 7
    TAKE_COVER = 8
    WORK = 9
    FLEE = 10
    AIM = 11
    DODGE = 12
    ESCAPE = 13
    HIDE = 14
    RECOVER = 15
    SURRENDER = 16
    END_TURN = 17
    SIMPLE = 18
    TACTICAL = 19


class Pick(IntEnum):
    """Which of the targets that fit."""

    NEAREST = 0
    FARTHEST = 1
    WEAKEST = 2
    STRONGEST = 3
    DEADLIEST = 4
    RANDOM = 5


class Among(IntEnum):
    ENEMIES = 0
    ALLIES = 1
    OWN_SIDE = 2  # The actor too.
    SELF = 3


@record(fixed=True)
class Test:
    group: Index  # A bit for the tests that are joined by "and". A line holds if any group does.
    subject: Index
    figure: Index
    outcomes: Index  # Those of LESS, EQUAL and MORE that pass.
    negated: Flag
    percent: Flag
    number: Int
    source: Int  # The condition's source, or NOBODY if nothing in the scenario gives it.


@record(fixed=True)
class Line:
    """As one member follows it, since weapons and abilities are numbered by their owner."""

    deed: Index
    verb: Index  # What it does once it is near enough, if anything.
    pick: Index
    among: Index
    groups: Index  # The bits of all its groups. With none it never fires, as for a member without the weapon.
    test_count: Index
    counter: Index  # In `fight.firings`. All who follow one script share it.
    is_last: Flag
    named: Int  # The only target that it will take, or NOBODY.
    slot: Int  # A weapon, an ability or an objective. NOBODY for the first usable weapon.
    mutation: Int
    metres: Int  # How near to come, or how far to get.
    x: Int
    y: Int
    tests: Annotated[list[Test], limits.SCRIPT_TESTS]
