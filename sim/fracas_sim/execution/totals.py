"""The tally of consecutive fights, copied out of the kernel's record into a form that can be merged and stored."""

import ctypes
import struct
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import bytes_of, resize
from fracas_sim.kernel.model import tally as layout
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.tally import COUNTS, EXTRA_COUNTS, SAMPLED_FIGHTS

_HEADER_WORDS = ctypes.sizeof(cast(Any, layout.FightCounts)) // 8
_MEMBER_WORDS = ctypes.sizeof(cast(Any, layout.MemberTally)) // 8
_SIDE_WORDS = ctypes.sizeof(cast(Any, layout.SideTally)) // 8
_LINE_WORDS = ctypes.sizeof(cast(Any, layout.ScriptLineTally)) // 8
_HISTOGRAMS = len(layout.Histogram)
_NARROW = COUNTS + EXTRA_COUNTS  # A member's counters whose squares fit in one word.
_SUMMARY, _HEADER = struct.Struct("5q"), struct.Struct("8q")
_MAX_UINT64_FIGHTS = 2**32  # A tally holds at least one fight, so past this the halves are Python integers.
_WIDE_HALF_BYTES = 9  # The bytes that such a half needs for 10**12 fights.

CURVE_ROUNDS = 100  # From the first that is played.
DAMAGE_DEALT, DAMAGE_TAKEN, BROKEN_GEAR = range(_NARROW, _NARROW + 3)


class FightSummary(NamedTuple):
    """A copy of the kernel's record of the same name."""

    number: int
    outcome: int
    margin: int
    rounds: int
    party_down: int


class CounterSums(NamedTuple):
    """In the order of the tally's fields: for a member, `Count`, `ExtraCount`, and from `DAMAGE_DEALT` on."""

    totals: list[int]
    squares: list[int]


class LineSums(NamedTuple):
    """How often one line of a script fired."""

    fights: int
    total: int
    squares: int


class DecodedTotals(NamedTuple):
    """Exact sums, as Python integers."""

    fights: int
    draws: int
    out_of_time: int
    wipes: int
    losses_of_anyone: int
    deaths: int
    wins: list[int]
    wins_by_objective: list[int]
    leads: list[int]
    rounds: list[int]  # How many fights ended in each round, from round 0.
    sides: list[CounterSums]
    members: list[CounterSums]
    lines: list[LineSums]


class Totals(NamedTuple):
    """Fights `start` to `stop` - 1."""

    start: int
    stop: int
    last_round: int  # No fight went on past it. The count of fights for each round up to it comes last in `halves`.
    halves: NDArray[np.uint64]  # Each of the tally's words as two 32-bit halves, so that 2**32 tallies add up exactly.
    best: FightSummary
    worst: FightSummary
    sample: bytes
    lines: int  # Of scripts.
    histograms: NDArray[
        np.int64
    ]  # The fights in each bin up to the highest in use, with a column for each `Histogram`.
    net_removals: NDArray[np.int64]  # By round and combatant: how often it stopped being up, less how often it came up.

    def followed_by(self, later: "Totals") -> "Totals":
        """Ties for best and worst go to the earlier fight, so the result does not depend on how a run was split."""
        best, worst = max(self.best, later.best, key=_rank), min(self.worst, later.worst, key=_rank)
        longer, shorter = (self, later) if self.last_round >= later.last_round else (later, self)
        halves = longer.halves.astype(np.uint64 if later.stop - self.start <= _MAX_UINT64_FIGHTS else object)
        halves[: len(shorter.halves)] += shorter.halves
        sample = self.sample + later.sample
        tables = _add_rows(self.histograms, later.histograms), _add_rows(self.net_removals, later.net_removals)
        return Totals(self.start, later.stop, longer.last_round, halves, best, worst, sample, self.lines, *tables)

    def to_bytes(self) -> bytes:
        sizes = len(self.sample), len(self.histograms), *self.net_removals.shape
        head = _HEADER.pack(self.start, self.stop, self.last_round, self.lines, *sizes)
        head += _SUMMARY.pack(*self.best) + _SUMMARY.pack(*self.worst) + self.sample
        head += self.histograms.tobytes() + self.net_removals.tobytes()
        if self.stop - self.start <= _MAX_UINT64_FIGHTS:
            return head + self.halves.tobytes()
        return head + b"".join(half.to_bytes(_WIDE_HALF_BYTES) for half in self.halves.tolist())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Totals":
        start, stop, last_round, lines, sampled, bins, rounds, count = _HEADER.unpack_from(data)
        best, worst = (FightSummary(*_SUMMARY.unpack_from(data, _HEADER.size + n * _SUMMARY.size)) for n in (0, 1))
        rest = data[_HEADER.size + 2 * _SUMMARY.size :]
        histograms = np.frombuffer(rest, np.int64, bins * _HISTOGRAMS, sampled).reshape(bins, _HISTOGRAMS)
        removals = np.frombuffer(rest, np.int64, rounds * count, sampled + histograms.nbytes).reshape(rounds, count)
        first_half = sampled + histograms.nbytes + removals.nbytes
        if stop - start <= _MAX_UINT64_FIGHTS:
            halves = np.frombuffer(rest[first_half:], np.uint64)
        else:
            offsets = range(first_half, len(rest), _WIDE_HALF_BYTES)
            halves = np.array([int.from_bytes(rest[at : at + _WIDE_HALF_BYTES]) for at in offsets], object)
        return cls(start, stop, last_round, halves, best, worst, rest[:sampled], lines, histograms, removals)

    def sampled(self) -> list[tuple[int, ...]]:
        """The first fights of the run, each with the fields of `FightSummary`."""
        return list(_SUMMARY.iter_unpack(self.sample))

    def decode(self) -> DecodedTotals:
        words, highs = self.halves[::2].tolist(), self.halves[1::2]
        for index in highs.nonzero()[0].tolist():
            words[index] += int(highs[index]) << 32
        fights, draws, out_of_time, wipes, losses, deaths, *by_side = words[:_HEADER_WORDS]
        wins, by_objective, leads = _rows(by_side, limits.SIDES)
        first_member, first_round = _HEADER_WORDS + limits.SIDES * _SIDE_WORDS, len(words) - self.last_round - 1
        first_line, rounds = first_round - self.lines * _LINE_WORDS, words[first_round:]
        sides = [_decode_counters(row, 0) for row in _rows(words[_HEADER_WORDS:first_member], _SIDE_WORDS)]
        members = [_decode_counters(row, _NARROW) for row in _rows(words[first_member:first_line], _MEMBER_WORDS)]
        line_rows = _rows(words[first_line:first_round], _LINE_WORDS)
        lines = [LineSums(fired, total, low + (high << 64)) for fired, total, low, high in line_rows]
        return DecodedTotals(
            fights, draws, out_of_time, wipes, losses, deaths, wins, by_objective, leads, rounds, sides, members, lines
        )


class TallyCollector:
    """Reads and clears one record's tally, as often as needed. It also makes room in the record for the curves."""

    def __init__(self, fight: Fight) -> None:
        self._tally = tally = fight.tally
        self._lines, self._rounds = len(fight.line_tallies), bytes_of(tally.rounds)
        self._sums = [*map(bytes_of, (tally.counts, tally.sides, fight.member_tallies, fight.line_tallies))]
        self._best, self._worst, self._sample = bytes_of(tally.best), bytes_of(tally.worst), bytes_of(tally.sample)
        self._first_round, count = fight.setup.first_round, fight.setup.count
        resize(fight, round_changes=CURVE_ROUNDS * count)
        self._bins = np.ndarray((layout.HISTOGRAM_BINS, _HISTOGRAMS), np.int64, cast(Any, tally.histograms))
        self._changes = np.ndarray((CURVE_ROUNDS, count, 2), np.int64, cast(Any, fight.round_changes))

    def collect(self, start: int, stop: int) -> Totals:
        """The tally of the fights just played, which is then cleared. None may be unfinished."""
        last_round = self._tally.last_round
        parts = *self._sums, self._rounds[: 8 * (last_round + 1)]
        halves = np.frombuffer(b"".join(parts), "<u4").astype(np.uint64)
        for part in parts:
            part[:] = bytes(len(part))
        best, worst = FightSummary(*_SUMMARY.unpack(self._best)), FightSummary(*_SUMMARY.unpack(self._worst))
        sample = bytes(self._sample[start * _SUMMARY.size : min(stop, SAMPLED_FIGHTS) * _SUMMARY.size])
        bins, changes = self._bins[: self._tally.last_bin + 1], self._changes[: last_round - self._first_round + 1]
        tables = bins.copy(), changes[..., 0] - changes[..., 1]
        bins.fill(0)
        changes.fill(0)
        return Totals(start, stop, last_round, halves, best, worst, sample, self._lines, *tables)


def _add_rows(first: NDArray[np.int64], second: NDArray[np.int64]) -> NDArray[np.int64]:
    """The shorter table counts as zeros in the rows that it lacks."""
    total, shorter = (first.copy(), second) if len(first) >= len(second) else (second.copy(), first)
    total[: len(shorter)] += shorter
    return total


def _rows(words: list[int], width: int) -> list[list[int]]:
    return [words[at : at + width] for at in range(0, len(words), width)]


def _decode_counters(words: list[int], narrow: int) -> CounterSums:
    """`words` holds `narrow` totals, as many sums of squares, and then `WideSum` records."""
    totals, squares = words[:narrow], words[narrow : 2 * narrow]
    for at in range(2 * narrow, len(words), 3):
        totals.append(words[at])
        squares.append(words[at + 1] + (words[at + 2] << 64))
    return CounterSums(totals, squares)


def _rank(fight: FightSummary) -> tuple[int, int]:
    return fight.outcome, fight.margin
