import pytest

from benchmarks.guard import Measurement, find_regressions
from benchmarks.probes.exploits import Exploits, SideResult
from benchmarks.probes.gifts import Gifts, Loss

RECORDED = Measurement(engine_version=3, checksum="abc", speeds={"indoors": 0.2, "simple": 1.0})


@pytest.mark.parametrize(
    ("changes", "recording", "error"),
    [
        ({"speeds": {"indoors": 0.16, "simple": 0.85}}, False, ""),
        ({"speeds": {"indoors": 0.3, "simple": 0.7}}, False, "Too slow: simple runs at 0.7"),
        ({"speeds": {"indoors": 0.14, "simple": 1.2}}, False, "Too slow: indoors"),
        ({"checksum": "xyz"}, False, "Results have changed"),
        ({"checksum": "xyz"}, True, "Results have changed"),
        ({"checksum": "xyz", "engine_version": 4}, False, "The engine version is new"),
        ({"checksum": "xyz", "engine_version": 4}, True, ""),
    ],
)
def test_what_the_guard_lets_through(changes, recording, error):
    regressions = find_regressions(RECORDED, RECORDED._replace(**changes), recording=recording)
    assert [text[: len(error)] for text in regressions] == ([error] if error else [])


@pytest.mark.parametrize(
    ("sides", "failures"),
    [
        ([(9, 8, 1)], []),
        ([(6, 5, 1)] * 2, ["Habits beat the default style for too many sides."]),
        ([(11, 11, 0)], ["A habit gains over 10 points."]),
        ([(4, 0, 4)], ["A habit beats the best response."]),
        ([(0, 9, -9)] * 9, ["Best responses gain too much."]),
    ],
)
def test_what_the_exploits_probe_lets_through(sides, failures):
    padded = sides + [(0, 0, 0)] * (20 - len(sides))
    assert Exploits([SideResult("", *side) for side in padded]).failures() == failures


@pytest.mark.parametrize(
    ("losses", "failures"),
    [
        ([(7, 3)], []),
        ([(5, 0)] * 2, ["Too many gifts harm their side."]),
        ([(9, 0)], ["A gift costs over 8 points."]),
        ([(0, 5)], ["A gift costs over 4 points in a study."]),
    ],
)
def test_what_the_gifts_probe_lets_through(losses, failures):
    assert Gifts([Loss("", *loss) for loss in losses + [(0, 0)] * (50 - len(losses))]).failures() == failures
