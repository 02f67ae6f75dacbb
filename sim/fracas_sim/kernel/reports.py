"""What the kernel reports: sums over many fights, and the events of one."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.codes import Count, ExtraCount
from fracas_sim.kernel.records import Bits, Index, Int, Long, record

COUNTS: Final = len(Count)
EXTRA_COUNTS: Final = len(ExtraCount)
SAMPLED_FIGHTS: Final = 64
KEPT_ROWS: Final = 1 << 10
ROW_FIGURES: Final = 13


@record()
class WideSum:
    """A sum of figures too large to square in 64 bits."""

    total: Bits
    squares_low: Bits
    squares_high: Bits


@record()
class MemberTally:
    totals: Annotated[list[Bits], COUNTS + EXTRA_COUNTS]
    squares: Annotated[list[Bits], COUNTS + EXTRA_COUNTS]
    damage_dealt: WideSum
    damage_taken: WideSum
    broken_gear: WideSum


@record()
class SideTally:
    """What fights cost a side."""

    bullets: WideSum
    broken_gear: WideSum
    stims: WideSum


@record()
class LineTally:
    """How often a script's line fired."""

    fights: Bits
    times: WideSum


@record()
class Summary:
    """One fight in brief."""

    number: Long
    outcome: Long
    margin: Long  # The party's health left, less its enemies'.
    rounds: Long
    party_down: Long


@record()
class Row:
    """What one fight came to for the party. A study pairs these, so that it can compare variants fight by fight."""

    figures: Annotated[list[Long], ROW_FIGURES]


@record()
class FightCounts:
    fights: Long
    draws: Long
    out_of_time: Long  # Ended by the round limit or a stalemate, whether drawn or lost by an attacker.
    wipes: Long
    losses_of_anyone: Long
    deaths: Long  # Fights in which anyone in the party died.
    wins: Annotated[list[Long], limits.SIDES]
    wins_by_objective: Annotated[list[Long], limits.SIDES]
    leads: Annotated[list[Long], limits.SIDES]


@record()
class Tally:
    """Sums over the fights played since it was cleared. They are exact for up to 2**17 fights, more than a slice."""

    counts: FightCounts
    best: Summary
    worst: Summary
    last_round: Long  # Of the longest fight that this record has played.
    rounds: Annotated[list[Long], limits.ROUNDS + 1]
    sides: Annotated[list[SideTally], limits.SIDES]
    sample: Annotated[list[Summary], SAMPLED_FIGHTS]


@record()
class Entry:
    event: Index
    who: Index
    figures: Annotated[list[Int], 6]
