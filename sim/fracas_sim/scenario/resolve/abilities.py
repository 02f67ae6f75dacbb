"""Default values for what an ability leaves out (G3, F11, N9)."""

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.scenario_pb2 import Member
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.setup import ANY_MELEE, ANY_WEAPON, FISTS
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.resolve.conditions import ConditionTable, is_harmful
from fracas_sim.scenario.resolve.owned import OwnedAbility as OwnedAbility
from fracas_sim.scenario.resolve.owned import owned as owned

EFFECTS = (
    "damage",
    "heal",
    "push",
    "pull",
    "grant_ap",
    "grant_actions",
    "condition",
    "attack",
    "modify",
    "redirect",
    "summon",
)
STEP_EVENTS = (Ability.WHEN_ENEMY_ENTERS, Ability.WHEN_ENEMY_LEAVES)
FREE_ATTACK = Ability(name="free attack", when=Ability.WHEN_ENEMY_LEAVES, reaction=True, attack="melee")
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
    return ability.uses if ability.HasField("uses") else 1 if use(ability) in _ONE_USE or ability.recharge else None


def cost(ability: Ability, in_ap: bool) -> int:
    """In AP or in actions. A reaction costs no action."""
    if use(ability) == Ability.USE_PASSIVE and not (ability.reaction and in_ap):
        return 0
    if in_ap:
        return ability.ap if ability.HasField("ap") else defaults.DEFAULT_AP
    return ability.actions if ability.HasField("actions") else 1


def target(ability: Ability, table: ConditionTable) -> Ability.Target.ValueType:
    if ability.target:
        return ability.target
    if ability.redirect:
        return Ability.TARGET_ALLY
    if ability.attack or (
        ability.HasField("modify") and who(ability) == Ability.WHO_SELF and not ability.HasField("condition")
    ):
        return Ability.TARGET_ENEMY
    harms = ability.HasField("condition") and is_harmful(table.resolve(ability.condition))
    helps = ability.heal or ability.grant_ap or ability.grant_actions  # If so, a harmful condition is a side effect.
    if ability.damage or ability.push or ability.pull or (harms and not helps):
        return Ability.TARGET_ENEMY
    is_for_ally = (
        ability.HasField("range") or ability.HasField("radius") or (helps and who(ability) == Ability.WHO_ALLY)
    )
    return Ability.TARGET_ALLY if is_for_ally and who(ability) != Ability.WHO_ENEMY else Ability.TARGET_SELF


def who(ability: Ability) -> Ability.Who.ValueType:
    """The events of steps always happen to an enemy."""
    return Ability.WHO_ENEMY if ability.when in STEP_EVENTS else ability.who or Ability.WHO_SELF


def repeats(ability: Ability, is_effect: bool) -> bool:
    """Whether it can work more than once in a turn."""
    if ability.HasField("repeats"):
        return ability.repeats
    is_passive, grants = use(ability) == Ability.USE_PASSIVE, ability.grant_ap or ability.grant_actions
    return is_passive and not grants and (is_effect or ability.HasField("modify"))


def attack_slot(ability: Ability, member: Member) -> int:
    """What its `attack` is made with, as the kernel numbers that. Raises `ParseError` for an unknown weapon."""
    words = {"melee": ANY_MELEE, "any": ANY_WEAPON, "fists": FISTS}
    for slot, weapon in reversed(list(enumerate(member.weapons.items))):
        words[defaults.weapon_name(weapon, slot)] = slot
    return scalars.parse_word(ability.attack, "weapon", words)
