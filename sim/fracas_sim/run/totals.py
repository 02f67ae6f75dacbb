"""The tally of an unbroken stretch of fights, out of the kernel's record and ready to be merged."""

import ctypes
import struct
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fracas_sim import limits
from fracas_sim.kernel.records import bytes_of
from fracas_sim.kernel.state import COUNTS, SAMPLED_FIGHTS, Fight, FightCounts, MemberTally

_HEAD = ctypes.sizeof(cast(Any, FightCounts)) // 8
_MEMBER = ctypes.sizeof(cast(Any, MemberTally)) // 8
_BRIEF = struct.Struct("5q")

DAMAGE_DEALT, DAMAGE_TAKEN = COUNTS, COUNTS + 1


class Brief(NamedTuple):
    """One fight in brief, as in `state.Summary`."""

    number: int
    outcome: int
    margin: int
    rounds: int
    party_down: int


class MemberSums(NamedTuple):
    """Each list is indexed by `Count`, and then by DAMAGE_DEALT and DAMAGE_TAKEN."""

    totals: list[int]
    squares: list[int]


class Figures(NamedTuple):
    """Exact sums, as Python integers."""

    fights: int
    draws: int
    wipes: int
    losses_of_anyone: int
    wins: list[int]
    leads: list[int]
    rounds: list[int]  # How many fights ended in each round, from round 0.
    members: list[MemberSums]


class Totals(NamedTuple):
    """Fights `start` to `stop` - 1."""

    start: int
    stop: int
    round_limit: int
    halves: NDArray[np.uint64]  # Each of the tally's words as two 32-bit halves, so that 2**32 tallies add up exactly.
    best: Brief
    worst: Brief
    sample: bytes

    def followed_by(self, later: "Totals") -> "Totals":
        """Among equals the earlier fight stays the best or worst, so the way that a run was cut leaves no trace."""
        best, worst = max(self.best, later.best, key=_rank), min(self.worst, later.worst, key=_rank)
        halves, sample = self.halves + later.halves, self.sample + later.sample
        return Totals(self.start, later.stop, self.round_limit, halves, best, worst, sample)

    def sampled(self) -> list[tuple[int, ...]]:
        """The first fights of the run, each with the fields of `Brief`."""
        return list(_BRIEF.iter_unpack(self.sample))

    def figures(self) -> Figures:
        words = (self.halves[::2].astype(object) + (self.halves[1::2].astype(object) << 32)).tolist()
        fights, draws, wipes, losses, *by_side = words[:_HEAD]
        first_member = _HEAD + self.round_limit + 1
        members = [_member(words[at : at + _MEMBER]) for at in range(first_member, len(words), _MEMBER)]
        wins, leads = by_side[: limits.SIDES], by_side[limits.SIDES :]
        return Figures(fights, draws, wipes, losses, wins, leads, words[_HEAD:first_member], members)


class Collector:
    """Takes the tally out of one record, again and again."""

    def __init__(self, fight: Fight) -> None:
        tally, self._round_limit = fight.tally, fight.setup.round_limit
        rounds, members = bytes_of(tally.rounds, self._round_limit + 1), bytes_of(tally.members, fight.setup.count)
        self._sums = bytes_of(tally.counts), rounds, members
        self._best, self._worst, self._sample = bytes_of(tally.best), bytes_of(tally.worst), bytes_of(tally.sample)

    def collect(self, start: int, stop: int) -> Totals:
        """The tally of the fights just played, which is then cleared."""
        halves = np.frombuffer(b"".join(self._sums), "<u4").astype(np.uint64)
        for part in self._sums:
            part[:] = bytes(len(part))
        best, worst = Brief(*_BRIEF.unpack(self._best)), Brief(*_BRIEF.unpack(self._worst))
        sample = bytes(self._sample[start * _BRIEF.size : min(stop, SAMPLED_FIGHTS) * _BRIEF.size])
        return Totals(start, stop, self._round_limit, halves, best, worst, sample)


def _member(words: list[int]) -> MemberSums:
    dealt, dealt_low, dealt_high, taken, taken_low, taken_high = words[2 * COUNTS :]
    squares = [*words[COUNTS : 2 * COUNTS], dealt_low + (dealt_high << 64), taken_low + (taken_high << 64)]
    return MemberSums([*words[:COUNTS], dealt, taken], squares)


def _rank(fight: Brief) -> tuple[int, int]:
    return fight.outcome, fight.margin
