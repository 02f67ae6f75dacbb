"""A run of a few fights is played on the calling thread, and in its own template if no other call shares that."""

import json
import threading

import fracas_sim
from support.legal_scenarios import legal_scenario


def test_it_gives_the_same_estimate_as_threads_do_however_often_it_is_asked(monkeypatch):
    small, start = 0, threading.Thread.start
    for seed in range(12):
        text, threads = json.dumps(legal_scenario(seed)), []
        with monkeypatch.context() as patch:
            patch.setattr(threading.Thread, "start", lambda thread, seen=threads: (seen.append(thread), start(thread)))
            estimates = [fracas_sim.estimate(text, fights=2, effort=0) for _ in range(3)]  # New, admitted and cached.
        *_, last = fracas_sim.stream_estimate(text, fights=2, effort=0)
        assert estimates == [last.estimate] * 3, seed
        small += not threads
    assert small >= 6
