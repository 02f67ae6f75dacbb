"""Small requests that once crashed, filled the memory, or worked for seconds without polling `Cancel`."""

import json

import pytest

import fracas_sim
from fracas.v1.job_pb2 import SubmitJobRequest
from fracas.v1.simulator_pb2 import ExportTurnRequest
from fracas.v1.study_pb2 import StudyRequest
from fracas_sim import InvalidInput
from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.studies.run import StudyRun
from support.capped import run_capped, run_uncapped
from support.helpers import armed, fight

DUEL = json.loads(fight(armed("1d6")))
CROWD = json.loads(fight([{"abilities": [{"heal": 1}] * 16}] * 255))
WIDE = "\ufdfa" * 340_000  # Each folds to eighteen characters.
LARGE_MEMBER = {"name": "m", "abilities": {"items": [{"heal": "1", "description": "x" * 2_000}] * 16}}  # 32 KB.
MAX_POLL_GAP_SECONDS, MAX_BYTES = 1.5, 400 << 20


def study(scenario=DUEL, **keys):
    return json.dumps({"scenario": scenario, "fights": 2, **keys}, ensure_ascii=False)


def job(text, **bestiary):
    return SubmitJobRequest(request={"study_text": text, "bestiaries": [bestiary] if bestiary else []})


def test_a_tune_goes_on_past_a_value_that_cannot_be_read():
    result = fracas_sim.run_study(study(tune={"vary": {"Hero.health": [1, 1.5, 2]}, "target": 0.5}))
    assert [point.value for point in result.tune.points] == ["1", "2"]
    assert any('"1.5" is not a whole number' in warning.message for warning in result.warnings)


def test_adding_to_an_infinite_size():
    with pytest.raises(InvalidInput, match="such as 1/2, or a whole number"):
        fracas_sim.run_study(study(set={"Hero.size": "1e999"}, add={"Hero.size": 1}))


def test_a_wrong_path_in_a_list_that_is_too_long():
    with pytest.raises(InvalidInput, match="limit of 100 variants"):
        fracas_sim.run_study(study(weights={"gear": [{"set": {"Nobody.health": 1}}] * 101}))


def test_a_long_value_is_not_repeated_whole_for_every_setting():
    padded = "2".ljust(100_000)
    compare = {
        "variants": [{"set": {"Hero.health": padded}}],
        "repeat_over": {"Hero.speed": [padded], "distance": "1..9"},
    }
    result = fracas_sim.run_study(study(compare=compare))
    assert len(result.compare.comparisons) == 10
    assert result.ByteSize() < len(padded)


@pytest.mark.parametrize(
    "kind",
    [{"compare": [{"add": {"Hero.health": 1}}]}, {"weights": ["distance"]}, {"sweep": {"vary": {"distance": 2}}}],
)
def test_writing_a_result_can_be_cancelled(kind):
    study_run = StudyRun(StudyRequest(study_text=study(**kind)), cancel := Cancel())
    with ThreadPool(1) as workers:
        list(study_run.play(Runner(ThreadBackend(workers), cancel)))
    cancel.set()
    with pytest.raises(Cancelled):
        study_run.result()


def _sides(count):
    first = {"name": "s", "members": [{"base": "m"}] * 35}
    return {"members": [LARGE_MEMBER], "sides": [first, *({"name": f"s{n}", "base": "s"} for n in range(count))]}


def _export_of_a_crowd():
    conditions = [{"name": f"c{n}", "rolls": 1, "turns": 9} for n in range(64)]
    bestiary = {"members": [{"name": "m", "state": {"conditions": conditions}}]}
    return ExportTurnRequest(replay={"scenario_text": fight(["m"] * 255), "bestiaries": [bestiary]})


FOES = [{"fight": ["m"] * 100}]
QUICK = {
    "spaces in a path": (lambda: job(study(set={"a".ljust(499) + "[": 1})), "is not a path"),
    "spaces in a stat": (lambda: job(study(weights=["a".ljust(50_000) + "x"])), "limit of 500 characters"),
    "a long key": (lambda: job(f"? {WIDE}\n: 1"), "unknown key"),
    "a long entry": (lambda: job(study({"sides": [WIDE, "x"]})), "unknown side"),
    "a long name for everyone": (
        lambda: job(study(CROWD, set={"*.*.abilities.*.name": "x" * 500_000})),
        "limit of 1,048,576 bytes",
    ),
    "a thousand large parties": (
        lambda: job(study(sweep={"parties": "all"}), **_sides(999)),
        "limit of 16,777,216 bytes",
    ),
    "large foes all day": (lambda: job(study(day=FOES * 50), members=[LARGE_MEMBER]), "limit of 16,777,216 bytes"),
}
HEAVY = {
    "the export of a crowd": (_export_of_a_crowd, "answered"),
    "all, a thousand times": (
        lambda: job(
            study(sweep={"foes": ["all"] * 1_000, "sample": 1}), members=[{"name": f"m{n}"} for n in range(999)]
        ),
        "answered",
    ),
    "many checks of a large scenario": (
        lambda: job(
            study(set={"Foes.members": ["m"] * 30}, check=[{"win": "at most 90%"}] * 400), members=[LARGE_MEMBER]
        ),
        "answered",
    ),
    "a large entry in many changes": (
        lambda: job(study(compare=[{"set": [{"Foes.members": ["m"] * 30}] * 30}] * 16), members=[LARGE_MEMBER]),
        "answered",
    ),
}


@pytest.mark.parametrize("name", QUICK)
def test_a_small_request_is_rejected(name):
    request, outcome = QUICK[name]
    assert outcome in run_uncapped(request()).outcome


@pytest.mark.heavy
@pytest.mark.parametrize("name", QUICK | HEAVY)
def test_a_small_request_makes_bounded_work(name):
    request, outcome = (QUICK | HEAVY)[name]
    result = run_capped(request())
    print(f"\n{name:32} {result}", end=" ")
    assert outcome in result.outcome
    assert result.poll_gap < MAX_POLL_GAP_SECONDS
    assert result.bytes < MAX_BYTES
