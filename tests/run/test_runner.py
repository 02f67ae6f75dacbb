"""The runner, on work and crews of make-believe. The sums of a stretch say exactly which fights went into them."""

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

from fracas_sim.cancelling import Cancel, Cancelled
from fracas_sim.run import dealing, ledger, runner, work
from fracas_sim.run.crews import ClusterError, Threads
from fracas_sim.run.runner import Runner
from fracas_sim.run.threads import Workers
from fracas_sim.run.totals import Brief, Totals
from fracas_sim.run.work import Bundle, Portion, play_bundle
from fracas_sim.scenario.problems import refusal

CLOCK = SimpleNamespace(now=0.0, fights=0)


@pytest.fixture(autouse=True)
def _make_believe_time(monkeypatch):
    """Time passes only as fights are played."""
    monkeypatch.setattr(work, "time", SimpleNamespace(perf_counter=lambda: CLOCK.now))
    monkeypatch.setattr(runner, "TICK_SECONDS", 0.0001)
    monkeypatch.setattr(work, "_idle", [])
    CLOCK.now, CLOCK.fights = 0.0, 0


@dataclass(frozen=True)
class Stretch:
    name: int
    start: int
    stop: int

    def followed_by(self, later):
        assert (later.name, later.start) == (self.name, self.stop)
        return Stretch(self.name, self.start, later.stop)

    def to_bytes(self):
        return pickle.dumps(self)


@dataclass(frozen=True)
class Chore:
    name: int
    cost: float = 1e-6  # Seconds a fight.
    is_legal: bool = True
    opening: float = 0.001
    weight = 1

    def open(self, cancel):
        CLOCK.now += self.opening
        if not self.is_legal:
            raise refusal(f"not {self.name}")
        return self

    def play(self, start, stop):
        CLOCK.now += (stop - start) * self.cost
        CLOCK.fights += stop - start
        yield
        return Stretch(self.name, start, stop)

    def from_bytes(self, data):
        return pickle.loads(data)


class Endless(Chore):
    def play(self, start, stop):
        while True:
            CLOCK.fights += 1
            time.sleep(0.001)
            yield


def finish(bundle):
    steps = play_bundle(bundle, Cancel())
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


class Rabble:
    """Each time that it is asked for room it finishes one bundle, any one, and may hand back most of it."""

    def __init__(self, room=4, seconds=0.1, seed=1, is_lazy=False):
        self.size, self.seconds, self._dice, self._is_lazy = room, seconds, random.Random(seed), is_lazy
        self.waiting, self.took, self.holds_first = [], [], False

    def room(self):
        if len(self.waiting) > self.holds_first:
            bundle, future = self.waiting.pop(self._dice.randrange(self.holds_first, len(self.waiting)))
            began, share = CLOCK.now, self._dice.random() ** 3 if self._is_lazy else 1
            future.set_result(finish(bundle._replace(seconds=bundle.seconds * share)))
            self.took.append(CLOCK.now - began)
        return self.size

    def submit(self, bundle, cancel):
        assert all(start < stop for _, start, stop in bundle.portions)
        assert len(self.waiting) < self.size
        self.waiting.append((bundle, Future()))
        return self.waiting[-1][1]


class Book(dict):
    read = dict.get

    def write(self, key, stop, sums):
        self[key] = stop, sums


def ends(crew, portions, book=None):
    return [report for report in Runner(crew, Cancel(), book).play(portions) if report.done]


def whole(portions):
    return [Stretch(chore.name, start, stop) for chore, start, stop in portions]


@settings(max_examples=60)
@given(
    shapes=st.lists(st.tuples(st.integers(0, 10**6), st.integers(1, 3000), st.sampled_from([1e-6, 1e-4, 3e-3]))),
    room=st.integers(1, 12),
    seconds=st.sampled_from([0.002, 0.1, 5]),
    seed=st.integers(),
)
def test_any_cutting_and_order_of_return_plays_each_fight_once(shapes, room, seconds, seed):
    portions = [Portion(Chore(n, cost), start, start + count) for n, (start, count, cost) in enumerate(shapes[:6])]
    CLOCK.fights, done, reached = 0, [], 0
    for report in Runner(Rabble(room, seconds, seed, is_lazy=True), Cancel()).play(portions):
        assert report.number == len(done)
        if report.sums is not None:
            assert report.sums.start == portions[report.number].start
            assert report.sums.stop >= reached
            reached = report.sums.stop
        if report.done:
            done, reached = [*done, report.sums], 0
    assert done == whole(portions)
    assert CLOCK.fights == sum(stop - start for _, start, stop in portions)


def test_a_bundle_hands_back_what_it_has_no_time_for():
    played = finish(Bundle([Portion(Chore(n, 0.01), 0, 60) for n in range(3)], 1.0))
    assert played.stops == [60, pytest.approx(40, abs=1)]
    assert played.sums == [Stretch(0, 0, 60), Stretch(1, 0, played.stops[1])]
    assert played.seconds == pytest.approx(1.0, abs=0.011)
    assert finish(Bundle([Portion(Chore(0, 9.0), 5, 60)], 0.0)).stops == [6]


def test_opening_counts_against_a_bundle_but_not_as_the_cost_of_fights():
    played = finish(Bundle([Portion(Chore(n, opening=0.4), 0, 10) for n in range(9)], 1.0))
    assert (played.stops, played.seconds) == ([10] * 3, pytest.approx(30e-6))


def test_a_refusal_ends_its_own_portion_only():
    portions = [Portion(Chore(n, is_legal=n % 3 > 0), 0, 10**6 if n % 3 else 10**12) for n in range(7)]
    reports = ends(Rabble(), portions)
    assert [str(report.refusal) for report in reports[::3]] == ["not 0", "not 3", "not 6"]
    assert [r.sums for r in reports if r.refusal is None] == whole(p for p in portions if p.work.is_legal)


def test_no_portions_and_empty_portions_end_at_once():
    assert ends(Rabble(), []) == []
    assert [report.sums for report in ends(Rabble(), [Portion(Chore(0), 5, 5)])] == [None]


def test_work_whose_cost_jumps_a_thousandfold_keeps_its_bundles_near_their_length():
    portions = [Portion(Chore(n, 1e-3 if n // 40 % 2 else 1e-6), 0, 10_000) for n in range(120)]
    crew = Rabble(seconds=0.1)
    assert [report.sums for report in ends(crew, portions)] == whole(portions)
    assert max(crew.took) < 0.25
    assert len(crew.took) < 1.2 * sum(crew.took) / 0.1


@pytest.mark.parametrize(("count", "fights"), [(1, 10**7), (1_000, 10**4)])
def test_little_work_still_goes_round_a_large_crew(count, fights, monkeypatch):
    monkeypatch.setattr(dealing, "_READING_SECONDS", 60)
    crew = Rabble(room=50, seconds=5)
    ends(crew, [Portion(Chore(n), 0, fights) for n in range(count)])
    assert max(crew.took) < sum(crew.took) / 20


def test_a_ledger_resumes_where_it_stopped_and_never_mixes_versions(monkeypatch):
    portions, book = [Portion(Chore(n), 0, 2 * 10**6) for n in range(5)], Book()
    for report in Runner(Rabble(), Cancel(), book).play(portions):
        if report.number == 2 and report.sums:
            break
    kept, CLOCK.fights = sum(stop for stop, _ in book.values()), 0
    assert 4 * 10**6 < kept < 6 * 10**6
    assert [report.sums for report in ends(Rabble(7, seed=2), portions, book)] == whole(portions)
    assert CLOCK.fights == 10**7 - kept
    assert [report.sums for report in ends(Rabble(room=0), portions, book)] == whole(portions)

    monkeypatch.setattr(ledger, "fingerprint", lambda: b"another")
    CLOCK.fights = 0
    ends(Rabble(), portions, book)
    assert CLOCK.fights == 10**7


def test_memory_is_flat_however_many_portions_there_are_and_on_resuming():
    book, alive = Book(), weakref.WeakSet()

    def portions():
        for n in range(3_000):
            alive.add(chore := Chore(n))
            yield Portion(chore, 0, 10_000)

    for _again in range(2):
        counts = [len(alive) for report in Runner(Rabble(), Cancel(), book).play(portions()) if report.done]
        assert len(counts) == 3_000
        assert max(counts) < 400


def test_a_bundle_that_never_returns_stops_the_reading_of_portions(monkeypatch):
    monkeypatch.setattr(dealing, "MOST_OPEN", 50)
    crew, numbers = Rabble(), itertools.count()
    crew.holds_first = True
    reports = Runner(crew, Cancel()).play(Portion(Chore(n), 0, 100) for n in numbers)
    assert not any(report.done for report in itertools.islice(reports, 300))
    assert next(numbers) == 50


def test_a_trillion_fights_are_cut_and_joined():
    portions = [Portion(Chore(0, 1e-10), 0, 10**12)]
    assert [report.sums for report in ends(Rabble(), portions)] == whole(portions)


def test_the_fullest_tallies_of_a_trillion_fights_add_up_and_are_stored_exactly():
    brief = Brief(0, 0, 0, 0, 0)
    totals = Totals(0, 1, 1, np.full(2 * (5 + 3 * 8 + 2 + 8 * 9), 2**32 - 1, np.uint64), brief, brief, b"")
    for doublings in range(1, 41):
        totals = totals.followed_by(totals._replace(start=totals.stop, stop=2 * totals.stop))
        totals = Totals.from_bytes(totals.to_bytes())
        assert totals.figures().draws == 2**doublings * (2**64 - 1)
    assert totals.stop > 10**12


def test_a_crew_without_room_is_waited_for_and_a_lost_one_raises():
    crew = Rabble(room=0)
    reports = Runner(crew, Cancel()).play([Portion(Chore(0), 0, 10**9)])
    assert [next(reports).sums for _ in range(5)] == [None] * 5
    crew.size = 2
    assert any(report.sums for report in reports)
    crew.waiting[0][1].set_exception(ClusterError("lost"))
    with pytest.raises(ClusterError):
        next(reports)


def test_threads_play_it_all_and_pass_on_an_error():
    portions = [Portion(Chore(n), 0, 10**6) for n in range(9)]
    with Workers(3) as workers:
        assert [report.sums for report in ends(Threads(workers), portions)] == whole(portions)
        with pytest.raises(TypeError):
            ends(Threads(workers), [Portion(Chore(0, cost=None), 0, 1)])


@pytest.mark.parametrize("is_closed", [False, True])
def test_cancelling_or_closing_frees_the_threads_in_the_middle_of_a_fight(is_closed):
    cancel, workers = Cancel(), Workers(2)
    with workers, contextlib.closing(Runner(Threads(workers), cancel).play([Portion(Endless(0), 0, 9)])) as reports:
        while CLOCK.fights < 5:
            next(reports)
        assert workers.submit(str, "others get a turn").result(30)
        if is_closed:
            reports.close()
        else:
            cancel.set()
            with pytest.raises(Cancelled):
                next(reports)
        workers.shutdown()
        played = CLOCK.fights
        time.sleep(0.02)
        assert CLOCK.fights == played
