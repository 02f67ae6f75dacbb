"""Study files as people save and type them, and the messages for their errors."""

import json
import shutil

import pytest
from google.protobuf import json_format, text_format
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas_sim
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.formats.reader import read_message
from fracas_sim.request_builders.study import study_request
from fracas_sim.studies.run import StudyRun
from support.heavy import heavy_except
from support.helpers import CASES, EVERYTHING, ROOT, STUDIES

STORED = sorted((ROOT / "tests/formats").glob("*/studies/*.yaml"))
assert STORED
CLEAN = """\
name: Café
scenario: fights/duel.yaml
fights: 1000
confidence: 0.99
set: {"*.*.armour.reduction": 2}
sweep:
  vary:
    C1.health: 1..3
    distance: [1, 12]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "fights").mkdir()
    shutil.copy(CASES / "A3-armour-always.yaml", tmp_path / "fights/duel.yaml")
    return tmp_path


def run(folder, content, **options):
    file = folder / "study.yaml"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return fracas_sim.run_study(file, **options)


def problems_of(folder, content, **options):
    with pytest.raises(fracas_sim.InvalidInput) as raised:
        run(folder, content, **options)
    return [(problem.line, problem.field, problem.message) for problem in raised.value.problems]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.rstrip().encode("cp1252"),
        f"```yaml\n# A note.\n\n{CLEAN}```",
        CLEAN.replace("fights: 1000", "Fights: 1k").replace("sweep", "SWEEP").replace("0.99", "99 %"),
        CLEAN.replace("1000", "1,000").replace("0.99", "99").replace("fights/", "fights\\"),
        CLEAN.replace('"*.*.armour.reduction"', "*.*.Armor.Reduction"),
        CLEAN.replace('{"*.*.armour.reduction": 2}', "\n  - *.*.armour.reduction: +2"),
        CLEAN.replace('{"*.*.armour.reduction": 2}', "[{path: C1.armour.reduction, value: 2.0}]"),
        CLEAN.replace("1..3", "1 to 3"),
        CLEAN.replace("1..3", "1–3"),
        CLEAN.replace("1..3", "[1, 2..3, 3]"),
        CLEAN.replace("1..3", "{values: 1..3}").replace("[1, 12]", "1 m .. 12 m by 11"),
        CLEAN.replace("    C1", "  - C1").replace("    dist", "  - dist"),
        "x-far: &far [1, 12]\n" + CLEAN.replace("[1, 12]", "*far"),
    ],
)
def test_untidy_files_read_like_the_clean_one(folder, content):
    assert run(folder, content) == run(folder, CLEAN)


def test_proto_json_and_messages_mean_the_same(folder):
    clean = run(folder, CLEAN)
    study = StudyRun(study_request(folder / "study.yaml", {}), Cancel()).study
    assert fracas_sim.run_study(study) == fracas_sim.run_study(json_format.MessageToJson(study)) == clean


def test_a_scenario_is_a_study_that_asks_for_its_estimate(folder):
    file = folder / "fights/duel.yaml"
    assert fracas_sim.run_study(file, fights=5_000, seed=3).estimate == fracas_sim.estimate(file, fights=5_000, seed=3)


def test_all_the_errors_come_at_once_each_with_its_line(folder):
    content = CLEAN.replace("C1.health", "C2.health").replace("1000", "1").replace("12]", "-12]") + "seeed: 4\n"
    assert [(line, field) for line, field, _ in problems_of(folder, content)] == [
        (3, "fights"),
        (8, "sweep.vary[0]"),
        (9, "sweep.vary[1]"),
        (10, "seeed"),
    ]


def test_an_error_in_the_scenario_has_that_files_line(folder):
    file = folder / "fights/duel.yaml"
    file.write_text(file.read_text().replace("health: 2", "healht: 2"))
    ((line, field, message),) = problems_of(folder, CLEAN)
    assert (line, field) == (9, 'files["fights/duel.yaml"].sides[0].members[0].healht')
    assert 'did you mean "health"' in message


def test_an_error_in_a_scenario_within_the_study_has_the_studys_line(folder):
    content = "weights:\nscenario:\n  sides:\n  - members: [{name: A}]\n  - members: [{health: 0}]\n"
    assert [p[:2] for p in problems_of(folder, content)] == [(5, "scenario.scenario.sides[1].members[0].health")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "the study is empty"),
        ("weights: all", "a study needs a scenario"),
        (CLEAN.replace("duel", "dual"), "there is no such file"),
        (CLEAN.replace("/duel.yaml", ""), "this is a folder"),
        (CLEAN.replace("fights/duel", "study"), "this is a study"),
        (CLEAN + "weights: all", "give only one of sweep and weights"),
        (CLEAN + "fights: 3", "given twice"),
        (CLEAN + "format_version: 2", "needs a newer one"),
        (CLEAN + "seed: -1", "must not be negative"),
        (CLEAN.replace("0.99", "20%"), "from 0.5 to 0.9999"),
        (CLEAN.replace("1000", "1e13"), "limit of 1,000,000,000,000"),
        (CLEAN.replace(": 2}", ": }"), "value is required"),
        (CLEAN.replace("    distance", "\tdistance"), "a tab in the indentation"),
    ],
)
def test_invalid_input(folder, content, expected):
    assert any(expected in message for _, _, message in problems_of(folder, content))


def test_text_never_opens_a_file(folder, monkeypatch):
    monkeypatch.chdir(folder)
    with pytest.raises(fracas_sim.InvalidInput, match="was not sent with the study"):
        fracas_sim.run_study(CLEAN)
    request = StudyRequest(study_text=CLEAN, files={"fights/duel.yaml": (folder / "fights/duel.yaml").read_text()})
    assert fracas_sim.run_study(request) == run(folder, CLEAN)


@pytest.mark.parametrize("name", heavy_except(["check", "day", "tune"], STUDIES))
def test_each_example_is_the_same_on_any_threads_and_from_its_stored_form(name):
    file, options = STUDIES[name], {"fights": 40, "effort": 10}
    results = [fracas_sim.run_study(file, threads=threads, **options) for threads in (1, 7)]
    first = StudyRun(study_request(file, options), Cancel())
    resumed = StudyRun.resume(first.study, first.bestiaries, Cancel())
    with ThreadPool(2) as workers:
        shares = list(resumed.play(Runner(ThreadBackend(workers), Cancel())))
    assert results[0] == results[1] == resumed.result()
    assert shares == sorted(shares)
    assert 0 < results[0].fights <= first.max_fights
    assert results[0].conclusions


@pytest.mark.parametrize("name", heavy_except(["check", "compare", "day", "sweep", "tune", "weights"], STUDIES))
def test_a_partial_result_can_be_taken_at_any_moment(name):
    study_run = StudyRun(study_request(STUDIES[name], {"fights": 20, "effort": 1}), Cancel())
    with ThreadPool(2) as workers:
        partial = [
            study_run.result(),
            *(study_run.result() for _ in study_run.play(Runner(ThreadBackend(workers), Cancel()))),
        ]
    assert not any(result.complete or result.conclusions for result in partial)
    assert partial[0].fights == 0 < partial[-1].fights <= study_run.result().fights


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.name)
def test_a_stored_study_still_means_the_same(file):
    stored = text_format.Parse(file.with_suffix(".txtpb").read_text(), Study())
    assert read_message(file.read_text(), Study, "", Problems()) == stored
    assert fracas_sim.run_study(file, fights=2, effort=0).complete


def paths_in(kind, path=""):
    """Every field of a scenario, through the first item of each list and through all of them."""
    for field in kind.fields:
        for step in (field.name, f"{field.name}[0]", f"{field.name}.*") if field.is_repeated else (field.name,):
            yield path + step
            if field.message_type and (step != field.name or not field.is_repeated):
                yield from paths_in(field.message_type, f"{path}{step}.")


PATHS = list(paths_in(Scenario.DESCRIPTOR))
VALUES = [0, 1, -1, 300, 10**12, "none", "default", "", "d6", "x", "shotgun", "party", "serenity", "object", "[", "{a"]
VALUES += [[], {}, [1, 2], ["x"], [{}], {"name": "q"}, {"from": "none"}, {"count": 0}, None]
WAYS = ["set", "add", "sweep", "tune", "weights"]


def outcome_of(path, value, how):
    study = {"sweep": {"vary": {path: [value]}}, "tune": {"vary": path, "target": 1}, "weights": [path]}
    text = json.dumps({"scenario": "fight", how: study.get(how, {path: value})})
    try:
        return StudyRun(StudyRequest(study_text=text, files={"fight": EVERYTHING.read_text()}), Cancel()).max_fights
    except fracas_sim.InvalidInput as raised:
        return str(raised)


@settings(max_examples=100)
@given(st.sampled_from(PATHS), st.sampled_from(VALUES), st.sampled_from(WAYS))
def test_any_change_is_applied_or_rejected_with_a_message(path, value, how):
    assert outcome_of(path, value, how)
