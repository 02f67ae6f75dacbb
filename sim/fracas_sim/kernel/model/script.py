"""A script as data: lines of "when this, do that", which `ai/script/interpreter.py` runs."""

from enum import IntEnum, auto
from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Bool, Int32, UInt16, record
from fracas_sim.kernel.model.action_kinds import LAST_KIND, SIGNATURES, ActionKind, ActionTarget, Signature

MAX_LINES: Final = limits.COMBATANTS * limits.SCRIPT_LINES
LESS: Final = 1
EQUAL: Final = 2
GREATER: Final = 4


class Subject(IntEnum):
    SELF = 0
    TARGET = 1
    ALLY = 2  # Any one.
    ENEMY = 3


class Quantity(IntEnum):
    """What a predicate reads. A state, such as HELD, is 0 or 1."""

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
    IN_SIGHT = 14
    LOADED = 15
    PLOT_POINTS = 16
    ENGAGED = 17
    AIMED_AT = 18
    AIMING = 19
    YET_TO_ACT = 20
    BESIDE_ALLY = 21
    ROBOT = 22
    ROLL = 23  # This and the rest are of the attack in progress, so only an ability can test them.
    MARGIN = 24
    MELEE = 25


class ScriptCommand(IntEnum):
    """What a line can do besides an `ActionKind`. The numbers continue from that enum's."""

    APPROACH = LAST_KIND + 1
    RETREAT = auto()
    TAKE_COVER = auto()
    BREAK_SIGHT = auto()
    HOLD_DOORWAY = auto()
    SIMPLE = auto()
    TACTICAL = auto()


class TargetSelector(IntEnum):
    NEAREST = 0
    FARTHEST = 1
    WEAKEST = 2
    STRONGEST = 3
    DEADLIEST = 4
    RANDOM = 5


class TargetGroup(IntEnum):
    ENEMIES = 0
    ALLIES = 1
    OWN_SIDE = 2  # The actor too.
    SELF = 3
    NONE = 4  # The line has no target.


@record(fixed=True)
class Predicate:
    group: UInt16  # A bit shared by predicates that are joined by "and". A test holds if any group does.
    subject: UInt16
    quantity: UInt16
    outcomes: UInt16  # Those of LESS, EQUAL and GREATER that pass.
    negated: Bool
    percent: Bool
    number: Int32
    source: Int32  # The condition's source, or NONE if nothing in the scenario gives it.


@record(fixed=True)
class Predicates:
    """A test in the language of scripts: the `when` of a line or of morale, or an ability's `test`."""

    groups: UInt16  # The bits of its predicates' groups. With none it never holds.
    count: UInt16
    items: Annotated[list[Predicate], limits.SCRIPT_TESTS]


@record(fixed=True)
class ScriptLine:
    """A line as bound to one member, since each member numbers its own weapons and abilities."""

    action: UInt16  # An `ActionKind` or a `ScriptCommand`.
    selector: UInt16
    target_group: UInt16  # A `TargetGroup`.
    counter: UInt16  # In `fight.firings`. All who follow one script share it.
    is_last: Bool
    at_long_range: Bool
    named: Int32  # The only target that it will take, or NONE.
    slot: Int32  # A weapon, an ability, a task or a door, or NONE for the first that fits.
    mutation: Int32
    metres: Int32  # How near to come, or how far to get.
    x: Int32
    y: Int32
    when: Predicates  # It never holds for a member that lacks the weapon or the ability.


def signature_of(kind: ActionKind | ScriptCommand) -> Signature:
    if isinstance(kind, ActionKind):
        return SIGNATURES[kind]
    has_target = kind in (ScriptCommand.APPROACH, ScriptCommand.RETREAT)
    return Signature(kind.name.lower(), ActionTarget.ANY if has_target else ActionTarget.NONE)
