"""The kernel's output records: sums over many fights, and the log entries of one."""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Int32, Int64, UInt16, UInt64, record
from fracas_sim.kernel.model.enums import Count, ExtraCount

COUNTS: Final = len(Count)
EXTRA_COUNTS: Final = len(ExtraCount)
SAMPLED_FIGHTS: Final = 64
ROW_BUFFER_SIZE: Final = 1 << 10
MAX_TALLY_FIGHTS: Final = 1 << 17  # No sum can overflow within this many.
EXACT_BINS: Final = 512  # A smaller value has a bin of a histogram to itself.
BINS_PER_DOUBLING: Final = 8  # From there on.
HISTOGRAM_BINS: Final = EXACT_BINS + 32 * BINS_PER_DOUBLING


class Measure(IntEnum):
    """What a study counts in each fight or day, in the order of the API's `Measure`."""

    WIN = 0
    DRAW = 1
    WIPE = 2
    LOSE_ANYONE = 3
    ROUNDS = 4
    DOWN = 5
    DEAD = 6
    HEALTH_LOST = 7
    BULLETS = 8
    ARMOUR_LOST = 9
    CHIPS_LOST = 10
    GRIT_SPENT = 11
    LUCK_SPENT = 12
    ANYONE_DIES = 13


class Histogram(IntEnum):
    """The party's totals in a fight whose whole distribution is kept."""

    DOWN = 0  # Of those who started standing.
    DEAD = 1  # Of those who started alive.
    HEALTH_LOST = 2
    BULLETS_SPENT = 3
    LUCK_SPENT = 4
    DAILY_USES_SPENT = 5


MEASURE_COUNT: Final = len(Measure)


@record()
class WideSum:
    """A sum, and a 128-bit sum of squares, for values too large to square in 64 bits."""

    total: UInt64
    squares_low: UInt64
    squares_high: UInt64


@record()
class MemberTally:
    totals: Annotated[list[UInt64], COUNTS + EXTRA_COUNTS]  # By `Count`, and then by `ExtraCount`.
    squares: Annotated[list[UInt64], COUNTS + EXTRA_COUNTS]
    damage_dealt: WideSum
    damage_taken: WideSum
    broken_gear: WideSum


@record()
class SideTally:
    bullets: WideSum
    broken_gear: WideSum
    stims: WideSum


@record()
class ScriptLineTally:
    fights: UInt64  # In which the line fired.
    times: WideSum  # How often it fired.


@record()
class FightSummary:
    number: Int64
    outcome: Int64
    margin: Int64  # The party's health left, less its enemies'.
    rounds: Int64
    party_down: Int64


@record()
class MeasureRow:
    """One fight's or day's value for each `Measure`. A study pairs these to compare variants on the same dice."""

    values: Annotated[list[Int64], MEASURE_COUNT]


@record()
class HistogramBin:
    fights: Annotated[list[Int64], len(Histogram)]


@record()
class RoundChanges:
    """How many times one combatant went down or left in one round, and how many times it arrived or was revived."""

    removed: Int64
    joined: Int64


@record()
class FightCounts:
    fights: Int64
    draws: Int64
    out_of_time: Int64  # Ended by the round limit or a stalemate, whether drawn or lost by an attacker.
    wipes: Int64
    losses_of_anyone: Int64  # Fights that ended with anyone in the party down.
    deaths: Int64  # Fights in which anyone in the party died.
    wins: Annotated[list[Int64], limits.SIDES]
    wins_by_objective: Annotated[list[Int64], limits.SIDES]
    leads: Annotated[list[Int64], limits.SIDES]  # Fights in which the side acted first.


@record()
class Tally:
    """Sums over the fights since it was cleared. They are exact for up to 2**17 fights, more than one time slice."""

    counts: FightCounts
    best: FightSummary
    worst: FightSummary
    last_round: Int64  # Of the longest fight that this record has played.
    last_bin: Int64  # The highest that this record has counted in.
    rounds: Annotated[list[Int64], limits.ROUNDS + 1]
    histograms: Annotated[list[HistogramBin], HISTOGRAM_BINS]
    sides: Annotated[list[SideTally], limits.SIDES]
    sample: Annotated[list[FightSummary], SAMPLED_FIGHTS]


@record()
class LogEntry:
    event: UInt16
    combatant: UInt16
    values: Annotated[list[Int32], 6]
