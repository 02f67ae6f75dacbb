"""Default values for what an ability leaves out (G3, F11)."""

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim import rulesets
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.resolve.conditions import ConditionTable, is_harmful

EFFECTS = ("damage", "heal", "push", "pull", "grant_ap", "condition")
_ONE_USE = (Ability.USE_ENCOUNTER, Ability.USE_DAILY, Ability.USE_STIM)


def name(ability: Ability, slot: int) -> str:
    return ability.name or f"ability {slot + 1}"


def effects(ability: Ability) -> list[str]:
    return [field.name for field, _value in ability.ListFields() if field.name in EFFECTS]


def use(ability: Ability) -> Ability.Use.ValueType:
    return ability.use or (Ability.USE_PASSIVE if ability.when or ability.crafting else Ability.USE_AT_WILL)


def when(ability: Ability) -> Ability.When.ValueType:
    """Unspecified for an ability that is not passive."""
    return ability.when or Ability.WHEN_ALWAYS if use(ability) == Ability.USE_PASSIVE else Ability.WHEN_UNSPECIFIED


def uses(ability: Ability) -> int | None:
    """None for no limit."""
    return ability.uses if ability.HasField("uses") else 1 if use(ability) in _ONE_USE else None


def cost(ability: Ability, rules: HouseRules) -> int:
    """In AP or in actions."""
    if use(ability) == Ability.USE_PASSIVE:
        return 0
    if rulesets.has_ap(rules):
        return ability.ap if ability.HasField("ap") else defaults.DEFAULT_AP
    return ability.actions if ability.HasField("actions") else 1


def target(ability: Ability, table: ConditionTable) -> Ability.Target.ValueType:
    if ability.target:
        return ability.target
    harms = ability.HasField("condition") and is_harmful(table.resolve(ability.condition))
    helps = ability.heal or ability.grant_ap  # If so, a harmful condition is a side effect.
    if ability.damage or ability.push or ability.pull or (harms and not helps):
        return Ability.TARGET_ENEMY
    return Ability.TARGET_ALLY if ability.HasField("range") or ability.HasField("radius") else Ability.TARGET_SELF
