"""Default values for what a scenario leaves out (F12, D8, P10, S3, C1, C3, C5, T)."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Objective, Progress, Scenario, Side, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits, rulesets
from fracas_sim.errors import ParseError
from fracas_sim.formats import dice_notation
from fracas_sim.scenario.resolve import attributes, checks

DEFAULT_AP, RELOAD_AP, MOVE_METRES, MIN_PARTY_GRIT = 4, 5, 6, 4
STALEMATE_ROUNDS = ATTACKER_ROUNDS = 50
LUCK_DIE = 6  # The faces of the die that a side's `missions` are added to (P7).

_PLAIN_ORDERS = Tactics(
    sacrifice_armour=Tactics.SACRIFICE_ARMOUR_NEVER,
    sacrifice_shield=Tactics.SACRIFICE_SHIELD_NEVER,
    sacrifice_weapon=Tactics.SACRIFICE_WEAPON_NEVER,
    luck=Tactics.LUCK_NEVER,
    recover=Tactics.RECOVER_NEVER,
    stunt=Tactics.STUNT_DAMAGE,
    push_luck=Tactics.PUSH_LUCK_NEVER,
    react=Tactics.REACT_FREE_ATTACKS,
    plot_points=Tactics.PLOT_POINTS_NEVER,
)
_TACTICAL_ORDERS = Tactics(
    sacrifice_armour=Tactics.SACRIFICE_ARMOUR_TO_SAVE_HEALTH,
    sacrifice_shield=Tactics.SACRIFICE_SHIELD_TO_SURVIVE,
    sacrifice_weapon=Tactics.SACRIFICE_WEAPON_JUDGED,
    luck=Tactics.LUCK_JUDGED,
    stunt=Tactics.STUNT_JUDGED,
    push_luck=Tactics.PUSH_LUCK_JUDGED,
    react=Tactics.REACT_JUDGED,
    plot_points=Tactics.PLOT_POINTS_JUDGED,
)
_DEFAULT_TARGETS = {Tactics.STYLE_SIMPLE: Tactics.TARGET_NEAREST, Tactics.STYLE_RANDOM: Tactics.TARGET_RANDOM}


def is_played_to_a_finish(scenario: Scenario) -> bool:
    """If so, only a stalemate or the maximum number of rounds can end it early (C7)."""
    return not scenario.HasField("round_limit") and not scenario.HasField("attacker")


def round_limit(scenario: Scenario) -> int:
    return limits.ROUNDS if is_played_to_a_finish(scenario) else scenario.round_limit or ATTACKER_ROUNDS


def last_progress(progress: Progress) -> int:
    return progress.last_progress if progress.HasField("last_progress") else (progress.round or 1) - 1


def distance(scenario: Scenario) -> tuple[int, int]:
    return (scenario.distance.min, scenario.distance.max) if scenario.HasField("distance") else (12, 12)


def side_name(side: Side, number: int) -> str:
    return side.name or f"Side {number + 1}"


def objective_name(objective: Objective, number: int) -> str:
    return objective.name or f"objective {number + 1}"


def style(tactics: Tactics) -> Tactics.Style.ValueType:
    return tactics.style or (Tactics.STYLE_SCRIPT if tactics.script else Tactics.STYLE_ADAPTIVE)


def given_tactics(side: Side, member: Member) -> Tactics:
    """A member's tactics, or else its side's."""
    return member.tactics if member.HasField("tactics") else side.tactics


def tactics_of(side: Side, member: Member) -> Tactics:
    """With the style's default orders where none are given."""
    return with_default_orders(given_tactics(side, member))


def with_default_orders(given: Tactics) -> Tactics:
    tactics = Tactics(style=style(given), target=_DEFAULT_TARGETS.get(style(given)), armour_per_health=2, rollouts=200)
    tactics.MergeFrom(_TACTICAL_ORDERS if tactics.style not in _DEFAULT_TARGETS else _PLAIN_ORDERS)
    for field, value in given.ListFields():
        if field.is_repeated:
            getattr(tactics, field.name).extend(value)
        elif value or field.enum_type is None:
            setattr(tactics, field.name, value)
    return tactics


def is_object(member: Member) -> bool:
    return Member.TRAIT_OBJECT in member.traits[:]


def health(member: Member, rules: HouseRules) -> int:
    """Full health, before any condition. Raises `ParseError` if there is no playable default."""
    if member.HasField("health"):
        return member.health
    if rules.harm == HouseRules.HARM_HEALTH:
        return 15
    if rules.harm == HouseRules.HARM_THRESHOLD:
        source, needs, value = "3 + Vigor", HouseRules.ROLLS_D12, 3 + member.attributes.vigor
    elif rules.harm == HouseRules.HARM_HEALTH_AND_GRIT:
        source, needs, value = "Meat", HouseRules.ROLLS_D20, attributes.score(member, "meat")
    else:
        source, needs = "the top faces of Vitality and Willpower", HouseRules.ROLLS_STEP_DICE
        step_dice = HouseRules(rolls=needs)
        value = 2 * sum(attributes.modifier(member, name, step_dice) for name in ("vitality", "willpower"))
    if rules.rolls != needs:
        raise ParseError(f"health would be {source}, which the rolls in force do not have; give a health")
    if value < 1:
        raise ParseError(f"health would be {source}, which is below 1; give a health")
    return value


def threshold(member: Member, rules: HouseRules) -> int:
    """Before armour. Without thresholds, each point of damage costs 1 health."""
    return member.threshold or 5 if rules.harm == HouseRules.HARM_THRESHOLD else 1


def defence(member: Member, rules: HouseRules) -> int | None:
    """None where attacks always hit, and under step dice if it rolls its Agility instead."""
    if rules.rolls == HouseRules.ROLLS_D12:
        return None
    if member.HasField("defence"):
        return member.defence
    if rules.rolls == HouseRules.ROLLS_D20:
        return (attributes.score(member, "feet") + attributes.score(member, "eyes")) // 2
    return 13 if rules.rolls == HouseRules.ROLLS_THREE_D6 else None


def grit(member: Member, in_party: bool, rules: HouseRules) -> int:
    if member.HasField("grit") or not in_party or is_object(member) or rules.harm != HouseRules.HARM_HEALTH_AND_GRIT:
        return member.grit
    guts = attributes.modifier(member, "guts", rules) if rules.rolls == HouseRules.ROLLS_D20 else 0
    return min(limits.FIGURE, max(MIN_PARTY_GRIT, 3 + guts))


def counts_actions(member: Member, rules: HouseRules) -> bool:
    """In place of AP, by its ruleset or as a monster (N2)."""
    return member.HasField("actions") or not rulesets.has_ap(rules)


def points(member: Member, rules: HouseRules) -> int:
    """The AP or actions in its turn. AP may be negative."""
    if counts_actions(member, rules):
        return member.actions or (2 if rules.turn == HouseRules.TURN_TWO_ACTIONS else 1)
    return rules.base_ap + attributes.speed(member, rules)


def is_absent(member: Member, scenario: Scenario) -> bool:
    """As the fight starts, unless it is down (N6)."""
    if member.HasField("summoned_by"):
        return not member.state.summoned
    return member.arrives > 1 and member.arrives > scenario.progress.round


def stride(member: Member, rules: HouseRules) -> int:
    """The metres that one AP or one action buys. Raises `ParseError` if it has no default."""
    if rules.turn != HouseRules.TURN_MOVE_AND_ACTION:
        return (member.move if member.HasField("move") else MOVE_METRES) if counts_actions(member, rules) else 1
    if member.speed < 0:
        raise ParseError("this is the metres in a move, so it must be at least 0")
    if member.HasField("speed") or is_object(member):
        return member.speed
    if rules.rolls == HouseRules.ROLLS_D20:
        return max(0, min(limits.SPEED, attributes.score(member, "feet") // 2))
    if rules.rolls == HouseRules.ROLLS_STEP_DICE:
        return 5
    raise ParseError("speed would be half its Feet, which the rolls in force do not have; give a speed")


def fists(rules: HouseRules) -> Weapon:
    return Weapon(name="fists", damage=checks.SYSTEMS[rules.rolls].fists, ap=3)


def weapon_name(weapon: Weapon, slot: int) -> str:
    return weapon.name or f"weapon {slot + 1}"


def weapon_ap(weapon: Weapon) -> int:
    return weapon.ap or DEFAULT_AP


def weapon_range(weapon: Weapon, owner: Member) -> int:
    """A weapon's range. A melee weapon has its reach, or else its owner's size, and at least 1."""
    if weapon.HasField("range"):
        return weapon.range
    return max(1, weapon.reach if weapon.HasField("reach") else int(owner.size))


def long_range(weapon: Weapon, owner: Member, rules: HouseRules) -> int:
    """How far it reaches at all, with a penalty past its range (N8)."""
    within = weapon_range(weapon, owner)
    if not weapon.HasField("range"):
        return within
    if weapon.HasField("long_range") or weapon.thrown or weapon.HasField("blast"):
        return max(within, weapon.long_range)
    if rules.long_range == HouseRules.LONG_RANGE_UNLIMITED:
        return 2 * limits.COORDINATE
    return 2 * within if rules.long_range == HouseRules.LONG_RANGE_DOUBLE else within


def rate(weapon: Weapon, owner: Member, rules: HouseRules) -> int | None:
    """None for no limit (S9)."""
    return weapon.rate or (points(owner, rules) if rulesets.has_extra_actions(rules) else None)


def attack_cost(weapon: Weapon, owner: Member, rules: HouseRules) -> int:
    return 1 if counts_actions(owner, rules) else weapon_ap(weapon)


def reload_cost(weapon: Weapon, owner: Member, rules: HouseRules) -> int:
    return 1 if counts_actions(owner, rules) else weapon.reload if weapon.HasField("reload") else RELOAD_AP


def damage(text: str, rules: HouseRules) -> dice_notation.Expression:
    """The damage of a weapon or an ability. Raises `ParseError` for dice that cannot be played."""
    return dice_notation.parse_damage(text, exploding=rules.exploding_dice, fixed=rules.fixed_damage)


def amount(text: str, rules: HouseRules) -> dice_notation.Expression:
    """Dice that count in health, such as healing. They explode only if they are written so."""
    return dice_notation.parse_damage(text, exploding=False, fixed=rules.fixed_damage)


def damage_bonus(weapon: Weapon, owner: Member, rules: HouseRules) -> int:
    """Where attacks always hit, Vigor for a melee weapon, or the attribute that it names (F3)."""
    if rules.rolls != HouseRules.ROLLS_D12:
        return 0
    return sum(attributes.modifier(owner, name, rules) for name in checks.resolve_attack(weapon, rules).attributes)
