"""Adds up all that changes one attack (A1, A2, C10, F3, F13, F14, D2, D3, P3, S4, S9, G2, G3, N4, N5, N8, N9)."""

from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Weapon
from fracas_sim.exact_odds.checks import D12, D20, STEP_DICE, THREE_D6, CheckTerms, check_terms
from fracas_sim.exact_odds.combatants import Combatant
from fracas_sim.formats.dice_notation import Expression
from fracas_sim.formats.scalars import fold
from fracas_sim.scenario.resolve import checks, damage_types, defaults
from fracas_sim.scenario.resolve.checks import ResolvedCheck

DODGE = 2
POINTS_PER_ADVANTAGE = 2  # Where dice have no advantage: on the total of 3d6, or in skill steps.
_COVER = {THREE_D6: 2, STEP_DICE: 4}  # Difficulty for each grade.
_COVER_THRESHOLDS = (0, 2, 6, 10)  # By grade.


class Damage(NamedTuple):
    """A weapon's or an ability's."""

    dice: Expression
    type: str  # Folded.
    is_melee: bool


class Attack(NamedTuple):
    """A weapon in its owner's hands."""

    damage: Damage
    damage_bonus: int
    check: ResolvedCheck
    is_blast: bool


class Circumstances(NamedTuple):
    """What changes an attack, besides the states of its two combatants."""

    bonus: int = 0  # From an aim (D2), or an ability.
    advantage: int = 0  # From an ability.
    extra_damage: Expression | None = None  # From an ability.
    is_aimed_at: bool = False
    is_long_range: bool = False
    cover: int = 0  # The grade of the cover that the target is in.
    soaked: int = 0  # By that cover, in this turn.
    extra_actions: int = 0


class HitTerms(NamedTuple):
    """An attack or an ability's damage, with all its modifiers added up. Its odds depend on nothing else.

    The fields are in the order in which they apply.
    """

    to_hit: CheckTerms | None
    min_margin: int  # 1 where ties miss.
    deadly_criticals: bool
    dice: Expression
    advantage: int
    bonus: int
    extra_dice: Expression | None
    halving_check: CheckTerms | None  # A dive or a save.
    factor: float  # For its type: 0, 0.5, 1 or 2.
    cover_left: int  # What cover can still soak.
    reduction: int


def read_damage(part: Weapon | Ability, rules: HouseRules, *, is_melee: bool) -> Damage:
    dice = defaults.damage(part.damage, rules)
    return Damage(Expression(dice.dice, dice.bonus), fold(damage_types.type_of(part)), is_melee)


def read_attack(weapon: Weapon, owner: Member, rules: HouseRules) -> Attack:
    damage = read_damage(weapon, rules, is_melee=not weapon.HasField("range"))
    bonus = defaults.damage_bonus(weapon, owner, rules)
    return Attack(damage, bonus, checks.resolve_attack(weapon, rules), weapon.HasField("blast"))


def attack_terms(
    attack: Attack, actor: Combatant, target: Combatant, now: Circumstances, rules: HouseRules
) -> HitTerms:
    rolls, check, damage = rules.rolls, attack.check, attack.damage
    if attack.is_blast and rolls == D12:
        advantage = check.advantage - now.is_long_range
        return damage_terms(damage, target, rules, advantage=advantage, bonus=attack.damage_bonus)
    if attack.is_blast:
        dive = ResolvedCheck(checks.SYSTEMS[rolls].dive, difficulty=checks.SYSTEMS[rolls].difficulty)
        halving_check = None if target.stats.is_object else check_terms(dive, target, target, rolls)
        return damage_terms(damage, target, rules, halving_check=halving_check)
    cover, edge = now.cover * (not damage.is_melee), now.is_aimed_at - now.is_long_range
    advantage = edge + now.advantage + target.attackers_advantage
    penalty = DODGE * target.dodging + target.guard
    if rolls == D12:
        return damage_terms(
            damage,
            target,
            rules,
            advantage=advantage + check.advantage + actor.advantage,
            bonus=attack.damage_bonus + now.bonus + actor.rolls - penalty - target.defence,
            extra_dice=now.extra_damage,
            cover_left=max(0, _COVER_THRESHOLDS[cover] - now.soaked),
        )
    to_hit = check_terms(
        check,
        actor,
        target,
        rolls,
        bonus=now.bonus + POINTS_PER_ADVANTAGE * edge * (rolls == THREE_D6),
        advantage=advantage - cover * (rolls == D20),
        skill_steps=POINTS_PER_ADVANTAGE * edge - now.extra_actions,
        difficulty=penalty + cover * _COVER.get(rolls, 0) + target.defence * (check.against != checks.DEFENCE),
    )
    return damage_terms(damage, target, rules, to_hit=to_hit, extra_dice=now.extra_damage)


def damage_terms(
    damage: Damage,
    target: Combatant,
    rules: HouseRules,
    *,
    to_hit: CheckTerms | None = None,
    advantage: int = 0,
    bonus: int = 0,
    extra_dice: Expression | None = None,
    halving_check: CheckTerms | None = None,
    cover_left: int = 0,
) -> HitTerms:
    """Adds the type of the damage, and the target's armour and shield."""
    rolls, stats = rules.rolls, target.stats
    level = (damage.type in stats.vulnerable) - (damage.type in stats.resists) if damage.type else 0
    if rolls == D12:
        advantage, level = advantage + level, 0
    factor = 0 if damage.type and damage.type in stats.immune else 2.0**level
    reduction = target.armour_reduction + (target.has_shield and damage.is_melee and rules.armour_sacrifice)
    return HitTerms(
        to_hit,
        rolls == THREE_D6 and not rules.ties_hit,
        rules.deadly_criticals,
        damage.dice,
        advantage,
        bonus,
        extra_dice,
        halving_check,
        factor,
        cover_left,
        reduction,
    )
