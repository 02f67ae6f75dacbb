"""Every limit, tried at it and just over it, under a cap on memory and time. `-s` prints what each one took."""

import re

import call_limits
import pytest
import scenario_limits
import study_limits

from capped import SECONDS, capped
from fracas.v1.simulator_pb2 import Limits
from fracas_sim import limits

CASES = [*scenario_limits.CASES, *call_limits.CASES, *study_limits.CASES]
PATIENCE = 0.1
REFUSING_SECONDS = 10


def names_in(module):
    return {name for name in vars(module) if name.isupper()}


def test_every_limit_has_a_case_and_is_served():
    assert names_in(limits) <= {case.limit for case in CASES}
    assert names_in(limits) == {field.name.upper() for field in Limits.DESCRIPTOR.fields}


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"{case.limit} {case.of}".strip(), marks=[pytest.mark.heavy] * case.is_heavy)
        for case in CASES
    ],
)
def test_a_limit(case):
    at_it, over_it = map(case.request, case.under_and_over)
    over = capped(over_it)
    under = capped(at_it, PATIENCE + 3 * over.seconds if case.is_long else SECONDS)  # Long past any refusal.
    print(f"\n{case.limit:20} {case.of:18} at it: {under}; over it: {over}", end=" ")
    assert under.ending == ("cancelled" if case.is_long else "answered")
    figure = re.escape(case.says) or rf"(limit of|to) {getattr(limits, case.limit):,}\b".replace(",", ",?")
    assert re.search(figure, over.ending)
    assert over.seconds < REFUSING_SECONDS
