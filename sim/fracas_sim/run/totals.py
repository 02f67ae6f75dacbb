"""The tally of an unbroken stretch of fights, out of the kernel's record and ready to be merged."""

import ctypes
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from fracas_sim import limits
from fracas_sim.kernel.records import bytes_of
from fracas_sim.kernel.state import COUNTS, SAMPLED_FIGHTS, Fight, FightCounts, MemberTally, Summary

_HEAD = ctypes.sizeof(cast(Any, FightCounts)) // 8
_MEMBER = ctypes.sizeof(cast(Any, MemberTally)) // 8


class Brief(NamedTuple):
    """One fight in brief, as in `state.Summary`."""

    number: int
    outcome: int
    margin: int
    rounds: int
    party_down: int


class Sums(NamedTuple):
    total: int
    squares: int


class MemberSums(NamedTuple):
    counts: list[Sums]  # By `Count`.
    damage_dealt: Sums
    damage_taken: Sums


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


@dataclass(frozen=True)
class Totals:
    """Fights `start` to `stop` - 1."""

    start: int
    stop: int
    round_limit: int
    halves: NDArray[np.uint64]  # Each of the tally's words as two 32-bit halves, so that 2**32 tallies add up exactly.
    best: Brief
    worst: Brief
    sample: bytes

    @classmethod
    def collect(cls, fight: Fight) -> Self:
        """Take the tally out of a record that has just finished some fights, and clear it."""
        tally, setup, stop = fight.tally, fight.setup, fight.now.number
        start = stop - tally.counts.fights
        parts = (
            bytes_of(tally.counts),
            bytes_of(tally.rounds, setup.round_limit + 1),
            bytes_of(tally.members, setup.count),
        )
        halves = np.frombuffer(b"".join(parts), "<u4").astype(np.uint64)
        for part in parts:
            part[:] = bytes(len(part))
        sample = b""
        if start < SAMPLED_FIGHTS:
            sample = bytes(bytes_of(tally.sample, min(stop, SAMPLED_FIGHTS))[len(bytes_of(tally.sample, start)) :])
        return cls(start, stop, setup.round_limit, halves, _brief(tally.best), _brief(tally.worst), sample)

    def followed_by(self, later: "Totals") -> "Totals":
        """Among equals the earlier fight stays the best or worst, so the way that a run was cut leaves no trace."""
        best, worst = max(self.best, later.best, key=_rank), min(self.worst, later.worst, key=_rank)
        halves, sample = self.halves + later.halves, self.sample + later.sample
        return Totals(self.start, later.stop, self.round_limit, halves, best, worst, sample)

    def sampled(self) -> NDArray[np.int64]:
        """The first fights of the run, a row each, with the columns of `Brief`."""
        return np.frombuffer(self.sample, np.int64).reshape(-1, len(Brief._fields))

    def figures(self) -> Figures:
        halves = self.halves.tolist()
        words = [low + (high << 32) for low, high in zip(halves[::2], halves[1::2], strict=True)]
        fights, draws, wipes, losses, *by_side = words[:_HEAD]
        first_member = _HEAD + self.round_limit + 1
        members = [_member(words[at : at + _MEMBER]) for at in range(first_member, len(words), _MEMBER)]
        wins, leads = by_side[: limits.SIDES], by_side[limits.SIDES :]
        return Figures(fights, draws, wipes, losses, wins, leads, words[_HEAD:first_member], members)


def _member(words: list[int]) -> MemberSums:
    dealt, dealt_low, dealt_high, taken, taken_low, taken_high = words[2 * COUNTS :]
    counts = list(map(Sums, words[:COUNTS], words[COUNTS : 2 * COUNTS]))
    return MemberSums(counts, Sums(dealt, dealt_low + (dealt_high << 64)), Sums(taken, taken_low + (taken_high << 64)))


def _brief(summary: Summary) -> Brief:
    return Brief(summary.number, summary.outcome, summary.margin, summary.rounds, summary.party_down)


def _rank(fight: Brief) -> tuple[int, int]:
    return fight.outcome, fight.margin
