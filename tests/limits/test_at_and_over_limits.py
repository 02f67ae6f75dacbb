"""Every limit, tried at it and just over it. `-s -m heavy` prints what each one took."""

import re

import call_limits
import map_limits
import pytest
import scenario_limits
import study_limits

from fracas.v1.simulator_pb2 import Limits
from fracas_sim import limits
from support.capped import MAX_CPU_SECONDS, run_capped, run_uncapped

CASES = [*scenario_limits.CASES, *call_limits.CASES, *study_limits.CASES, *map_limits.CASES]
CANCEL_AFTER_SECONDS = 0.1
MAX_REJECTION_SECONDS = 10


def names_in(module):
    return {name for name in vars(module) if name.isupper()}


def test_every_limit_has_a_case_and_is_served():
    assert names_in(limits) <= {case.limit for case in CASES}
    assert names_in(limits) == {field.name.upper() for field in Limits.DESCRIPTOR.fields}


def case_name(case):
    return f"{case.limit} {case.of}".strip()


@pytest.mark.parametrize("case", [case for case in CASES if not case.is_heavy], ids=case_name)
def test_a_limit(case):
    check_limit(case, run_uncapped)


@pytest.mark.heavy
@pytest.mark.parametrize("case", CASES, ids=case_name)
def test_a_limit_under_a_cap_on_memory_and_time(case):
    under, over = check_limit(case, run_capped)
    print(f"\n{case.limit:20} {case.of:18} at it: {under}; over it: {over}", end=" ")


def check_limit(case, run):
    at_it, over_it = map(case.request, case.at_and_over)
    over = run(over_it)
    timeout = CANCEL_AFTER_SECONDS + 3 * over.seconds if case.is_long else MAX_CPU_SECONDS  # Long past any rejection.
    under = run(at_it, timeout)
    assert under.outcome == ("cancelled" if case.is_long else "answered")
    pattern = re.escape(case.message) or rf"(limit of|to) {getattr(limits, case.limit):,}\b".replace(",", ",?")
    assert re.search(pattern, over.outcome)
    assert over.seconds < MAX_REJECTION_SECONDS
    return under, over
