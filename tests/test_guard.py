import pytest

from benchmarks.guard import Measurement, find_regressions

RECORDED = Measurement(engine_version=3, checksum="abc", ratio=1.0)


@pytest.mark.parametrize(
    ("found", "recording", "error"),
    [
        (Measurement(3, "abc", 0.85), False, ""),
        (Measurement(3, "abc", 0.7), False, "Too slow"),
        (Measurement(3, "xyz", 1.0), False, "Results have changed"),
        (Measurement(3, "xyz", 1.0), True, "Results have changed"),
        (Measurement(4, "xyz", 1.0), False, "The engine version is new"),
        (Measurement(4, "xyz", 1.0), True, ""),
    ],
)
def test_what_the_guard_lets_through(found, recording, error):
    regressions = find_regressions(RECORDED, found, recording=recording)
    assert [text[: len(error)] for text in regressions] == ([error] if error else [])
