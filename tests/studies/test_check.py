import math
from collections import Counter

import pytest

import fracas_sim
from fracas.v1.findings_pb2 import CheckResult
from fracas_sim import statistics
from support.heavy import heavy
from support.helpers import DUMMY, armed, fight
from support.study_helpers import error_message, exact, load_case, run_study

PASSED, FAILED, TOO_CLOSE = CheckResult.VERDICT_PASSED, CheckResult.VERDICT_FAILED, CheckResult.VERDICT_TOO_CLOSE
ALWAYS, ONE_DIE = "A3-armour-always", "F3-one-exploding-die"
EVEN = {"R1.threshold": 3}  # A d4 reaches 3 in exactly half of the fights.


def test_each_verdict_and_the_worst_of_them():
    suite = [{"win": "25% to 35%", "rounds": "at most 2.5"}, {"name": "edge", "win": {"min": exact(ALWAYS)}}]
    result = run_study(ALWAYS, fights=64_000, check=suite)
    claims = result.check.expectations
    assert [(c.name, c.verdict) for c in claims] == [(ALWAYS, PASSED), (ALWAYS, FAILED), ("edge", TOO_CLOSE)]
    assert result.check.verdict == FAILED
    assert result.conclusions[0] == "1 passed, 1 failed, 1 too close to call."
    assert run_study(ALWAYS, fights=64_000, check=[suite[1], {"win": "under 50%"}]).check.verdict == TOO_CLOSE


def test_a_clear_case_stops_early_and_a_close_one_plays_on():
    claims = run_study(ONE_DIE, set=EVEN, check=[{"win": "10% to 90%"}, {"win": "49% to 51%"}]).check.expectations
    assert [claim.verdict for claim in claims] == [PASSED, PASSED]
    assert claims[0].fights == 1_000
    assert 16_000 < claims[1].fights < 1_000_000


@pytest.mark.parametrize("seeds", [40, heavy(120)])
def test_a_value_on_its_bound_gets_a_verdict_no_more_often_than_the_error_rate(seeds):
    study = {"set": EVEN, "fights": 64_000, "confidence": 0.8, "check": [{"win": "at least 50%"}]}
    verdicts = Counter(run_study(ONE_DIE, seed=seed, **study).check.verdict for seed in range(seeds))
    assert 0 < verdicts[PASSED] + verdicts[FAILED] <= 0.26 * seeds  # Each analysis at 80% would give over half.


def test_an_unseen_event_is_not_treated_as_impossible():
    claims = run_study(
        ONE_DIE, fights=1_000, check=[{"dead": "at most 0.001"}, {"dead": "at most 0.1", "rounds": "1 to 2"}]
    )
    assert [claim.verdict for claim in claims.check.expectations] == [TOO_CLOSE, PASSED, PASSED]


def test_expectations_have_their_own_scenarios_and_changes():
    suite = [{"scenario": load_case(ALWAYS), "win": "under 20%"}, {"add": {"R1.threshold": -7}, "win": "45-55%"}]
    result = run_study(ONE_DIE, set={"C1.health": 1}, check=suite)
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
    read = run_study(ONE_DIE, fights=2, check=[{"win": typed}]).check.expectations[0].bounds
    assert tuple(getattr(read, end) if read.HasField(end) else None for end in ("min", "max")) == bounds


@pytest.mark.parametrize(
    ("suite", "expected"),
    [
        ([], "at least one expectation"),
        ([{"name": "x"}], "expects nothing"),
        ([{"win": "70%"}], "is not a range"),
        ([{"rounds": "at most 50%"}], "with no %"),
        ([{"health_lost": {"max": "50%"}}], "with no %"),
        ([{"win": "80% to 60%"}], "could never pass"),
        ([{"win": "60 to 180"}], "from 0% to 100%"),
        ([{"win": "at least 100%"}], "allow a margin"),
        ([{"dead": "at most 0"}], "allow a margin"),
        ([{"wim": "at least 1%"}], 'did you mean "win"'),
    ],
)
def test_invalid_input(suite, expected):
    assert expected in error_message(ONE_DIE, check=suite)


SIX_SIXES = fight(armed("6d6"), {**DUMMY, "health": 1, "threshold": 36}, house_rules={"exploding_dice": False})


@pytest.mark.parametrize("seed", [53, 66, 72])
def test_one_early_rare_event_does_not_fail_a_true_bound(seed):
    """Six sixes come up once in 46,656 fights, which is 0.0021%. With these seeds they do in the first 1,000."""
    assert fracas_sim.estimate(SIX_SIXES, fights=1_000, seed=seed).sides[0].win.value > 0
    assert run_study(SIX_SIXES, seed=seed, check=[{"win": "at most 0.005%"}]).check.verdict != FAILED


def test_a_bound_is_quoted_unrounded():
    result = run_study(ONE_DIE, check=[{"win": "at most 0.005%"}, {"win": "66.66% to 70%"}])
    endings = [sentence.rpartition("should be ")[2] for sentence in result.conclusions[1:]]
    assert endings == ["at most 0.005%.", "66.66% to 70%."]


@pytest.mark.parametrize(("count", "trials"), [(0, 10), (1, 1_000), (3, 20), (81, 263), (998, 1_000), (40, 40)])
@pytest.mark.parametrize("confidence", [0.95, 0.9999])
def test_clopper_pearson_leaves_exactly_its_share_of_each_binomial_tail(count, trials, confidence):
    def chance_of(counts, p):
        return sum(math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in counts)

    low, high = statistics.clopper_pearson(count, trials, confidence)
    tail = pytest.approx((1 - confidence) / 2, rel=1e-4)
    assert chance_of(range(count, trials + 1), low) == tail if count else low == 0
    assert chance_of(range(count + 1), high) == tail if count < trials else high == 1


def test_a_mean_allows_for_an_unseen_costly_fight():
    """No health is lost in these fights, but they cannot rule out that one in 1,000 costs 90,000."""
    scenario = fight({**DUMMY, "health": 90_000, "threshold": 36}, armed("6d6"), house_rules={"exploding_dice": False})
    (claim,) = run_study(scenario, fights=1_000, check=[{"health_lost": "at most 1"}]).check.expectations
    assert (claim.found.value, claim.verdict) == (0, TOO_CLOSE)
