"""The kernel's output records: sums over many fights, and the log entries of one."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Int32, Int64, UInt16, UInt64, record
from fracas_sim.kernel.model.enums import Count, ExtraCount

COUNTS: Final = len(Count)
EXTRA_COUNTS: Final = len(ExtraCount)
SAMPLED_FIGHTS: Final = 64
ROW_BUFFER_SIZE: Final = 1 << 10
MEASURE_COUNT: Final = 13
MAX_TALLY_FIGHTS: Final = 1 << 17  # No sum can overflow within this many.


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
    """One fight's value for each `Measure` of the API. A study pairs these to compare variants fight by fight."""

    values: Annotated[list[Int64], MEASURE_COUNT]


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
    rounds: Annotated[list[Int64], limits.ROUNDS + 1]
    sides: Annotated[list[SideTally], limits.SIDES]
    sample: Annotated[list[FightSummary], SAMPLED_FIGHTS]


@record()
class LogEntry:
    event: UInt16
    combatant: UInt16
    values: Annotated[list[Int32], 6]
