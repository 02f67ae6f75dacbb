"""Gives a study's variants their plans.

A fresh search for each would add its noise to every difference. So most go on briefly from the plans of their nearest
neighbour, and a change that has no effect keeps those exactly. But a brief search stays near its start, so a variant
that is far from its neighbour has a full one, or goes on from a like variant that had. A day's plans are the easiest to
miss, so a study may also verify each variant's against a full search.
"""

import math
from collections import deque
from collections.abc import Generator, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from fracas.v1.study_pb2 import Study
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.planning.planner import MIN_EFFORT, Search, find_plans, run_searches
from fracas_sim.planning.search import Phase, Sample, SearchState
from fracas_sim.scenario.resolve import defaults
from fracas_sim.studies.variants.subject import Subject, styles_to_search

Position = tuple[int, ...]  # A variant's index on each axis.

MAX_EFFORT_SHARE = 0.25
EFFORT_PER_FIGHT = 0.01  # So that adapting a variant takes about a quarter as long as playing it.
MIN_FIGHTS_PER_EFFORT = 12.5  # With fewer, a full search for a far variant would take much longer than playing it.
FAR_EFFORT_SHARE = 0.5  # For the far variants of a large study. Less than this costs accuracy and gains little time.
MAX_NEIGHBOURS = 256
MAX_PLAN_ERROR = 0.03  # In the chance to win, between adapted plans and those of a full search.
_MAX_STANDARD_ERRORS = 2.5  # Near 0% or 100% a smaller gap than that is clear, and can change a difficulty label.
_VERIFICATION_SHARE = 0.125  # Of the effort, to measure each set of plans. By default, a few thousand days.
_MIN_BATCH, _MAX_BATCH = 4, 128

_States = dict[int, SearchState | None]  # By a variant's number in its batch. None if it cannot be played.


class _Variant(NamedTuple):
    position: Position
    play: Hashable  # From `_stated_play`.
    subject: Subject


class _Neighbour(NamedTuple):
    position: Position
    play: Hashable
    state: SearchState


def find_full_plans(
    runner: Runner, effort: int, subjects: Sequence[Subject], *, is_sampled: bool = False
) -> Generator[float, None, list[SearchState | None]]:
    """For each, the plans that an estimate or a day study would give it. A day has the effort for each fight."""
    games = [(subject.game(), styles_to_search(subject)) for subject in subjects]
    fights = max((len(subject.fights) for subject in subjects), default=1)
    return find_plans(runner, games, effort * fights, is_sampled=is_sampled)


class VariantPlanner:
    """The plans depend on how the variants are batched, so `batch_size` never depends on the machine."""

    def __init__(self, runner: Runner, study: Study, *, verifies: bool = False, is_large: bool = False) -> None:
        self._runner, self._study, self._count, self._verifies = runner, study, 0, verifies
        self._far_effort = int(FAR_EFFORT_SHARE * study.effort) if is_large else study.effort
        effort = int(min(MAX_EFFORT_SHARE * study.effort, EFFORT_PER_FIGHT * study.fights))
        self._effort = effort if effort >= MIN_EFFORT else 0
        can_afford_full_searches = study.fights >= MIN_FIGHTS_PER_EFFORT * study.effort
        self._replans_if_far = bool(self._effort) and can_afford_full_searches and not verifies
        self._neighbours = deque[_Neighbour](maxlen=MAX_NEIGHBOURS)

    @property
    def batch_size(self) -> int:
        """Larger batches keep more threads busy, but their variants cannot start from one another."""
        return max(_MIN_BATCH, min(_MAX_BATCH, self._count // 2))

    def plan(self, variants: Sequence[tuple[Position, Subject]]) -> Generator[float, None, list[Subject]]:
        """The variants with their plans. One that cannot be played is left as it is."""
        batch = {
            number: _Variant(position, _stated_play(subject), subject)
            for number, (position, subject) in enumerate(variants)
            if styles_to_search(subject)
        }
        states: _States = {}
        neighbours = list(self._neighbours)
        while first := _first_of_each(batch, {neighbour.play for neighbour in neighbours}, states):
            states |= yield from rescaled(self._search_afresh(first, self._study.effort), 0, 1 / 3)
            neighbours += _as_neighbours(first, states)
        starts = {n: _nearest(neighbours, variant) for n, variant in batch.items() if n not in states}
        states |= yield from rescaled(self._adapt(batch, starts), 1 / 3, 2 / 3)
        if self._verifies:
            changed = {n: s for n, start in starts.items() if (s := states[n]) and _may_differ(s, start.state)}
            verified = self._verify([batch[number].subject for number in changed], list(changed.values()))
            states.update(zip(changed, (yield from rescaled(verified, 2 / 3, 1)), strict=True))
        elif self._replans_if_far:
            states |= yield from rescaled(self._replan_far(batch, starts, states, neighbours), 2 / 3, 1)
        self._count += len(batch)
        self._neighbours.extend(_as_neighbours(batch, states))
        return [subject.with_plans(states.get(number)) for number, (_, subject) in enumerate(variants)]

    def _search_afresh(self, variants: dict[int, _Variant], effort: int) -> Generator[float, None, _States]:
        found = yield from self._fresh_searches([variant.subject for variant in variants.values()], effort)
        return dict(zip(variants, found, strict=True))

    def _adapt(self, batch: dict[int, _Variant], starts: dict[int, _Neighbour]) -> Generator[float, None, _States]:
        searches = [self._brief_search(batch[number].subject, start.state) for number, start in starts.items()]
        return dict(zip(starts, (yield from run_searches(self._runner, searches, is_cached=False)), strict=True))

    def _replan_far(
        self, batch: dict[int, _Variant], starts: dict[int, _Neighbour], adapted: _States, neighbours: list[_Neighbour]
    ) -> Generator[float, None, _States]:
        """In a grid, one large step on one axis makes many variants far, and one full search can serve them all."""
        far = _far_samples(starts, adapted)
        near = {number: batch[number] for number in starts if number not in far}
        known = neighbours + _as_neighbours(near, adapted)
        leaders, restarts = dict[int, _Variant](), dict[int, _Neighbour]()
        for number, sample in far.items():
            if alike := _alike(known, batch[number], sample, starts[number]):
                restarts[number] = _nearest(alike, batch[number])
            else:  # Its sample is under a far plan, as are those of the variants that may follow it.
                leaders[number] = batch[number]
                known += _as_neighbours({number: batch[number]}, adapted)
        states = yield from rescaled(self._search_afresh(leaders, self._far_effort), 0, 1 / 3)
        searched = {leader.position: leader for leader in _as_neighbours(leaders, states)}
        restarts = {number: searched.get(start.position, start) for number, start in restarts.items()}
        states |= yield from rescaled(self._adapt(batch, restarts), 1 / 3, 2 / 3)
        still_far = _far_samples(restarts, states)
        rest = {number: batch[number] for number in still_far}
        return states | (yield from rescaled(self._search_afresh(rest, self._far_effort), 2 / 3, 1))

    def _fresh_searches(
        self, subjects: Sequence[Subject], effort: int
    ) -> Generator[float, None, list[SearchState | None]]:
        return find_full_plans(self._runner, effort, subjects, is_sampled=self._effort > 0)

    def _verify(
        self, subjects: Sequence[Subject], adapted: Sequence[SearchState]
    ) -> Generator[float, None, list[SearchState | None]]:
        """Each keeps its adapted plans, which add less noise, unless those of a full search give other odds."""
        full = yield from rescaled(self._fresh_searches(subjects, self._study.effort), 0, 1 - 2 * _VERIFICATION_SHARE)
        effort = max(MIN_EFFORT, int(_VERIFICATION_SHARE * self._study.effort))
        searches = [
            Search(subject.game(), Phase.MEASURE, effort * len(subject.fights), state)
            for subject, *states in zip(subjects, adapted, full, strict=True)
            for state in states
        ]
        runs = run_searches(self._runner, searches, is_cached=False)
        measured = yield from rescaled(runs, 1 - 2 * _VERIFICATION_SHARE, 1)
        is_off = map(_odds_differ, measured[::2], measured[1::2])
        return [own if off else kept for kept, own, off in zip(adapted, full, is_off, strict=True)]

    def _brief_search(self, subject: Subject, start: SearchState) -> Search:
        effort = self._effort * len(subject.fights)
        return Search(
            subject.game(), Phase.VARIANT, effort, start, is_sampled=effort > 0, stops_if_far=self._replans_if_far
        )


def _stated_play(subject: Subject) -> Hashable:
    """Each side's styles and stated plans. Where those differ, other choices are open, and against another enemy."""
    return tuple(
        (
            frozenset(defaults.style(defaults.given_tactics(side, member)) for member in side.members),
            side.plan.SerializeToString(),
            frozenset(member.plan.SerializeToString() for member in side.members),
        )
        for scenario in subject.fights
        for side in scenario.sides
    )


def _first_of_each(batch: dict[int, _Variant], known: set[Hashable], tried: _States) -> dict[int, _Variant]:
    """For each way to play that is not known, its first variant that has not been tried."""
    first: dict[Hashable, int] = {}
    for number, variant in batch.items():
        if variant.play not in known and number not in tried:
            first.setdefault(variant.play, number)
    return {number: batch[number] for number in first.values()}


def _as_neighbours(variants: dict[int, _Variant], states: _States) -> list[_Neighbour]:
    """Those that could be played."""
    return [
        _Neighbour(variant.position, variant.play, state._replace(plans=[]))
        for number, variant in variants.items()
        if (state := states[number])
    ]


def _nearest(neighbours: list[_Neighbour], variant: _Variant) -> _Neighbour:
    """The one that differs on the fewest axes, and then by the fewest steps. Among equals, the earliest."""
    same_play = [neighbour for neighbour in neighbours if neighbour.play == variant.play]
    steps = np.abs(np.array([neighbour.position for neighbour in same_play], int) - variant.position)
    return same_play[int(np.lexsort((steps.sum(1), np.count_nonzero(steps, axis=1)))[0])]


def _far_samples(starts: dict[int, _Neighbour], adapted: _States) -> dict[int, Sample]:
    samples = {number: state.sample for number in starts if (state := adapted[number])}
    return {number: sample for number, sample in samples.items() if sample.is_far_from(starts[number].state.sample)}


def _alike(neighbours: list[_Neighbour], variant: _Variant, sample: Sample, far: _Neighbour) -> list[_Neighbour]:
    """Those that are near its sample, and that share its values on the axes on which it differs from a far one."""
    axes = [axis for axis, index in enumerate(variant.position) if index != far.position[axis]]
    return [
        other
        for other in (neighbours if axes else ())
        if all(other.position[axis] == variant.position[axis] for axis in axes)
        and other.play == variant.play
        and not sample.is_far_from(other.state.sample)
    ]


def _may_differ(adapted: SearchState, start: SearchState) -> bool:
    """False only if samples show that the change has no effect."""
    return adapted.sample != start.sample or start.sample == Sample()


def _odds_differ(one: SearchState | None, other: SearchState | None) -> bool:
    """By the first side's wins, which in a day are those of its last fight."""
    if not (one and other and one.progress.fights and other.progress.fights):
        return False
    runs = one.progress, other.progress
    chances = [run.wins[0] / run.fights for run in runs]
    error = math.sqrt(sum(chance * (1 - chance) / run.fights for chance, run in zip(chances, runs, strict=True)))
    return abs(chances[0] - chances[1]) > min(MAX_PLAN_ERROR, _MAX_STANDARD_ERRORS * error)
