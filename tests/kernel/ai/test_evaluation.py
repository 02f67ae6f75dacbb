"""The AI misses no change to a combatant, and its weights are data."""

import json
import re
import shutil

import pytest

from benchmarks.scenarios import RULESETS, ambush, everything
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel.compiler import cache, loader
from fracas_sim.kernel.model import weights
from fracas_sim.kernel.model.enums import Status, TurnKind
from support.heavy import heavy
from support.helpers import EXAMPLES, ROOT
from support.legal_scenarios import legal_scenario
from support.records import packed, tally_of


def generated(seed):
    return re.sub('"style": "(simple|random)"', '"style": "tactical"', json.dumps(legal_scenario(seed)))


def played(scenario, fights, always_refresh=False):
    record = packed(scenario, fights)
    record.ai.always_refresh = always_refresh
    assert loader.play(record) == Status.DONE
    return record


@pytest.mark.parametrize(
    "scenarios",
    [
        lambda: map(generated, range(25)),
        heavy(lambda: map(generated, range(25, 300))),
        lambda: map(everything, RULESETS),
        lambda: (ambush(rules=rules, style=Tactics.STYLE_TACTICAL) for rules in RULESETS),
        lambda: EXAMPLES,
    ],
    ids=["generated", "more generated", "everything", "ambush", "examples"],
)
def test_results_are_the_same_if_everyone_is_refreshed_before_every_decision(scenarios):
    for number, scenario in enumerate(scenarios()):
        marked, everyone = played(scenario, 100), played(scenario, 100, always_refresh=True)
        assert tally_of(marked) == tally_of(everyone), f"scenario {number}"


def test_each_side_plays_by_its_own_weights():
    def tally(side):
        record = packed(ambush(style=Tactics.STYLE_TACTICAL), 500)
        if side is not None:
            record.setup.weights[side].approach_penalty = 0
        assert loader.play(record) == Status.DONE
        return tally_of(record)

    assert tally(None) == tally(2) != tally(0) != tally(1) != tally(None)  # There is no third side.


def test_an_edit_to_the_weights_needs_no_compile(monkeypatch, tmp_path):
    library = shutil.copytree(ROOT / "sim/fracas_sim", tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(cache, "_KERNEL", library / "kernel")
    stems = [cache.stem_for(())]
    for file in library / "kernel/ai/weights.toml", library / "kernel/ai/simple.py":
        file.write_text(file.read_text() + "# An edit.\n")
        stems.append(cache.stem_for(()))
    assert stems[0] == stems[1] != stems[2]


def test_the_ai_reads_every_weight():
    code = "".join(file.read_text() for file in (ROOT / "sim/fracas_sim/kernel").rglob("*.py"))
    assert [name for name, _type in weights.Weights._fields_ if not re.search(rf"\.{name}\b", code)] == []


@pytest.mark.parametrize("edit", [{"horizon": None}, {"horizno": 1}], ids=["missing", "unknown"])
def test_a_weight_that_is_missing_or_unknown_is_an_error(edit, monkeypatch):
    values = {name: 1 for name, _type in weights.Weights._fields_} | edit
    monkeypatch.setattr(weights.tomllib, "loads", lambda _text: {"map": {}} | {n: 1 for n in values if values[n]})
    with pytest.raises(ValueError, match=next(iter(edit))):
        weights.default_weights.__wrapped__(TurnKind.ACTION_POINTS)
