"""The runners, on fake work and fake backends. The fake sums say exactly which fights went into them."""

import contextlib
import itertools
import pickle
import random
import time
import weakref
from concurrent.futures import Future
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.errors import invalid_input
from fracas_sim.execution import checkpoints, runner, scheduler, work
from fracas_sim.execution.backend import ClusterError, ThreadBackend
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.execution.totals import FightSummary, Totals
from fracas_sim.execution.work import FightRange, Task, run_task

CLOCK = SimpleNamespace(now=0.0, fights=0)


@pytest.fixture(autouse=True)
def _fake_time(monkeypatch):
    """Time passes only as fights are played."""
    monkeypatch.setattr(work, "time", SimpleNamespace(perf_counter=lambda: CLOCK.now))
    monkeypatch.setattr(runner, "TICK_SECONDS", 0.0001)
    monkeypatch.setattr(work, "_cache", [])
    CLOCK.now, CLOCK.fights = 0.0, 0


@dataclass(frozen=True)
class FakeSums:
    name: int
    start: int
    stop: int

    def followed_by(self, later):
        assert (later.name, later.start) == (self.name, self.stop)
        return FakeSums(self.name, self.start, later.stop)

    def to_bytes(self):
        return pickle.dumps(self)


@dataclass(frozen=True)
class FakeWork:
    name: int
    cost: float = 1e-6  # Seconds a fight.
    is_valid: bool = True
    prepare_seconds: float = 0.001
    weight = 1

    def open(self, cancel):
        CLOCK.now += self.prepare_seconds
        if not self.is_valid:
            raise invalid_input(f"not {self.name}")
        return self

    def play(self, start, stop):
        CLOCK.now += (stop - start) * self.cost
        CLOCK.fights += stop - start
        yield
        return FakeSums(self.name, start, stop)

    def from_bytes(self, data):
        return pickle.loads(data)


class EndlessWork(FakeWork):
    def play(self, start, stop):
        while True:
            CLOCK.fights += 1
            time.sleep(0.001)
            yield


def finish(task):
    steps = run_task(task, Cancel())
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


class FakeBackend:
    """Each time that it is asked for its capacity it finishes one task at random, and may leave most of it unplayed."""

    def __init__(self, capacity=4, seconds=0.1, seed=1, is_lazy=False):
        self.size, self.seconds, self._dice, self._is_lazy = capacity, seconds, random.Random(seed), is_lazy
        self.waiting, self.durations, self.holds_first = [], [], False

    def capacity(self):
        if len(self.waiting) > self.holds_first:
            task, future = self.waiting.pop(self._dice.randrange(self.holds_first, len(self.waiting)))
            began, share = CLOCK.now, self._dice.random() ** 3 if self._is_lazy else 1
            future.set_result(finish(task._replace(seconds=task.seconds * share)))
            self.durations.append(CLOCK.now - began)
        return self.size

    def submit(self, task, cancel):
        assert all(start < stop for _, start, stop in task.ranges)
        assert len(self.waiting) < self.size
        self.waiting.append((task, Future()))
        return self.waiting[-1][1]


class FakeStore(dict):
    read = dict.get

    def write(self, key, stop, sums):
        self[key] = stop, sums


def final_reports(backend, ranges, store=None):
    return [report for report in Runner(backend, Cancel(), store).play(ranges) if report.done]


def expected_sums(ranges):
    return [FakeSums(fake.name, start, stop) for fake, start, stop in ranges]


@settings(max_examples=60)
@given(
    shapes=st.lists(st.tuples(st.integers(0, 10**6), st.integers(1, 3000), st.sampled_from([1e-6, 1e-4, 3e-3]))),
    capacity=st.integers(1, 12),
    seconds=st.sampled_from([0.002, 0.1, 5]),
    seed=st.integers(),
)
def test_any_split_and_completion_order_plays_each_fight_once(shapes, capacity, seconds, seed):
    ranges = [FightRange(FakeWork(n, cost), start, start + count) for n, (start, count, cost) in enumerate(shapes[:6])]
    CLOCK.fights, done, reached = 0, [], 0
    for report in Runner(FakeBackend(capacity, seconds, seed, is_lazy=True), Cancel()).play(ranges):
        assert report.number == len(done)
        if report.sums is not None:
            assert report.sums.start == ranges[report.number].start
            assert report.sums.stop >= reached
            reached = report.sums.stop
        if report.done:
            done, reached = [*done, report.sums], 0
    assert done == expected_sums(ranges)
    assert CLOCK.fights == sum(stop - start for _, start, stop in ranges)


def test_a_task_leaves_what_it_has_no_time_for():
    result = finish(Task([FightRange(FakeWork(n, 0.01), 0, 60) for n in range(3)], 1.0))
    assert result.stops == [60, pytest.approx(40, abs=1)]
    assert result.sums == [FakeSums(0, 0, 60), FakeSums(1, 0, result.stops[1])]
    assert result.seconds == pytest.approx(1.0, abs=0.011)
    assert finish(Task([FightRange(FakeWork(0, 9.0), 5, 60)], 0.0)).stops == [6]


def test_preparing_counts_against_a_task_but_not_as_the_cost_of_fights():
    result = finish(Task([FightRange(FakeWork(n, prepare_seconds=0.4), 0, 10) for n in range(9)], 1.0))
    assert (result.stops, result.seconds) == ([10] * 3, pytest.approx(30e-6))


def test_invalid_input_ends_its_own_range_only():
    ranges = [FightRange(FakeWork(n, is_valid=n % 3 > 0), 0, 10**6 if n % 3 else 10**12) for n in range(7)]
    reports = final_reports(FakeBackend(), ranges)
    assert [str(report.error) for report in reports[::3]] == ["not 0", "not 3", "not 6"]
    assert [r.sums for r in reports if r.error is None] == expected_sums(p for p in ranges if p.work.is_valid)


def test_no_ranges_and_empty_ranges_end_at_once():
    assert final_reports(FakeBackend(), []) == []
    assert [report.sums for report in final_reports(FakeBackend(), [FightRange(FakeWork(0), 5, 5)])] == [None]


def test_work_whose_cost_jumps_a_thousandfold_keeps_its_tasks_near_their_length():
    ranges = [FightRange(FakeWork(n, 1e-3 if n // 40 % 2 else 1e-6), 0, 10_000) for n in range(120)]
    backend = FakeBackend(seconds=0.1)
    assert [report.sums for report in final_reports(backend, ranges)] == expected_sums(ranges)
    assert max(backend.durations) < 0.25
    assert len(backend.durations) < 1.2 * sum(backend.durations) / 0.1


@pytest.mark.parametrize(("count", "fights"), [(1, 10**7), (1_000, 10**4)])
def test_little_work_is_still_spread_over_a_large_backend(count, fights, monkeypatch):
    monkeypatch.setattr(scheduler, "_MAX_READ_SECONDS", 60)
    backend = FakeBackend(capacity=50, seconds=5)
    final_reports(backend, [FightRange(FakeWork(n), 0, fights) for n in range(count)])
    assert max(backend.durations) < sum(backend.durations) / 20


def test_checkpoints_resume_a_run_and_never_mix_versions(monkeypatch):
    ranges, store = [FightRange(FakeWork(n), 0, 2 * 10**6) for n in range(5)], FakeStore()
    for report in Runner(FakeBackend(), Cancel(), store).play(ranges):
        if report.number == 2 and report.sums:
            break
    kept, CLOCK.fights = sum(stop for stop, _ in store.values()), 0
    assert 4 * 10**6 < kept < 6 * 10**6
    assert [report.sums for report in final_reports(FakeBackend(7, seed=2), ranges, store)] == expected_sums(ranges)
    assert CLOCK.fights == 10**7 - kept
    assert [report.sums for report in final_reports(FakeBackend(capacity=0), ranges, store)] == expected_sums(ranges)

    monkeypatch.setattr(checkpoints, "fingerprint", lambda: b"another")
    CLOCK.fights = 0
    final_reports(FakeBackend(), ranges, store)
    assert CLOCK.fights == 10**7


def test_memory_is_flat_however_many_ranges_there_are_and_on_resuming():
    store, alive = FakeStore(), weakref.WeakSet()

    def ranges():
        for n in range(3_000):
            alive.add(fake := FakeWork(n))
            yield FightRange(fake, 0, 10_000)

    for _again in range(2):
        counts = [len(alive) for report in Runner(FakeBackend(), Cancel(), store).play(ranges()) if report.done]
        assert len(counts) == 3_000
        assert max(counts) < 400


def test_a_task_that_never_returns_stops_the_reading_of_ranges(monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_PENDING", 50)
    backend, numbers = FakeBackend(), itertools.count()
    backend.holds_first = True
    reports = Runner(backend, Cancel()).play(FightRange(FakeWork(n), 0, 100) for n in numbers)
    assert not any(report.done for report in itertools.islice(reports, 300))
    assert next(numbers) == 50


def test_a_trillion_fights_are_split_and_merged():
    ranges = [FightRange(FakeWork(0, 1e-10), 0, 10**12)]
    assert [report.sums for report in final_reports(FakeBackend(), ranges)] == expected_sums(ranges)


def test_the_fullest_tallies_of_a_trillion_fights_add_up_and_are_stored_exactly():
    summary = FightSummary(0, 0, 0, 0, 0)
    halves = np.full(2 * (5 + 3 * 8 + 2 + 8 * 9), 2**32 - 1, np.uint64)
    totals = Totals(0, 1, 1, halves, summary, summary, b"", 0, np.ones((3, 6), np.int64), np.array([[1, -1]]))
    for doublings in range(1, 41):
        totals = totals.followed_by(totals._replace(start=totals.stop, stop=2 * totals.stop))
        totals = Totals.from_bytes(totals.to_bytes())
        assert totals.decode().draws == 2**doublings * (2**64 - 1)
    assert totals.histograms.tolist() == [[totals.stop] * 6] * 3
    assert totals.net_removals.tolist() == [[totals.stop, -totals.stop]]
    assert totals.stop > 10**12


def test_a_backend_without_capacity_is_waited_for_and_a_lost_one_raises():
    backend = FakeBackend(capacity=0)
    reports = Runner(backend, Cancel()).play([FightRange(FakeWork(0), 0, 10**9)])
    assert [next(reports).sums for _ in range(5)] == [None] * 5
    backend.size = 2
    assert any(report.sums for report in reports)
    backend.waiting[0][1].set_exception(ClusterError("lost"))
    with pytest.raises(ClusterError):
        next(reports)


def test_threads_play_it_all_and_pass_on_an_error():
    ranges = [FightRange(FakeWork(n), 0, 10**6) for n in range(9)]
    with ThreadPool(3) as pool:
        assert [report.sums for report in final_reports(ThreadBackend(pool), ranges)] == expected_sums(ranges)
        with pytest.raises(TypeError):
            final_reports(ThreadBackend(pool), [FightRange(FakeWork(0, cost=None), 0, 1)])


@pytest.mark.parametrize("is_closed", [False, True])
def test_cancelling_or_closing_frees_the_threads_in_the_middle_of_a_fight(is_closed):
    cancel, pool = Cancel(), ThreadPool(2)
    with (
        pool,
        contextlib.closing(Runner(ThreadBackend(pool), cancel).play([FightRange(EndlessWork(0), 0, 9)])) as reports,
    ):
        while CLOCK.fights < 5:
            next(reports)
        assert pool.submit(str, "others get a turn").result(30)
        if is_closed:
            reports.close()
        else:
            cancel.set()
            with pytest.raises(Cancelled):
                next(reports)
        pool.shutdown()
        played = CLOCK.fights
        time.sleep(0.02)
        assert CLOCK.fights == played


def test_a_run_that_is_not_read_uses_only_idle_capacity_and_stops_when_closed():
    backend = FakeBackend(capacity=4)
    shared, ranges = Runner(backend, Cancel()), [FightRange(FakeWork(n), 0, 10**6) for n in range(30)]
    suspended = shared.play(ranges)
    first = next(suspended)

    def fights_beside(name):
        """The fights of other runs while 20 single fights are played, one after another."""
        CLOCK.fights = 0
        for _ in range(20):
            reports = [report.sums for report in shared.play([FightRange(FakeWork(name), 0, 1)]) if report.done]
            assert reports == [FakeSums(name, 0, 1)]
        return CLOCK.fights - 20

    assert fights_beside(100) > 10**5
    assert [report.sums for report in (first, *suspended) if report.done] == expected_sums(ranges)

    closed = shared.play(ranges)
    next(closed)
    closed.close()
    backend.waiting.clear()
    assert fights_beside(101) == 0
