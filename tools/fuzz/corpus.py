"""The seed corpus: the project's own files, and every value that they hold."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fracas_sim
from fracas.v1.agent_pb2 import Action, Briefing, Observation
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Study
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import Problems
from fracas_sim.formats.reader import read_message

ROOT = Path(__file__).resolve().parents[2]

_FILES = {
    Scenario: (
        *("examples/*.yaml", "benchmarks/ambush.yaml", "benchmarks/everything.yaml", "tests/formats/*/*.yaml"),
        *("tests/exact/cases/[DPS]*.yaml", "tools/fuzz/*.yaml"),
    ),
    Bestiary: ("sim/fracas_sim/scenario/bestiary/data/*.yaml", "tests/formats/*/bestiaries/*.yaml"),
    Study: ("examples/studies/*.yaml",),
}
_OBSERVED = ("benchmarks/everything.yaml", "tools/fuzz/stat-blocks.yaml", "tools/fuzz/mid-turn.yaml")
_INLINE_TEXTS = {
    OddsQuestion: (
        "2d6!+1",
        "2*(4d6r1kh3+1) fire",
        "{weapon: {damage: 1d8 fire, range: 6, clip: 1}, target: {resists: fire}, cover_grade: 2, long_range: yes}",
        "{weapon: {damage: 2d6, ap: 3}, target: {threshold: 4, armour: {reduction: 1, durability: 3}}}",
        "{check: {attribute: luck, difficulty: 9}, actor: {attributes: {luck: 2}}, luck: yes, effort: 5}",
        "{rules: dallaire, check: {attribute: might, difficulty: tough}, successes: 3}",
        "{rules: dallaire, weapon: {damage: heavy, range: far}, target: {defence: 13}, cover: yes, aim: yes}",
        "{rules: punkapocalyptic, weapon: {damage: 1d6+1, advantage: 2}, target: {health: 12}, attacks: 2}",
        "{rules: serenity, weapon: {damage: d6, skill: d8}, target: {health: 14}, wounded: yes}",
    ),
    Tactics: ("simple", "{style: lookahead, rollouts: 2}", "[{when: self.health < 50%, do: flee}, tactical]"),
}


@functools.cache
def texts(kind: type) -> list[str]:
    files = [file for pattern in _FILES.get(kind, ()) for file in sorted(ROOT.glob(pattern))]
    return [*(file.read_text(encoding="utf-8") for file in files), *_INLINE_TEXTS.get(kind, ())]


@functools.cache
def messages(kind: type) -> list[Any]:
    """These are cached, so copy one before changing it."""
    return [read_message(text, kind, "", Problems()) for text in texts(kind)]


@functools.cache
def named_files() -> dict[str, str]:
    """The scenarios that the example studies name."""
    files = (study.scenario.file for study in messages(Study) if study.scenario.file)
    return {name: (ROOT / "examples/studies" / name).read_text(encoding="utf-8") for name in files}


@functools.cache
def observations() -> list[dict[str, Any]]:
    """Some of an agent's observations, each with its briefing."""
    seen: list[dict[str, Any]] = []

    def agent(observation: Observation, briefing: Briefing) -> Action:
        seen.append({"observation": observation, "briefing": briefing})
        return observation.actions[-1] if len(seen) % 3 else observation.actions[0]

    for file in _OBSERVED:
        fracas_sim.play_match(agent, ROOT / file, fights=1, seed=1, effort=0)
    return seen


@functools.cache
def known_values() -> dict[str, list[Any]]:
    """The corpus's scalars by the full name of their field, and its messages by that of their type."""
    found = defaultdict[str, list[Any]](list)
    for kind in *_FILES, *_INLINE_TEXTS:
        for part in (part for message in messages(kind) for part in walk(message)):
            found[part.DESCRIPTOR.full_name].append(part)
            for field, value in part.ListFields():
                if field.message_type is None:
                    found[field.full_name] += value if field.is_repeated else [value]
    return dict(found)


def walk(message: Any) -> Iterator[Any]:
    """The message, and every message inside it."""
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None and not is_map(field):
            for inner in value if field.is_repeated else [value]:
                yield from walk(inner)


def is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)
