"""The solver of the exact cases. `pytest -m '' tests/exact` solves every case, the slow ones included."""

import ast
import json
import shutil
import sys

import pytest

from support.heavy import heavy_except
from support.helpers import CASES, DUMMY, ROOT, armed, fight
from tools.exact import limits
from tools.exact.__main__ import main
from tools.exact.errors import UnsupportedCase
from tools.exact.parsing.reader import read_case
from tools.exact.solver import solve

ANSWERS = json.loads((CASES / "answers.json").read_text())
QUICK_CASES = [  # One or two for each part of the solver.
    "A3-armour-always",
    "C5-punk-fists-deal-one",
    "D7-fumble-meets-armour",
    "F4-damage-adds-up-in-a-turn",
    "F6-advantage-and-attribute",
    "N1-reloading-costs-the-action",
    "N3-two-claws-for-one-action",
    "N4-stun-is-scaled-too",
    "N5-broken-armour-adds-nothing",
    "N7-a-free-attack-costs-ap",
    "P7-luck-maximise",
    "S7-no-help-after-a-draw",
]
HARMLESS = armed(0)


def means(text):
    return {path: metric.mean for path, metric in solve(read_case(text)).items()}


def exactly(value):
    return pytest.approx(value, rel=0, abs=1.5e-9)  # Means are stored to nine places.


@pytest.mark.parametrize("case", heavy_except(QUICK_CASES, sorted(ANSWERS)))
def test_the_solver_gives_the_stored_answer(case):
    answer = solve(read_case((CASES / f"{case}.yaml").read_text()))
    assert list(answer) == list(ANSWERS[case])
    for path, (mean, deviation) in ANSWERS[case].items():
        assert answer[path] == (exactly(mean), pytest.approx(deviation, rel=0, abs=1.5e-6)), path


def test_the_solver_imports_only_itself_yaml_and_the_standard_library():
    imported = set()
    for file in [ROOT / "tools/__init__.py", *(ROOT / "tools/exact").rglob("*.py")]:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add("." * node.level + (node.module or ""))
    others = {name.split(".")[0] for name in imported if name.split(".")[:2] != ["tools", "exact"]}
    assert others - sys.stdlib_module_names == {"yaml"}


def test_a_duel_worked_out_on_paper():
    """Each attacks once a turn for 1 damage, and hits a defence of 11 on half of the d20's faces. The first hit kills.

    A round ends the fight 3 times in 4, so its length is geometric, with a mean of 4/3 and a variance of 4/9. Whoever
    goes first wins 1/2 of rounds against the other's 1/4, which is 2 fights in 3.
    """
    duellist = {"health": 1, "defence": 11, "weapons": [{"damage": 1}]}
    answer = solve(read_case(fight(duellist, duellist, rules="punkapocalyptic", round_limit=None)))
    assert answer["rounds.mean"] == (exactly(4 / 3), pytest.approx(2 / 3, abs=1e-6))
    assert answer["sides.0.win.value"] == (exactly(2 / 3), pytest.approx(2**0.5 / 3, abs=1e-6))
    assert answer["sides.0.members.0.dead.value"].mean == exactly(1 / 3)
    assert answer["draw.value"] == (0, 0)


@pytest.mark.parametrize(
    ("hero", "round_limit", "rounds"),
    [
        pytest.param(HARMLESS, None, 50, id="no damage"),
        pytest.param(armed(4), None, 50, id="damage below the threshold"),
        pytest.param(
            {"weapons": [{"damage": 5, "ap": 10, "range": 1, "shots": 3}, {"damage": 0}]}, None, 53, id="3 hits"
        ),
        pytest.param(armed(5), None, 1000, id="a hit in every round"),
        pytest.param(HARMLESS, 70, 70, id="a limit over 50"),
        pytest.param(armed(5), 70, 70, id="a limit with hits"),
    ],
)
def test_when_a_fight_is_a_draw(hero, round_limit, rounds):
    found = means(fight(hero, {**DUMMY, "threshold": 5}, round_limit=round_limit))
    assert (found["draw.value"], found["rounds.mean"]) == (1, rounds)


def test_each_loss_of_health_starts_the_50_rounds_again():
    """One attack in 20 hits. Two hits win, if each comes within 50 rounds."""
    foe = {"health": 2, "defence": 20, "weapons": [{"damage": 0}]}
    found = means(fight({"weapons": [{"damage": 1}]}, foe, rules="punkapocalyptic", round_limit=None))
    hit_in_time = 1 - 0.95**50
    assert found["sides.0.win.value"] == exactly(hit_in_time**2)
    assert found["rounds.mean"] == exactly(20 * hit_in_time * (1 + hit_in_time))


def test_health_that_luck_restores_at_once_was_still_lost():
    """In round 1 the foe is shot from 3 health to 2, and in round 2 from 2 to 0.

    Luck heals 2d6, which 1 time in 36 leaves it with the 2 that it had. The count starts again then too.
    """
    shots = [{"damage": damage, "range": 1, "shots": 1} for damage in (1, 2)]
    foe = {"health": 3, "defence": 0, "weapons": [{"damage": 0}]}
    text = fight({"weapons": [*shots, {"damage": 0}]}, foe, rules="punkapocalyptic", round_limit=None)
    scenario = json.loads(text)
    scenario["sides"][1].update(luck_tokens=1, tactics={"style": "simple", "luck": "heal"})
    assert means(json.dumps(scenario))["rounds.mean"] == 52


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (fight(HARMLESS, ground=[]), "ground: the solver does not model this key"),
        (fight(HARMLESS, attacker="Crew"), "attacker: the solver does not model this key"),
        (fight(HARMLESS, house_rules={"turn": "two_actions"}), "house_rules.turn: the solver does not model"),
        (fight(HARMLESS, house_rules={"wear": 1}), "house_rules.wear: 1 must be true or false"),
        (fight(HARMLESS, rules="chess"), "rules: the solver does not model 'chess'"),
        (fight(HARMLESS, first="Nobody"), "first: the solver does not model 'Nobody'"),
        (fight(HARMLESS, distance={"min": 1, "max": 3}), "distance: {'min': 1, 'max': 3} must be a whole number"),
        (fight(HARMLESS, tactics="tactical"), "sides[0].tactics: the solver does not model 'tactical'"),
        (fight(HARMLESS, tactics={"target": "weakest"}), "sides[0].tactics.style: must be simple"),
        (fight(HARMLESS, tactics={"style": "simple", "stunt": "move"}), "tactics.stunt: the solver does not model"),
        (
            fight(HARMLESS, tactics={"style": "simple", "luck": "heal"}),
            "tactics.luck: the solver does not model 'heal'",
        ),
        (fight(HARMLESS, tactics={"style": "simple", "sacrifice_armour": "to_save_health"}), "'to_save_health'"),
        (fight({"armor": {"reduction": 1}}), "sides[0].members[0].armor: the solver does not model this key"),
        (fight({"from": "Raider"}), "members[0].from: the solver does not model this key"),
        (fight({"defence": 13}), "members[0].defence: the solver does not model this key"),
        (fight({"attributes": {"might": 1}}), "attributes.might: the solver does not model this key"),
        (fight({"attributes": {"vigor": -3}}), "health: its default here is 0"),
        (fight({"health": True}), "health: True must be a whole number"),
        (fight({"at": [1]}), "at: must be [x, y]"),
        (fight({"move": 5}), "members[0].move: the solver does not model this key"),
        (fight({"resists": "fire"}), "resists: must be a list of words"),
        (fight({"armour": {"defence": 1}}), "armour.defence: the solver does not model this key"),
        (fight(armed("1d6", type=3)), "type: 3 must be a word"),
        (fight(armed("1d6", reload=2)), "weapons[0].reload: the solver does not model this key"),
        (fight({"count": 6}), "too large: the solver takes at most 6 combatants"),
        (fight(armed("1d6", blast=2)), "weapons[0].blast: the solver does not model this key"),
        (fight(armed("1d6", shots=2)), "weapons[0].shots: the solver does not model this key"),
        (fight(armed("1d6", range=6, reach=2)), "weapons[0].reach: the solver does not model this key"),
        (fight(armed("2d6x2")), "damage: '2d6x2' must be dice"),
        (fight(armed("50d6")), "damage: the solver takes at most 12 dice"),
        (fight({"weapons": [{"damage": "d4-2"}]}, {}, rules="serenity"), "damage below 0"),
        (
            fight(
                {"weapons": [{"damage": "d4!"}]}, {}, {"style": "simple", "luck": "maximise"}, rules="punkapocalyptic"
            ),
            "cannot maximise dice that explode",
        ),
        ("sides: [{members: [{}]}, {members: [{}]}]", "sides[0].tactics: must be simple"),
        ("sides: [{tactics: simple, members: [{}]}]", "sides: there must be two or more"),
        ("distance: 1\ndistance: 2", "line 2: distance is given twice"),
        ("distance: 010", "line 1: write 010 as a plain decimal number"),
        ("sides: [", "line 1: invalid YAML"),
        ("", "the case: must be keys and values"),
    ],
    ids=lambda value: value if len(value) < 80 else "",
)
def test_what_is_not_modelled_is_refused_with_its_cause(text, cause):
    with pytest.raises(UnsupportedCase) as error:
        read_case(text)
    assert cause in str(error.value)


def test_a_fifth_weapon_is_used_when_the_others_are_not_usable():
    weapons = [{"damage": 0, "durability": 0}] * 4 + [{"damage": 50}]
    assert means(fight({"weapons": weapons}, {"health": 10}))["sides.0.win.value"] == 1


@pytest.mark.parametrize("limit", ["MAX_STATES", "MAX_ATTACKS", "MAX_BRANCHES", "MAX_UPDATES"])
def test_a_case_over_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(UnsupportedCase, match="too large: over 10 "):
        means((CASES / "A3-armour-always.yaml").read_text())


@pytest.fixture
def folder(tmp_path):
    for name in ("answers.json", "F3-one-exploding-die.yaml"):
        shutil.copy(CASES / name, tmp_path)
    return tmp_path


def test_the_command_prints_the_answer_and_stores_nothing(folder, capsys):
    shutil.copy(folder / "F3-one-exploding-die.yaml", folder / "new.yaml")
    assert main([str(folder / "new.yaml")]) == 0
    assert json.loads(capsys.readouterr().out) == {"new": ANSWERS["F3-one-exploding-die"]}
    assert (folder / "answers.json").read_text() == (CASES / "answers.json").read_text()


def test_write_restores_a_case_in_its_place_and_format(folder):
    (folder / "answers.json").write_text(json.dumps({**ANSWERS, "F3-one-exploding-die": {}}))
    assert main([str(folder / "F3-one-exploding-die.yaml"), "--write"]) == 0
    assert (folder / "answers.json").read_text() == (CASES / "answers.json").read_text()


def test_write_adds_a_new_case_last(folder):
    shutil.copy(folder / "F3-one-exploding-die.yaml", folder / "A0-new.yaml")
    assert main([str(folder / "A0-new.yaml"), "--write"]) == 0
    stored = json.loads((folder / "answers.json").read_text())
    assert list(stored.items()) == [*ANSWERS.items(), ("A0-new", ANSWERS["F3-one-exploding-die"])]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.yaml", None, "No such file"),
        ("case.yaml", fight(HARMLESS, sunlight=True).encode(), "sunlight: the solver does not model"),
        ("case.yaml", b"\x80\x00", "invalid YAML"),
        ("case.json", fight(HARMLESS).encode(), "--write needs a .yaml file"),
    ],
    ids=["missing", "not modelled", "not text", "not .yaml"],
)
def test_an_error_is_one_line_and_stores_nothing(folder, capsys, name, content, cause):
    if content:
        (folder / name).write_bytes(content)
    assert main([str(folder / name), "--write"]) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err
    assert (folder / "answers.json").read_text() == (CASES / "answers.json").read_text()
