from collections import Counter

import pytest
from asking import ask, case, exact, refusal

from fracas.v1.findings_pb2 import CheckResult

PASSED, FAILED, TOO_CLOSE = CheckResult.VERDICT_PASSED, CheckResult.VERDICT_FAILED, CheckResult.VERDICT_TOO_CLOSE
ALWAYS, ONE_DIE = "A3-armour-always", "F3-one-exploding-die"
EVEN = {"R1.threshold": 3}  # A d4 reaches 3 in exactly half of the fights.


def test_each_verdict_and_the_worst_of_them():
    suite = [{"win": "25% to 35%", "rounds": "at most 2.5"}, {"name": "edge", "win": {"min": exact(ALWAYS)}}]
    result = ask(ALWAYS, fights=64_000, check=suite)
    claims = result.check.expectations
    assert [(c.name, c.verdict) for c in claims] == [(ALWAYS, PASSED), (ALWAYS, FAILED), ("edge", TOO_CLOSE)]
    assert result.check.verdict == FAILED
    assert result.conclusions[0] == "1 passed, 1 failed, 1 too close to call."
    assert ask(ALWAYS, fights=64_000, check=[suite[1], {"win": "under 50%"}]).check.verdict == TOO_CLOSE


def test_a_clear_case_stops_early_and_a_close_one_plays_on():
    claims = ask(ONE_DIE, set=EVEN, check=[{"win": "10% to 90%"}, {"win": "49% to 51%"}]).check.expectations
    assert [claim.verdict for claim in claims] == [PASSED, PASSED]
    assert claims[0].fights == 1_000
    assert 16_000 < claims[1].fights < 1_000_000


def test_a_figure_on_its_bound_is_called_by_luck_no_more_often_than_allowed():
    study = {"set": EVEN, "fights": 64_000, "confidence": 0.8, "check": [{"win": "at least 50%"}]}
    verdicts = Counter(ask(ONE_DIE, seed=seed, **study).check.verdict for seed in range(120))
    assert 0 < verdicts[PASSED] + verdicts[FAILED] <= 0.2 * 120 + 7  # One look at 80% each would give about 65.


def test_what_has_never_come_up_is_not_taken_for_impossible():
    claims = ask(ONE_DIE, fights=1_000, check=[{"dead": "at most 0.001"}, {"dead": "at most 0.1", "rounds": "1 to 2"}])
    assert [claim.verdict for claim in claims.check.expectations] == [TOO_CLOSE, PASSED, PASSED]


def test_expectations_have_their_own_scenarios_and_changes():
    suite = [{"scenario": case(ALWAYS), "win": "under 20%"}, {"add": {"R1.threshold": -7}, "win": "45-55%"}]
    result = ask(ONE_DIE, set={"C1.health": 1}, check=suite)
    assert result.check.verdict == PASSED
    assert result.check.expectations[1].name == f"{ONE_DIE}, R1.threshold -7"


@pytest.mark.parametrize(
    ("typed", "bounds"),
    [
        *[(t, (0.6, 0.8)) for t in ("60% to 80%", "60-80%", "60–80 %", "60..80", "0.6 .. 0.8", [60, 80], ["60%", 0.8])],
        ("Between 60% and 80%", (0.6, 0.8)),
        ({"min": "60%", "max": "80 %"}, (0.6, 0.8)),
        *[(t, (0.6, None)) for t in ("at least 60%", ">= 60%", "≥60", "60%+", "over .6", "60% or more")],
        *[(t, (None, 0.005)) for t in ("at most 0.5%", "<0.5%", "under 0.005", "..0.5%")],
    ],
)
def test_bounds_as_people_type_them(typed, bounds):
    read = ask(ONE_DIE, fights=2, check=[{"win": typed}]).check.expectations[0].bounds
    assert tuple(getattr(read, end) if read.HasField(end) else None for end in ("min", "max")) == bounds


@pytest.mark.parametrize(
    ("suite", "words"),
    [
        ([], "at least one expectation"),
        ([{"name": "x"}], "expects nothing"),
        ([{"win": "70%"}], "is not bounds"),
        ([{"rounds": "at most 50%"}], "with no %"),
        ([{"health_lost": {"max": "50%"}}], "with no %"),
        ([{"win": "80% to 60%"}], "could never pass"),
        ([{"win": "60 to 180"}], "from 0% to 100%"),
        ([{"win": "at least 100%"}], "leave some room"),
        ([{"dead": "at most 0"}], "leave some room"),
        ([{"wim": "at least 1%"}], 'did you mean "win"'),
    ],
)
def test_refusals(suite, words):
    assert words in refusal(ONE_DIE, check=suite)
