"""Warnings about the keys of stat blocks and triggers that can have no effect where they are."""

from collections.abc import Container

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario, Weapon
from fracas_sim import rulesets
from fracas_sim.errors import Problems, quote
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.script import Quantity
from fracas_sim.scenario.resolve import abilities, conditions, defaults
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex
from fracas_sim.scenario.script.parse_when import parse_when, why_never_true
from fracas_sim.scenario.validate.triggers import BEFORE_ATTACK
from fracas_sim.scenario.validate.type_warnings import warn_of_unmatched_types
from fracas_sim.scenario.validate.warnings import warn_if_set

_NOT_OF_BLAST = (Ability.WHEN_ATTACKS, Ability.WHEN_ROLLS, Ability.WHEN_CRITICAL)
_OF_OBJECTS = (Ability.WHEN_UNSPECIFIED, Ability.WHEN_ALWAYS, Ability.WHEN_GOES_DOWN)


def warn_of_stat_blocks(
    scenario: Scenario,
    index: ScenarioIndex,
    rules: HouseRules,
    table: ConditionTable,
    examined: Container[str],
    problems: Problems,
) -> None:
    """`examined` is as in `warn_of_likely_mistakes`."""
    for path, _side, member in index.members:
        problems.cancel.check()
        if path in examined:
            warn_of_stat_block(member, scenario, rules, path, problems)
        if member.HasField("morale"):
            _warn_of_test(member.morale.when, 0, scenario, table, f"{path}.morale.when", problems)
    for path, (_suffix, ability, _weapon, _written) in index.abilities:
        problems.cancel.check()
        _warn_of_ability(ability, path, problems)
        if ability.HasField("test"):
            _warn_of_test(ability.test, ability.when, scenario, table, f"{path}.test", problems)
    for path, condition in index.conditions:
        if condition.HasField("type") and not table.resolve(condition).damage:
            warn_if_set(condition, "type", "without damage", path, problems)
    warn_of_unmatched_types(index, table, problems)


def warn_of_stat_block(member: Member, scenario: Scenario, rules: HouseRules, path: str, problems: Problems) -> None:
    if member.arrives > (limit := defaults.round_limit(scenario)):
        problems.warn(f"{path}.arrives", f"this is past the round limit of {limit}, so it never arrives")
    if rulesets.has_ap(rules) and member.HasField("actions"):
        why = "on a member with actions, which has no AP"
        warn_if_set(member.state, "bonus_ap ap_owed", why, f"{path}.state", problems)
    elif rulesets.has_ap(rules):
        why = "under action points, unless the member has actions"
        warn_if_set(member, "move", why, path, problems)
        warn_if_set(member.state, "reacted bonus_actions", why, f"{path}.state", problems)
    for slot, ability in enumerate(member.abilities.items if defaults.is_object(member) else ()):
        if ability.when not in _OF_OBJECTS or ability.who > Ability.WHO_SELF:
            advice = "for a nest or a trap, leave out the trait object, and give it the script [end turn]"
            problems.warn(f"{path}.abilities.items[{slot}].when", f"an object answers only its own goes_down; {advice}")
    for slot, weapon in enumerate(member.weapons.items):
        _warn_of_weapon(weapon, member, rules, f"{path}.weapons.items[{slot}]", problems)


def _warn_of_weapon(weapon: Weapon, owner: Member, rules: HouseRules, path: str, problems: Problems) -> None:
    if rulesets.has_ap(rules) and not weapon.HasField("clip"):
        warn_if_set(weapon, "reload", "without a clip", path, problems)
    elif rulesets.has_ap(rules) and owner.HasField("actions"):
        warn_if_set(weapon, "reload", "on a member with actions, which reloads in one action", path, problems)
    if weapon.thrown and not weapon.HasField("range"):
        warn_if_set(weapon, "thrown", "without a range, since this is a melee weapon", path, problems)
    if 0 < weapon.clip < weapon.attacks:
        lost = f"its clip holds {weapon.clip:,}, so the rest of its {weapon.attacks} attacks are always lost"
        problems.warn(f"{path}.attacks", f"{lost}; a clip counts attacks, so give it at least {weapon.attacks}")
    for slot, effect in enumerate(weapon.effects.items):
        if weapon.HasField("blast") and effect.when in _NOT_OF_BLAST:
            reason = "this effect never works, because a blast sets off only hits and drops"
            problems.warn(f"{path}.effects.items[{slot}].when", reason)


def _warn_of_ability(ability: Ability, path: str, problems: Problems) -> None:
    if not ability.HasField("damage"):
        warn_if_set(ability, "type half_on_save", "without damage", path, problems)
    elif not ability.HasField("save"):
        warn_if_set(ability, "half_on_save", "without a save", path, problems)
    if not ability.HasField("radius"):
        warn_if_set(ability, "max_targets", "without a radius", path, problems)
    if not ability.summon.HasField("base"):
        warn_if_set(ability.summon, "limit", "without a from", f"{path}.summon", problems)
    if ability.HasField("modify") and not ability.modify.ListFields():
        problems.warn(f"{path}.modify", "this changes nothing; give it rolls, advantage, damage or ignore_cover")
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
