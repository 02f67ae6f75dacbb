"""Fills in the figures of a briefing's sheets, as the engine resolves them."""

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.agent_pb2 import AbilitySheet, CombatantSheet, WeaponSheet
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.exact_odds.checks import D12, D20, STEP_DICE, THREE_D6, CheckTerms, check_terms, step_dice
from fracas_sim.exact_odds.combatants import Combatant, read_statistics, sum_conditions
from fracas_sim.exact_odds.modifiers import Circumstances, attack_terms, read_attack
from fracas_sim.exact_odds.one_action import average
from fracas_sim.formats.dice_notation import Dice, Expression, format_expression
from fracas_sim.kernel.model import setup
from fracas_sim.kernel.model.setup import ANY_RANGE, FISTS, NONE
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, checks, damage_types, defaults
from fracas_sim.scenario.resolve.initial_state import permanent_conditions

_DICE_TO_HIT = {THREE_D6: Dice(3, 6, explodes=False), D20: Dice(1, 20, explodes=False)}
_AGAINST_DEFENCE = checks.ResolvedCheck((), against=checks.DEFENCE)


def fill_sheet(sheet: CombatantSheet, who: int, encounter: Encounter, template: Fight) -> None:
    member, rules = encounter.combatants[who].member, encounter.rules
    stats, fresh = template.stat_blocks[who], template.fresh[who]
    passive = sum_conditions(
        permanent_conditions(member.abilities.items, encounter.scenario, encounter.conditions).values()
    )
    plain = Combatant(read_statistics(member, rules)._replace(resists=frozenset(), vulnerable=frozenset()))
    owner = plain._replace(
        rolls=passive.rolls, advantage=passive.advantage, defence=passive.defence, armour_defence=stats.armour_defence
    )
    sheet.health, sheet.reduction, sheet.is_object = stats.health + passive.health, fresh.reduction, fresh.is_object
    passive_threshold = passive.threshold * (rules.harm == HouseRules.HARM_THRESHOLD)
    sheet.threshold = max(1, stats.threshold + stats.armour_threshold + passive_threshold)
    if rules.rolls != D12:
        defence = check_terms(_AGAINST_DEFENCE, plain, owner, rules.rolls)
        sheet.defence = defence.difficulty
        sheet.defence_dice = format_expression(step_dice(defence.opposed)) if any(defence.opposed) else ""
    sheet.counts_actions = fresh.has_actions
    if not fresh.is_object:
        sheet.points = max(0, stats.ap + passive.speed * (not fresh.has_actions))
        sheet.move_metres = max(0, stats.stride + passive.speed * fresh.has_actions)
    for slot, weapon in *enumerate(member.weapons.items), (FISTS, defaults.fists(rules)):
        attack = read_attack(weapon, member, rules)
        terms = attack_terms(attack, owner, plain, Circumstances(), rules)  # Against a target that changes nothing.
        dice = Expression(terms.dice.dice, terms.dice.bonus + terms.bonus)
        entry = sheet.weapons.add(
            name=defaults.weapon_name(weapon, slot),
            damage=format_expression(dice),
            average_damage=average(dice),
            to_hit=terms.to_hit and _format_roll(terms.to_hit),
            advantage=terms.to_hit.advantage if terms.to_hit else terms.advantage,
        )
        _fill_weapon(entry, weapon, stats.weapons[slot])
    for slot, ability in enumerate(member.abilities.items):
        packed = template.abilities[stats.first_ability + slot]
        sheet.abilities.append(build_ability_sheet(ability, slot, packed, fresh.has_actions, rules))


def build_ability_sheet(
    ability: Ability, slot: int, packed: setup.Ability, counts_actions: bool, rules: HouseRules
) -> AbilitySheet:
    cost, reach = packed.actions if counts_actions else packed.ap, 0 if packed.centred else packed.range
    sheet = AbilitySheet(
        name=abilities.name(ability, slot),
        use=abilities.use(ability),
        target=Ability.Target.ValueType(packed.target_kind),
        cost=None if cost == NONE else cost,
        range=None if reach == ANY_RANGE else reach,
        radius=None if packed.radius == NONE else packed.radius,
        uses=None if packed.uses < 0 else packed.uses,
    )
    if ability.damage:
        dice = defaults.damage(ability.damage, rules)._replace(type="")
        text, kind = format_expression(dice), damage_types.type_of(ability)
        sheet.MergeFrom(AbilitySheet(damage=text, average_damage=average(dice), type=kind))
    if ability.heal:
        dice = defaults.amount(ability.heal, rules)._replace(type="")
        sheet.MergeFrom(AbilitySheet(heal=format_expression(dice), average_heal=average(dice)))
    return sheet


def _fill_weapon(sheet: WeaponSheet, weapon: Weapon, packed: setup.Weapon) -> None:
    sheet.type, sheet.cost, sheet.attacks = damage_types.type_of(weapon), packed.cost, packed.attacks
    sheet.ranged, sheet.range, sheet.long_range = not packed.melee, packed.range, packed.long_range
    if packed.rate:
        sheet.rate = packed.rate
    if packed.blast != NONE:
        sheet.blast = packed.blast
    if packed.clip:
        sheet.clip, sheet.reload_cost = packed.clip, packed.reload


def _format_roll(terms: CheckTerms) -> str:
    dice = step_dice(terms.steps).dice if terms.rolls == STEP_DICE else (_DICE_TO_HIT[terms.rolls],)
    return format_expression(Expression(dice, terms.bonus))
