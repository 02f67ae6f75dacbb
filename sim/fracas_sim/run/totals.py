"""The tally of an unbroken stretch of fights, out of the kernel's record and ready to be merged."""

import ctypes
import struct
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fracas_sim import limits
from fracas_sim.kernel.records import bytes_of
from fracas_sim.kernel.reports import (
    COUNTS,
    EXTRA_COUNTS,
    SAMPLED_FIGHTS,
    FightCounts,
    LineTally,
    MemberTally,
    SideTally,
)
from fracas_sim.kernel.state import Fight

_HEAD = ctypes.sizeof(cast(Any, FightCounts)) // 8
_MEMBER = ctypes.sizeof(cast(Any, MemberTally)) // 8
_SIDE = ctypes.sizeof(cast(Any, SideTally)) // 8
_LINE = ctypes.sizeof(cast(Any, LineTally)) // 8
_NARROW = COUNTS + EXTRA_COUNTS
_BRIEF = _STORED = struct.Struct("5q")
_FITTING = 2**32  # Fights. A tally holds at least one, so past this their halves add up as Python integers.
_WIDE = 9  # The bytes that such a half needs for 10**12 fights.

DAMAGE_DEALT, DAMAGE_TAKEN, BROKEN_GEAR = range(_NARROW, _NARROW + 3)


class Brief(NamedTuple):
    """One fight in brief, as in `state.Summary`."""

    number: int
    outcome: int
    margin: int
    rounds: int
    party_down: int


class Sums(NamedTuple):
    """In the order of the tally's fields: for a member, `Count`, `ExtraCount`, and then the three named above."""

    totals: list[int]
    squares: list[int]


class Firings(NamedTuple):
    """Of one line of a script."""

    fights: int
    total: int
    squares: int


class Figures(NamedTuple):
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
    sides: list[Sums]
    members: list[Sums]
    lines: list[Firings]


class Totals(NamedTuple):
    """Fights `start` to `stop` - 1."""

    start: int
    stop: int
    last_round: int  # No fight went on past it. The count of fights for each round up to it comes last in `halves`.
    halves: NDArray[np.uint64]  # Each of the tally's words as two 32-bit halves, so that 2**32 tallies add up exactly.
    best: Brief
    worst: Brief
    sample: bytes
    lines: int = 0  # Of scripts.

    def followed_by(self, later: "Totals") -> "Totals":
        """Among equals the earlier fight stays the best or worst, so the way that a run was cut leaves no trace."""
        best, worst = max(self.best, later.best, key=_rank), min(self.worst, later.worst, key=_rank)
        longer, shorter = (self, later) if self.last_round >= later.last_round else (later, self)
        halves = longer.halves.astype(np.uint64 if later.stop - self.start <= _FITTING else object)
        halves[: len(shorter.halves)] += shorter.halves
        sample = self.sample + later.sample
        return Totals(self.start, later.stop, longer.last_round, halves, best, worst, sample, self.lines)

    def to_bytes(self) -> bytes:
        head = _STORED.pack(self.start, self.stop, self.last_round, self.lines, len(self.sample))
        head += _BRIEF.pack(*self.best) + _BRIEF.pack(*self.worst) + self.sample
        if self.stop - self.start <= _FITTING:
            return head + self.halves.tobytes()
        return head + b"".join(half.to_bytes(_WIDE) for half in self.halves.tolist())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Totals":
        start, stop, last_round, lines, sampled = _STORED.unpack_from(data)
        best, worst = (Brief(*_BRIEF.unpack_from(data, _STORED.size + n * _BRIEF.size)) for n in (0, 1))
        rest = data[_STORED.size + 2 * _BRIEF.size :]
        if stop - start <= _FITTING:
            halves = np.frombuffer(rest[sampled:], np.uint64)
        else:
            places = range(sampled, len(rest), _WIDE)
            halves = np.array([int.from_bytes(rest[at : at + _WIDE]) for at in places], object)
        return cls(start, stop, last_round, halves, best, worst, rest[:sampled], lines)

    def sampled(self) -> list[tuple[int, ...]]:
        """The first fights of the run, each with the fields of `Brief`."""
        return list(_BRIEF.iter_unpack(self.sample))

    def figures(self) -> Figures:
        words, highs = self.halves[::2].tolist(), self.halves[1::2]
        for place in highs.nonzero()[0].tolist():
            words[place] += int(highs[place]) << 32
        fights, draws, out_of_time, wipes, losses, deaths, *by_side = words[:_HEAD]
        wins, by_objective, leads = (by_side[at : at + limits.SIDES] for at in range(0, len(by_side), limits.SIDES))
        first_member, first_round = _HEAD + limits.SIDES * _SIDE, len(words) - self.last_round - 1
        sides = [_sums(words[at : at + _SIDE], 0) for at in range(_HEAD, first_member, _SIDE)]
        first_line, rounds = first_round - self.lines * _LINE, words[first_round:]
        members = [_sums(words[at : at + _MEMBER], _NARROW) for at in range(first_member, first_line, _MEMBER)]
        lines = [_firings(*words[at : at + _LINE]) for at in range(first_line, first_round, _LINE)]
        return Figures(
            fights, draws, out_of_time, wipes, losses, deaths, wins, by_objective, leads, rounds, sides, members, lines
        )


class Collector:
    """Takes the tally out of one record, again and again."""

    def __init__(self, fight: Fight) -> None:
        self._tally = tally = fight.tally
        self._lines, self._rounds = len(fight.line_tallies), bytes_of(tally.rounds)
        self._sums = [*map(bytes_of, (tally.counts, tally.sides, fight.member_tallies, fight.line_tallies))]
        self._best, self._worst, self._sample = bytes_of(tally.best), bytes_of(tally.worst), bytes_of(tally.sample)

    def collect(self, start: int, stop: int) -> Totals:
        """The tally of the fights just played, which is then cleared."""
        last_round = self._tally.last_round
        parts = *self._sums, self._rounds[: 8 * (last_round + 1)]
        halves = np.frombuffer(b"".join(parts), "<u4").astype(np.uint64)
        for part in parts:
            part[:] = bytes(len(part))
        best, worst = Brief(*_BRIEF.unpack(self._best)), Brief(*_BRIEF.unpack(self._worst))
        sample = bytes(self._sample[start * _BRIEF.size : min(stop, SAMPLED_FIGHTS) * _BRIEF.size])
        return Totals(start, stop, last_round, halves, best, worst, sample, self._lines)


def _firings(fights: int, total: int, squares_low: int, squares_high: int) -> Firings:
    return Firings(fights, total, squares_low + (squares_high << 64))


def _sums(words: list[int], narrow: int) -> Sums:
    """From that many totals, as many sums of squares, and then wide sums."""
    wide = words[2 * narrow :]
    wide_squares = [low + (high << 64) for low, high in zip(wide[1::3], wide[2::3], strict=True)]
    return Sums(words[:narrow] + wide[::3], words[narrow : 2 * narrow] + wide_squares)


def _rank(fight: Brief) -> tuple[int, int]:
    return fight.outcome, fight.margin
