"""Every action is defined once and in full, and every player gets it from that definition."""

import importlib
import json
import re
import sys
import textwrap
from pathlib import Path

import pytest

from fracas.v1.replay_pb2 import Acted
from fracas_cli.story import actions as story
from fracas_sim.kernel.actions import definitions, registry
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.compiler.struct_types import pointer_to
from fracas_sim.kernel.model.action_kinds import SIGNATURES, ActionKind
from fracas_sim.kernel.model.enums import Feature, Status, Style
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rules.attack.attack import resolve_attack
from support.helpers import ROOT, armed, events, fight
from support.kernel_functions import compile_function
from support.legal_scenarios import legal_scenario
from support.records import packed
from support.small_fights import idle_foe, with_side

WITH_THEIR_OWN_EVENTS = {ActionKind.END_TURN, ActionKind.MOVE, ActionKind.ATTACK, ActionKind.USE}
fight_at = pointer_to(Fight)


def test_each_file_of_definitions_is_a_listed_action():
    files = {file.stem for file in Path(definitions.__file__).parent.rglob("[a-z]*.py")}
    assert files == {kind.name.lower() for kind in ActionKind}


@pytest.mark.parametrize(
    ("old", "new", "error", "cause"),
    [
        ("perform, value, unarmed_reach, might_pay_to_grapple", "perform", TypeError, "value"),
        ("def perform(", "def preform(", NameError, "perform"),
        ("value, unarmed_reach,", "value, None,", TypeError, "SEIZE must have a reach"),
        ("DEFINITION =", "DEFINITON =", AttributeError, "DEFINITION"),
        (None, None, ModuleNotFoundError, "seize"),
    ],
)
def test_an_action_that_lacks_a_part_fails_at_import(old, new, error, cause, monkeypatch, tmp_path):
    if old is not None:
        source = Path(definitions.__file__).with_name("seize.py").read_text()
        assert old in source
        (tmp_path / "seize.py").write_text(source.replace(old, new))
    monkeypatch.setattr(definitions, "__path__", [str(tmp_path)])
    monkeypatch.setattr(definitions, "seize", definitions.seize)  # So that both are put back afterwards.
    monkeypatch.delitem(sys.modules, definitions.seize.__name__)
    importlib.invalidate_caches()
    with pytest.raises(error, match=cause):
        registry.load_definition(ActionKind.SEIZE)


@pytest.mark.parametrize("kind", set(ActionKind) - WITH_THEIR_OWN_EVENTS, ids=lambda kind: kind.name)
def test_each_action_has_words_for_a_replay(kind):
    assert Acted.Kind.Value(f"KIND_{kind.name}") in story._ACTS


@pytest.mark.parametrize("kind", ActionKind, ids=lambda kind: kind.name)
def test_each_action_is_in_the_manual(kind):
    assert re.search(rf"^\|[^|]*`{kind.name.lower().replace('_', ' ')}\b", (ROOT / "docs/scripts.md").read_text(), re.M)


def test_random_takes_every_action_that_does_not_leave_the_fight():
    # Random scenarios seldom put anyone beside a task, so one fight starts there, and another beside a door.
    task = {"at": [0, 0], "successes": 99, "test": {"attribute": "vigor"}}
    beside_task = with_side(fight(armed(0), tactics="random", round_limit=20), objectives=[task])
    taken = {Acted.Kind.Name(acted.kind) for acted in events(beside_task, "acted")}
    door = {"width": 2, "height": 1, "doors": [{"line": [1, 0, 1, 1]}]}
    beside_door = fight(armed(0), tactics="random", round_limit=20, map=door)
    taken |= {Acted.Kind.Name(acted.kind) for acted in events(beside_door, "acted")}
    # Nor do many have the rules and the gear for these.
    gunner = armed(0, range=9, clip=1, skill="d8")
    for house_rules in {"free_attacks": True}, {"turn": "action_points"}:
        duel = fight(gunner, idle_foe(), "random", rules="serenity", house_rules=house_rules, round_limit=200)
        taken |= {Acted.Kind.Name(acted.kind) for acted in events(duel, "acted")}
    staying = {kind for kind in ActionKind if not SIGNATURES[kind].leaves_fight}
    expected = {f"KIND_{kind.name}" for kind in staying - WITH_THEIR_OWN_EVENTS}
    for seed in range(300):
        if expected <= taken and seed >= 30:
            break
        text = re.sub('"style": "(simple|tactical)"', '"style": "random"', json.dumps(legal_scenario(seed)))
        if '"script"' not in text and '"morale"' not in text:
            taken |= {Acted.Kind.Name(acted.kind) for acted in events(text, "acted")}
    assert taken - {"KIND_READY"} == expected


@pytest.mark.heavy
def test_an_attack_out_of_turn_spends_nothing_of_the_actors():
    @noinline
    def foe_attacks(address):
        record = fight_at(address)
        resolve_attack(record, record.combatants[1], record.combatants[0], 0, True)
        return 0

    duellist = {**armed(5), "health": 20}
    record = packed(fight(duellist, duellist, house_rules={"turn": "two_actions", "harm": "health"}))
    record.fresh[0].orders.style, record.setup.features = Style.EXTERNAL, record.setup.features | Feature.MANOEUVRES
    (hero, foe), decision = record.combatants[:2], record.turn.decision
    assert loader.play(record) == Status.WAITING
    decision.kind = ActionKind.AIM
    assert (loader.play(record), hero.ap_left, hero.aim) == (Status.WAITING, 1, 2)

    compile_function(foe_attacks)(record)
    assert (hero.health, hero.ap_left, hero.aim, foe.ap_left) == (20 - 5, 1, 2, 0)

    decision.kind, decision.target = ActionKind.ATTACK, 1
    assert (loader.play(record), foe.health) == (Status.WAITING, 20 - 5 - 2)


def test_the_manuals_example_imports_and_has_every_part():
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/adding-an-action.md").read_text(), re.S)
    namespace = {}
    exec(textwrap.dedent(source), namespace)
    missing = [name for name, part in namespace["DEFINITION"]._asdict().items() if part is None]
    assert missing == ["long_reach"]  # Only an attack has one.
