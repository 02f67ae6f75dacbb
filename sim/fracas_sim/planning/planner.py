"""Runs searches on a `Runner`, in stages, so that they show progress, can be cancelled, and resume in a job."""

import hashlib
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Generator, Sequence
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange
from fracas_sim.planning.games import Game
from fracas_sim.planning.search import ALL_SIDES, TURNS_PER_EFFORT, Phase, SearchStage, SearchState, max_fights

PHASES = {Tactics.STYLE_ADAPTIVE: Phase.SELF_PLAY, Tactics.STYLE_LOOKAHEAD: Phase.LOOKAHEAD}
STAGE_EFFORT = 200  # About a tenth of a second.
MIN_EFFORT = 12  # About one generation.
PLANNING_SHARE = 0.5  # Of the progress, and of a time budget, when counted fights follow.
MAX_CACHED_BYTES = 4 << 20  # A few hundred scenarios of ten combatants.

_cache: OrderedDict[bytes, bytes] = OrderedDict()
_lock = threading.Lock()


class Search(NamedTuple):
    game: Game
    phase: Phase
    effort: int
    start: SearchState | None = None
    side: int = ALL_SIDES
    is_sampled: bool = False
    stops_if_far: bool = False

    def cache_key(self) -> bytes:
        start = self.start.to_bytes() if self.start else b""
        return hashlib.blake2b(repr(self._replace(start=None)).encode() + start).digest()

    def stage(self, state: SearchState | None, until: int, effort: int) -> FightRange[SearchState]:
        """The one that goes on from `state`, or that starts the search."""
        start, done = state or self.start, state.progress.turns // TURNS_PER_EFFORT if state else 0
        weight = max(1, max_fights(until - done))
        return FightRange(
            SearchStage(
                self.game,
                self.phase,
                self.side,
                start.to_bytes() if start else b"",
                not state,
                until,
                effort,
                self.is_sampled,
                self.stops_if_far,
                weight,
            ),
            0,
            1,
        )


def run_searches(
    runner: Runner, searches: Sequence[Search], *, is_cached: bool = True
) -> Generator[float, None, list[SearchState | None]]:
    """Run them side by side, yielding the fraction that is done. A game that cannot be played gives None."""
    keys = [search.cache_key() for search in searches] if is_cached else []
    states = [_cache_get(key) for key in keys] or [None] * len(searches)
    running = [number for number, state in enumerate(states) if state is None]
    until, most = 0, max((search.effort for search in searches), default=0)
    while running:
        done, until, stage_of = until, until + STAGE_EFFORT, dict(enumerate(running))
        stages = [searches[n].stage(states[n], min(until, searches[n].effort), searches[n].effort) for n in running]
        for report in runner.play(stages):
            if report.done:
                states[stage_of[report.number]] = report.sums
            yield (done + (min(until, most) - done) * (report.number + report.done) / len(stages)) / max(1, most)
        for number in stage_of.values():
            state = states[number]
            if state is None or until >= searches[number].effort or state.progress.is_finished:
                running.remove(number)
                if is_cached:
                    _cache_put(keys[number], state)
    return states


def run_timed_search(runner: Runner, search: Search, seconds: float) -> Generator[float, None, int]:
    """With as much of its effort as fits in the time. Returns that effort, and leaves the result in the cache."""
    began, effort, state = time.monotonic(), 0, _cache_get(search.cache_key())
    if state:
        return search.effort
    while effort < search.effort:
        spent = time.monotonic() - began
        affordable = effort * seconds / spent if effort else math.inf
        until = int(min(search.effort, affordable, max(MIN_EFFORT, min(4 * effort, effort + STAGE_EFFORT))))
        if until < min(search.effort, effort + MIN_EFFORT):
            break
        for report in runner.play([search.stage(state, until, until)]):
            state = report.sums or state
            yield min(1.0, (time.monotonic() - began) / seconds)
        effort = until
    _cache_put(search._replace(effort=effort).cache_key(), state)
    return effort


def find_plans(
    runner: Runner, games: Sequence[tuple[Game, set[int]]], effort: int, *, is_sampled: bool = False
) -> Generator[float, None, list[SearchState | None]]:
    """A full search for each game, which comes with its `searching_styles`. None for one with nothing to search."""
    found: list[SearchState | None] = [None] * len(games)
    phases = [(phase, style) for style, phase in PHASES.items() if any(style in styles for _game, styles in games)]
    for index, (phase, style) in enumerate(phases):
        numbers = [number for number, (_game, styles) in enumerate(games) if style in styles]
        searches = [Search(games[number][0], phase, effort, found[number], is_sampled=is_sampled) for number in numbers]
        results = yield from rescaled(run_searches(runner, searches), index / len(phases), (index + 1) / len(phases))
        for number, state in zip(numbers, results, strict=True):
            found[number] = state
    return found


def with_plans(scenario: Scenario, state: SearchState | None, fight: int = 0) -> Scenario:
    """The scenario, or a copy with the plans that were found for that fight of its game."""
    if state is None:
        return scenario
    planned = Scenario()
    planned.CopyFrom(scenario)
    for side, holder in zip(planned.sides, Scenario.FromString(state.plans[fight]).sides, strict=False):
        if holder.HasField("plan"):
            side.plan.CopyFrom(holder.plan)
    return planned


def clear_cache() -> None:
    with _lock:
        _cache.clear()


def _cache_get(key: bytes) -> SearchState | None:
    with _lock:
        if (data := _cache.get(key)) is None:
            return None
        _cache.move_to_end(key)
    return SearchState.from_bytes(data)


def _cache_put(key: bytes, state: SearchState | None) -> None:
    if state is not None:
        with _lock:
            _cache[key] = state.to_bytes()
            size = sum(map(len, _cache.values()))
            while size > MAX_CACHED_BYTES:
                size -= len(_cache.popitem(last=False)[1])
