"""Warnings about the keys of stat blocks and triggers that can have no effect where they are."""

from fracas.v1.abilities_pb2 import Ability, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario, Weapon
from fracas_sim import rulesets
from fracas_sim.errors import Problems, quote
from fracas_sim.formats import scalars
from fracas_sim.formats.stat_block_shorthand import TYPE_LISTS
from fracas_sim.kernel.model.script import Quantity
from fracas_sim.scenario.resolve import abilities, conditions, damage_types, defaults, roster
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.script.parse_when import parse_when, why_never_true
from fracas_sim.scenario.validate.triggers import BEFORE_ATTACK
from fracas_sim.scenario.validate.warnings import filled_abilities, warn_if_set

_MAX_COMPARED_TYPES = 200
_MISSPELLING_CUTOFF = 0.75  # Two letters swapped in a word of four.


def warn_of_stat_blocks(scenario: Scenario, rules: HouseRules, table: ConditionTable, problems: Problems) -> None:
    for path, _side, member in roster.members_of(scenario):
        problems.cancel.check()
        _warn_of_member(member, scenario, rules, path, problems)
        if member.HasField("morale"):
            _warn_of_test(member.morale.when, 0, scenario, table, f"{path}.morale.when", problems)
    for path, ability in filled_abilities(scenario):
        problems.cancel.check()
        _warn_of_ability(ability, path, problems)
        if ability.HasField("test"):
            _warn_of_test(ability.test, ability.when, scenario, table, f"{path}.test", problems)
    for path, condition in conditions.conditions_of(scenario):
        if condition.HasField("type") and not table.resolve(condition).damage:
            warn_if_set(condition, "type", "without damage", path, problems)
    _warn_of_misspelt_types(scenario, table, problems)


def _warn_of_member(member: Member, scenario: Scenario, rules: HouseRules, path: str, problems: Problems) -> None:
    if member.arrives > (limit := defaults.round_limit(scenario)):
        problems.warn(f"{path}.arrives", f"this is past the round limit of {limit}, so it never arrives")
    if rulesets.has_ap(rules) and member.HasField("actions"):
        why = "on a member with actions, which has no AP"
        warn_if_set(member.state, "bonus_ap ap_owed", why, f"{path}.state", problems)
    elif rulesets.has_ap(rules):
        why = "under action points, unless the member has actions"
        warn_if_set(member, "move", why, path, problems)
        warn_if_set(member.state, "reacted bonus_actions", why, f"{path}.state", problems)
    for slot, weapon in enumerate(member.weapons.items):
        inner = f"{path}.weapons.items[{slot}]"
        if rulesets.has_ap(rules) and not weapon.HasField("clip"):
            warn_if_set(weapon, "reload", "without a clip", inner, problems)
        if weapon.thrown and not weapon.HasField("range"):
            warn_if_set(weapon, "thrown", "without a range, since this is a melee weapon", inner, problems)


def _warn_of_ability(ability: Ability, path: str, problems: Problems) -> None:
    if not ability.HasField("damage"):
        warn_if_set(ability, "type half_on_save", "without damage", path, problems)
    elif not ability.HasField("save"):
        warn_if_set(ability, "half_on_save", "without a save", path, problems)
    if not ability.HasField("radius"):
        warn_if_set(ability, "max_targets", "without a radius", path, problems)
    if not ability.summon.HasField("base"):
        warn_if_set(ability.summon, "limit", "without a from", f"{path}.summon", problems)
    if ability.attack and abilities.when(ability) == Ability.WHEN_GOES_DOWN and ability.who <= Ability.WHO_SELF:
        problems.warn(f"{path}.attack", "this attack is never made, because its owner is down by then")


def _warn_of_test(
    text: str, when: int, scenario: Scenario, table: ConditionTable, path: str, problems: Problems
) -> None:
    groups, has_map = parse_when(text), scenario.HasField("map")
    tests = [test for group in groups for test in group]
    for name in {test.condition: None for test in tests if test.condition}:
        if scalars.fold(name) not in (*table.sources, *conditions.BUILT_IN):
            problems.warn(path, f"nothing in this fight gives the condition {quote(name)}")
    if when in BEFORE_ATTACK and any(test.quantity in (Quantity.ROLL, Quantity.MARGIN) for test in tests):
        problems.warn(path, "roll and margin are 0 before the roll; to read them, write when: rolls")
    reasons = [next(filter(None, (why_never_true(test, has_map) for test in group)), None) for group in groups]
    if all(reasons) and when != Ability.WHEN_GOES_DOWN:
        problems.warn(path, f"this test never holds, because {reasons[0]}")


def _warn_of_misspelt_types(scenario: Scenario, table: ConditionTable, problems: Problems) -> None:
    """A type that nothing in this fight deals is usual in a stat block, so only a near miss is reported."""
    if not damage_types.listed_types(scenario):
        return
    members = list(roster.members_of(scenario))
    given = [table.resolve(condition) for _path, condition in conditions.conditions_of(scenario)]
    parts: list[Weapon | Ability | Condition] = [w for _path, _side, member in members for w in member.weapons.items]
    parts += [*(ability for _path, ability in filled_abilities(scenario)), *given]
    dealt = {scalars.fold(word): word for part in parts if (word := damage_types.type_of(part))}
    with_conditions = dealt | {conditions.source_of(condition): condition.name for condition in given}
    for field in TYPE_LISTS:
        known = with_conditions if field == "immune" else dealt
        paths = {word: f"{path}.{field}" for path, _side, member in members[::-1] for word in getattr(member, field)}
        for word, path in paths.items():
            problems.cancel.check()
            if scalars.fold(word) in known or (field == "immune" and scalars.fold(word) in conditions.BUILT_IN):
                continue
            if closest := scalars.closest_match(word, list(known.values())[:_MAX_COMPARED_TYPES], _MISSPELLING_CUTOFF):
                problems.warn(path, f"nothing in this fight deals {quote(word)}; did you mean {quote(closest)}?")
