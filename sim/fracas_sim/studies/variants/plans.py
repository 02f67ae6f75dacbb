"""Gives a study's variants their plans.

A fresh search for each would add its noise to every difference. So most go on briefly from the plans of their nearest
neighbour, and a change that has no effect keeps those exactly. But a brief search stays near its start, so a variant
that is far from its neighbour has a full one. A day's plans are the easiest to miss, so a study may also verify each
variant's against a full search.
"""

import math
from collections import deque
from collections.abc import Generator, Hashable, Sequence
from typing import NamedTuple

from fracas.v1.study_pb2 import Study
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.planning.games import GENERATION
from fracas_sim.planning.planner import MIN_EFFORT, Search, find_plans, run_searches
from fracas_sim.planning.search import Phase, Sample, SearchState
from fracas_sim.scenario.resolve import defaults
from fracas_sim.studies.variants.subject import Subject, styles_to_search

Position = tuple[int, ...]  # A variant's index on each axis.

MAX_EFFORT_SHARE = 0.25
EFFORT_PER_FIGHT = 0.02  # So that adapting a variant takes about half as long as playing it.
MAX_NEIGHBOURS = 256
MAX_WIN_CHANGE, MAX_LENGTH_RATIO = 0.15, 1.2  # From a neighbour's sample. Each is over three standard errors.
MAX_PLAN_ERROR = 0.03  # In the chance to win, between adapted plans and those of a full search.
_MAX_STANDARD_ERRORS = 2.5  # Near 0% or 100% a smaller gap than that is clear, and can change a difficulty label.
_VERIFICATION_SHARE = 0.125  # Of the effort, to measure each set of plans. By default, a few thousand days.
_MIN_BATCH, _MAX_BATCH = 4, 128


class _Neighbour(NamedTuple):
    position: Position
    play: Hashable  # From `_stated_play`.
    state: SearchState


def find_full_plans(
    runner: Runner, study: Study, subjects: Sequence[Subject], *, is_sampled: bool = False
) -> Generator[float, None, list[SearchState | None]]:
    """For each, the plans that an estimate or a day study would give it. A day has the effort for each fight."""
    games = [(subject.game(), styles_to_search(subject)) for subject in subjects]
    fights = max((len(subject.fights) for subject in subjects), default=1)
    return find_plans(runner, games, study.effort * fights, is_sampled=is_sampled)


class VariantPlanner:
    """The plans depend on how the variants are batched, so `batch_size` never depends on the machine."""

    def __init__(self, runner: Runner, study: Study, *, verifies: bool = False) -> None:
        self._runner, self._study, self._count, self._verifies = runner, study, 0, verifies
        effort = int(min(MAX_EFFORT_SHARE * study.effort, EFFORT_PER_FIGHT * study.fights))
        self._effort = effort if effort >= MIN_EFFORT else 0
        self._can_afford_full_searches = EFFORT_PER_FIGHT * study.fights >= MAX_EFFORT_SHARE * study.effort
        self._neighbours = deque[_Neighbour](maxlen=MAX_NEIGHBOURS)

    @property
    def batch_size(self) -> int:
        """Larger batches keep more threads busy, but their variants cannot start from one another."""
        return max(_MIN_BATCH, min(_MAX_BATCH, self._count // 2))

    def plan(self, variants: Sequence[tuple[Position, Subject]]) -> Generator[float, None, list[Subject]]:
        """The variants with their plans. One that cannot be played is left as it is."""
        plays = {n: _stated_play(subject) for n, (_, subject) in enumerate(variants) if styles_to_search(subject)}
        states: dict[int, SearchState | None] = {}

        def search_in_full(numbers: list[int], low: float, high: float) -> Generator[float, None, None]:
            searches = self._full_searches([variants[number][1] for number in numbers])
            states.update(zip(numbers, (yield from rescaled(searches, low, high)), strict=True))

        neighbours = list(self._neighbours)
        while first := _first_of_each(plays, {neighbour.play for neighbour in neighbours}, states):
            yield from search_in_full(first, 0, 1 / 3)
            neighbours += [_Neighbour(variants[n][0], plays[n], state) for n in first if (state := states[n])]
        starts = {n: _nearest(neighbours, variants[n][0], play) for n, play in plays.items() if n not in states}
        brief = [self._brief_search(variants[number][1], start) for number, start in starts.items()]
        adapted = yield from rescaled(run_searches(self._runner, brief, is_cached=False), 1 / 3, 2 / 3)
        states.update(zip(starts, adapted, strict=True))
        if self._verifies:
            changed = {n: state for n, start in starts.items() if (state := states[n]) and _may_differ(state, start)}
            verified = self._verify([variants[number][1] for number in changed], list(changed.values()))
            states.update(zip(changed, (yield from rescaled(verified, 2 / 3, 1)), strict=True))
        elif self._effort and self._can_afford_full_searches:
            far = [n for n, start in starts.items() if (state := states[n]) and _are_far(state.sample, start.sample)]
            yield from search_in_full(far, 2 / 3, 1)
        self._count += len(plays)
        for number, play in plays.items():
            if state := states[number]:
                self._neighbours.append(_Neighbour(variants[number][0], play, state._replace(plans=[])))
        return [subject.with_plans(states.get(number)) for number, (_, subject) in enumerate(variants)]

    def _full_searches(self, subjects: Sequence[Subject]) -> Generator[float, None, list[SearchState | None]]:
        return find_full_plans(self._runner, self._study, subjects, is_sampled=self._effort > 0)

    def _verify(
        self, subjects: Sequence[Subject], adapted: Sequence[SearchState]
    ) -> Generator[float, None, list[SearchState | None]]:
        """Each keeps its adapted plans, which add less noise, unless those of a full search give other odds."""
        full = yield from rescaled(self._full_searches(subjects), 0, 1 - 2 * _VERIFICATION_SHARE)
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
        return Search(subject.game(), Phase.VARIANT, effort, start, is_sampled=effort > 0)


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


def _first_of_each(plays: dict[int, Hashable], known: set[Hashable], tried: dict[int, SearchState | None]) -> list[int]:
    """For each way to play that is not known, its first variant that has not been tried."""
    first: dict[Hashable, int] = {}
    for number, play in plays.items():
        if play not in known and number not in tried:
            first.setdefault(play, number)
    return list(first.values())


def _nearest(neighbours: list[_Neighbour], position: Position, play: Hashable) -> SearchState:
    """The one that differs on the fewest axes, and then by the fewest steps. Among equals, the earliest."""

    def distance(neighbour: _Neighbour) -> tuple[int, int]:
        steps = [abs(a - b) for a, b in zip(position, neighbour.position, strict=True)]
        return sum(map(bool, steps)), sum(steps)

    return min((neighbour for neighbour in neighbours if neighbour.play == play), key=distance).state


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


def _are_far(one: Sample, other: Sample) -> bool:
    shorter, longer = sorted((one.turns, other.turns))
    return abs(one.wins - other.wins) > MAX_WIN_CHANGE * GENERATION or longer > MAX_LENGTH_RATIO * shorter
