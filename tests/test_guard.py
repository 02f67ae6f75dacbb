import pytest

from benchmarks.guard import Figures, faults

RECORDED = Figures(engine_version=3, checksum="abc", ratio=1.0)


@pytest.mark.parametrize(
    ("found", "recording", "fault"),
    [
        (Figures(3, "abc", 0.85), False, ""),
        (Figures(3, "abc", 0.7), False, "Too slow"),
        (Figures(3, "xyz", 1.0), False, "Results have changed"),
        (Figures(3, "xyz", 1.0), True, "Results have changed"),
        (Figures(4, "xyz", 1.0), False, "The engine version is new"),
        (Figures(4, "xyz", 1.0), True, ""),
    ],
)
def test_what_the_guard_lets_through(found, recording, fault):
    assert [text[: len(fault)] for text in faults(RECORDED, found, recording=recording)] == [fault] * bool(fault)
