"""Packs one combatant."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Armour, Member, Scenario, Shield, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel.codes import ArmourOrder, When
from fracas_sim.kernel.minds import Orders
from fracas_sim.kernel.sheets import (
    ARMOUR,
    AVERAGE,
    BULLETS,
    ENDLESS,
    FISTS,
    FOR_EVER,
    MUTATION,
    NO_AMMUNITION,
    NOBODY,
    SHIELD,
    Sheet,
)
from fracas_sim.kernel.state import Afflictions, Body, Extra, Fight
from fracas_sim.scenario import attributes, crafting, defaults, rulesets
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.pack_parts import PartPacker
from fracas_sim.scenario.start import Start

_ACTIONS = {HouseRules.TURN_TWO_ACTIONS: 2, HouseRules.TURN_MOVE_AND_ACTION: 1}


def pack_member(fight: Fight, who: int, encounter: Encounter, parts: PartPacker) -> None:
    """All that the combatants of one member have in common."""
    scenario, rules, seat, start = encounter.scenario, encounter.rules, encounter.seats[who], encounter.starts[who]
    member, body, sheet = seat.member, fight.fresh[who], fight.sheets[who]
    _sheet(sheet, member, rules)
    body.side, body.is_object, body.health = seat.side, defaults.is_object(member), start.health
    body.ap, body.stride, body.bonus_ap = sheet.ap, sheet.stride, member.state.bonus_ap * rulesets.has_ap(rules)
    body.threshold = defaults.threshold(member, rules)
    body.per_threshold = -(-(2**63) // body.threshold)
    pack_orders(body.orders, defaults.tactics_of(scenario.sides[seat.side], member), rules)
    _gear(body, sheet, member, scenario)
    for slot, weapon in [*enumerate(member.weapons.items), (FISTS, defaults.fists(rules))]:
        parts.weapon(sheet.weapons[slot], weapon, slot, member)
    _extra(fight.fresh_extras[who], member, start, rules)
    _abilities(fight, who, member, start, parts)
    if member.state.left:
        extra = fight.fresh_extras[who]
        extra.left, extra.health_kept, body.health = member.state.left, body.health, 0


def _sheet(sheet: Sheet, member: Member, rules: HouseRules) -> None:
    defence = defaults.defence(member, rules)
    sheet.health, sheet.defence = defaults.health(member, rules), NOBODY if defence is None else defence
    sheet.ap = _ACTIONS.get(rules.turn) or rules.base_ap + attributes.speed(member, rules)
    sheet.stride, sheet.weapon_count = defaults.stride(member, rules), len(member.weapons.items)
    sheet.vehicle, sheet.mutates = Member.TRAIT_VEHICLE in member.traits, not member.traits
    for slot, name in [*enumerate(attributes.NAMES[rules.rolls]), (AVERAGE, attributes.AVERAGE)]:
        sheet.attributes[slot] = attributes.modifier(member, name, rules)


def pack_orders(orders: Orders, tactics: Tactics, rules: HouseRules) -> None:
    orders.style, orders.target, orders.armour_per_health = tactics.style, tactics.target, tactics.armour_per_health
    orders.armour, orders.shield = tactics.sacrifice_armour, tactics.sacrifice_shield
    orders.weapon, orders.luck, orders.recover = tactics.sacrifice_weapon, tactics.luck, tactics.recover
    orders.stunt, orders.push_luck, orders.rollouts = tactics.stunt, tactics.push_luck, tactics.rollouts
    if tactics.sacrifice_armour == Tactics.SACRIFICE_ARMOUR_TO_SAVE_HEALTH and rules.harm != HouseRules.HARM_THRESHOLD:
        orders.armour = ArmourOrder.TO_SURVIVE


def _gear(body: Body, sheet: Sheet, member: Member, scenario: Scenario) -> None:
    """What sunlight stops is as good as broken. No armour is as good as armour that takes nothing off."""
    items: list[tuple[int, Armour | Shield | Weapon]] = [(ARMOUR, member.armour), *enumerate(member.weapons.items)]
    for slot, item in [*items, (SHIELD, member.shield)] if member.HasField("shield") else items:
        if not crafting.stopped_by_sunlight(item, scenario):
            body.durability[slot] = item.durability if item.HasField("durability") else ENDLESS
        sheet.chips[slot] = crafting.chips(item.recipe) if item.HasField("recipe") else 0
    body.durability[FISTS], body.ammunition[NO_AMMUNITION] = ENDLESS, ENDLESS
    body.ammunition[BULLETS] = member.bullets if member.HasField("bullets") else ENDLESS
    body.reduction, body.used = member.armour.reduction, (1 << ARMOUR | 1 << SHIELD) * member.state.was_hit
    for slot, weapon in enumerate(member.weapons.items):
        body.ammunition[slot] = weapon.shots
        body.used, body.seized = body.used | weapon.used << slot, body.seized | weapon.seized << slot


def _extra(extra: Extra, member: Member, start: Start, rules: HouseRules) -> None:
    state = member.state
    extra.dead, extra.hidden, extra.lost_turn = state.dead, state.hidden, state.lost_turn
    extra.dodging = state.dodging and rules.turn == HouseRules.TURN_TWO_ACTIONS
    extra.guard = state.guard * (rules.rolls == HouseRules.ROLLS_THREE_D6)
    extra.held_by, extra.full_health = NOBODY, start.full_health
    extra.grit, extra.energy = member.grit, member.supplies.energy
    if rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
        extra.stun, extra.wounds, extra.shock = start.stun, start.wounds, state.shock


def _abilities(fight: Fight, who: int, member: Member, start: Start, parts: PartPacker) -> None:
    sheet, extra, borne = fight.sheets[who], fight.fresh_extras[who], fight.fresh_afflictions[who]
    sheet.first_ability, sheet.ability_count = fight.setup.ability_count, len(member.abilities.items)
    owned = [(slot, parts.add_ability(ability)) for slot, ability in enumerate(member.abilities.items)]
    extra.mutation = NOBODY if start.mutation is None else start.mutation
    if start.mutation is not None:
        owned.append((MUTATION, fight.abilities[start.mutation]))
    for slot, ability in owned:
        extra.uses[slot] = ability.uses
        if ability.when == When.ALWAYS and ability.condition != NOBODY:
            bit = _bear(fight, borne, ability.condition, FOR_EVER)
            borne.lasting, borne.from_mutation = borne.lasting | bit, bit * (slot == MUTATION)
    if member.state.HasField("mutation_uses") and extra.uses[MUTATION]:
        extra.uses[MUTATION] = member.state.mutation_uses
    for condition in start.conditions:
        _bear(fight, borne, parts.number_of(condition), condition.turns or FOR_EVER)


def _bear(fight: Fight, borne: Afflictions, number: int, turns: int) -> int:
    """Returns its source's bit, or 0 if that source is borne already."""
    source = fight.conditions[number].source
    if borne.borne >> source & 1:
        return 0
    borne.borne |= 1 << source
    borne.conditions[source], borne.turns[source] = number, turns
    return 1 << source
