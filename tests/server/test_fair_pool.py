"""Fair scheduling of the thread pool, and the GIL throttle. The clock is fake, so every share is exact."""

import contextlib
import itertools
import threading
import types
from collections import Counter

import pytest

from fracas_server import fair_pool, gil_throttle
from fracas_server.fair_pool import FairPool, PoolHandle
from fracas_sim.cancellation import Cancelled

SLICE = 1 / 256


@pytest.fixture
def clock(monkeypatch):
    now = types.SimpleNamespace(seconds=0.0)
    for module in fair_pool, gil_throttle:
        fake = types.SimpleNamespace(monotonic=lambda: now.seconds, thread_time=lambda: now.seconds)
        monkeypatch.setattr(module, "time", fake)
    return now


@pytest.fixture
def one_thread(clock):
    with contextlib.closing(FairPool(1)) as opened:
        yield opened


def execution_order(one_thread, clock, *calls, apart=2**-20):
    """Each call is a label, a caller, whether it is long, and its slices. All arrive while the thread is busy."""
    played, start, ended, arrivals = [], threading.Event(), threading.Semaphore(0), itertools.count()

    def play(label, handle, left):
        while left:
            clock.seconds, left = clock.seconds + SLICE, left - 1
            played.append(label)
            if left and handle.should_yield():
                handle.submit(play, label, handle, left)
                return
        ended.release()

    PoolHandle(one_thread, "first", is_long=False).submit(start.wait)
    for label, caller, is_long, slices in calls:
        handle = PoolHandle(one_thread, caller, is_long=is_long)
        handle.start_time += apart * next(arrivals)
        handle.submit(play, label, handle, slices)
    start.set()
    assert all(ended.acquire(timeout=30) for _ in calls)
    return "".join(played)


def test_callers_get_equal_shares_however_many_calls_they_make(one_thread, clock):
    played = execution_order(one_thread, clock, *[("a", "greedy", True, 100)] * 9, ("b", "modest", True, 100))
    assert Counter(played[:100]) == {"a": 50, "b": 50}


@pytest.mark.parametrize("caller", ["designer", "bot"])
def test_short_work_goes_ahead_but_long_work_keeps_a_fifth(one_thread, clock, caller):
    played = execution_order(one_thread, clock, *[("L", "designer", True, 100)] * 4, *[("s", caller, False, 10)] * 20)
    assert Counter(played[:100]) == {"s": 80, "L": 20}


def test_a_callers_short_calls_go_in_order_so_that_each_ends_soon(one_thread, clock):
    assert execution_order(one_thread, clock, *[(label, "bot", False, 3) for label in "abc"]) == "aaabbbccc"


def test_a_call_that_started_short_yields_and_then_counts_as_long(one_thread, clock):
    played = execution_order(one_thread, clock, ("a", "bot", False, 400), ("b", "bot", False, 3))
    assert played.index("bbb") == 26  # The first slice past a tenth of a second.
    assert one_thread.seconds[False] == pytest.approx(fair_pool.MAX_SHORT_SECONDS + 3 * SLICE, abs=1.5 * SLICE)


def test_an_expensive_call_is_overtaken_only_by_the_cheap_ones_that_come_soon_after_it(one_thread, clock):
    played = execution_order(one_thread, clock, ("A", "bot", False, 30), *[("b", "bot", False, 1)] * 9, apart=0.1)
    assert played == "A" * 26 + "bb" + "A" * 4 + "b" * 7


def test_a_thread_that_is_stuck_is_replaced_by_a_spare_and_only_then(one_thread, clock):
    stuck, freed = threading.Event(), threading.Event()
    PoolHandle(one_thread, "a", is_long=True).submit(lambda: (stuck.set(), freed.wait(30)))
    assert stuck.wait(30)
    other = PoolHandle(one_thread, "b", is_long=False).submit(str, "served")
    with pytest.raises(TimeoutError):
        other.result(0.1)
    clock.seconds += 1
    assert other.result(30) == "served"
    freed.set()


@pytest.mark.parametrize(("cost", "each"), [(0.01, 0.01), (0.8, 0.8), (30, 1), (0, 0.1)])
def test_the_wait_is_estimated_from_what_calls_have_cost_even_if_they_turned_long(one_thread, cost, each):
    def call():
        handle = PoolHandle(one_thread, "bot", is_long=False)
        handle.seconds, handle.is_long = cost, cost > fair_pool.MAX_SHORT_SECONDS
        return handle

    for _ in range(200):
        one_thread.record_cost(call())
    started, freed = threading.Event(), threading.Event()
    PoolHandle(one_thread, "bot", is_long=True).submit(lambda: (started.set(), freed.wait(30)))
    assert started.wait(30)
    for handle in *(call() for _ in range(6)), PoolHandle(one_thread, "bot", is_long=True):
        handle.submit(str)
    waits = one_thread.estimate_wait("bot"), one_thread.estimate_wait("another")
    freed.set()
    assert waits == (pytest.approx(6 * each), 0)


def sleeps_of_heavy_work(clock, monkeypatch):
    monkeypatch.setattr(gil_throttle._throttle, "_reserved_until", 0.0)
    heavy, sleeps = gil_throttle.ThrottledCancel(), []
    heavy.wait = sleeps.append
    with heavy.throttled(is_light=True):
        for _ in range(4):
            clock.seconds += 1 / 64
            heavy.check()
    return sleeps


def test_heavy_python_sleeps_only_while_light_work_is_running(clock, monkeypatch):
    assert sleeps_of_heavy_work(clock, monkeypatch) == [0, 0, 0]
    with gil_throttle.ThrottledCancel().throttled(is_light=True):
        assert sleeps_of_heavy_work(clock, monkeypatch) == [3 / 64, 6 / 64, 9 / 64]


def test_throttled_work_is_still_cancelled():
    (work := gil_throttle.ThrottledCancel()).set()
    with pytest.raises(Cancelled), work.throttled(is_light=True):
        work.check()
