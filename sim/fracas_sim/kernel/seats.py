"""The records through which Python plays many fights at once, with some sides decided from outside."""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim.kernel.minds import Decision, Orders
from fracas_sim.kernel.records import Bits, Flag, Int, Long, Single, record

MOST_SEATS: Final = 1 << 20
MOST_OPTIONS: Final = 1 << 14
MOST_FIGURES: Final = 1 << 14


class Command(IntEnum):
    """What a seat's `choice` can be, besides an option of the menu."""

    SKIP = -1
    DEAL = -2  # Start the fight of its `seed` and `number`.
    LOAD = -3  # Leave its fight in the record, with the menu spelt out.
    LOOK = -4  # Fill its sight as its `viewer` sees the fight.
    RESEED = -5  # Keep all that players can see, and draw the dice to come and any rolled luck pool from its `seed`.


class Basic(IntEnum):
    """The first options of the menu."""

    END_TURN = 0
    AIM = 1
    DODGE = 2
    ESCAPE = 3
    HIDE = 4
    RECOVER = 5
    TO_EDGE = 6
    FLEE = 7
    SURRENDER = 8


BASICS: Final = len(Basic)
STEPS: Final = 16  # 1 m in each of eight directions, clockwise from north, and then a longer move in each.
LONG_STEP_AP: Final = 4


class Clock(IntEnum):
    """The first figures of an observation."""

    ROUND = 0
    ROUNDS_LEFT = 1
    POINTS = 2
    FREE_METRES = 3
    AIM = 4
    QUIET_ROUNDS = 5
    OWN_PROGRESS = 6
    ENEMY_PROGRESS = 7


class Column(IntEnum):
    """The figures of an observation for each combatant."""

    IS_ACTOR = 0
    IS_ALLY = 1
    STANDING = 2
    IS_OBJECT = 3
    DX = 4
    DY = 5
    DISTANCE = 6
    HEALTH = 7
    FULL_HEALTH = 8
    THRESHOLD = 9
    CARRIED = 10
    REDUCTION = 11
    ARMOUR = 12
    SHIELD = 13
    BULLETS = 14
    BONUS_AP = 15
    THREAT = 16
    RANGE = 17
    HELD = 18
    HIDDEN = 19
    IN_COVER = 20
    CONDITIONS = 21


CLOCK: Final = len(Clock)
COLUMNS: Final = len(Column)


@record()
class Seat:
    """One fight of a batch."""

    seed: Bits
    number: Long
    choice: Int
    gives_orders: Flag  # `orders` replace the actor's standing orders before it acts.
    refused: Flag  # The choice was not legal, so nothing happened.
    over: Flag
    actor: Int
    side: Int
    viewer: Int  # Whose sight it is: the actor's, and once the fight is over, that of whoever was asked last.
    round: Int
    winner: Int
    sides_standing: Int  # A bit for each.
    out_of_time: Flag
    orders: Orders


@record()
class Seats:
    seats: Annotated[list[Seat], MOST_SEATS]


@record()
class Mask:
    legal: Annotated[list[Flag], MOST_OPTIONS]


@record()
class Sight:
    figures: Annotated[list[Single], MOST_FIGURES]


@record()
class Spelt:
    action: Decision
    cost: Int


@record()
class Spelling:
    options: list[Spelt]


@record()
class Batch:
    """Where Python's arrays are, how the menu is laid out, and how far a step has got."""

    seats: Long  # An address, or 0 for an ordinary run.
    snapshots: Long
    masks: Long
    sights: Long
    spelling: Long
    snapshot_bytes: Long
    next: Long
    last: Long
    under_way: Flag  # The fight of seat `next` is in the record.
    may_leave: Flag
    weapons: Int  # Columns for weapons: the most that anyone lists, and fists.
    abilities: Int  # The most that anyone lists, and in a chaos zone a mutation.
    first_target: Int  # The options for each combatant start here.
    per_target: Int
    options: Int
