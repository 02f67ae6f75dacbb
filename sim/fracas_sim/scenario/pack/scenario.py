"""Packs a validated scenario into the kernel's `Fight` struct."""

import functools

from fracas.v1.abilities_pb2 import Check
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Ground
from fracas_sim import limits, rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.compiler.structs import allocate, resize
from fracas_sim.kernel.model.enums import ObjectiveKind, TurnKind
from fracas_sim.kernel.model.setup import NONE, Setup
from fracas_sim.kernel.model.setup import Check as PackedCheck
from fracas_sim.kernel.model.state import Fight, allocate_working_memory
from fracas_sim.kernel.model.weights import default_weights
from fracas_sim.scenario.pack.abilities import add_ability
from fracas_sim.scenario.pack.features import optional_features, switch_features
from fracas_sim.scenario.pack.maps import pack_map, share_tables
from fracas_sim.scenario.pack.member import pack_member
from fracas_sim.scenario.pack.obstacles import pack_obstacles
from fracas_sim.scenario.pack.parts import PartPacker
from fracas_sim.scenario.pack.plans import pack_choices
from fracas_sim.scenario.pack.rolls import RollPacker
from fracas_sim.scenario.pack.scripts import pack_scripts
from fracas_sim.scenario.pack.stat_block import PackedMember, pack_stat_blocks
from fracas_sim.scenario.pack.stated_turn import pack_stated_turn
from fracas_sim.scenario.pack.triggers import pack_triggers
from fracas_sim.scenario.plans.choices import list_choices
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, attributes, checks, defaults, roster
from fracas_sim.scenario.resolve.checks import ResolvedCheck
from fracas_sim.scenario.resolve.turn_order import possible_orders, rolls_initiative


def pack(encounter: Encounter, cancel: Cancel | None = None, *, is_short_lived: bool = False) -> Fight:
    """A short-lived record goes on the heap, which saves page faults, though all of its memory is then resident."""
    fight = allocate(Fight, is_short_lived=is_short_lived)
    combatants, cancel = encounter.combatants, cancel or Cancel()
    resize(fight, **dict.fromkeys(("fresh", "fresh_extras", "fresh_conditions", "stat_blocks"), len(combatants)))
    members = pack_stat_blocks(encounter, cancel)
    listed = sum(member.ability_count for member in members.values())
    resize(fight, abilities=len(encounter.scenario.chaos.mutations) + encounter.rules.free_attacks + listed)
    setup, parts = fight.setup, PartPacker(fight, encounter)
    _pack_rules(setup, encounter.rules)
    _pack_start(setup, encounter)
    _pack_ground(setup, encounter, parts)
    _pack_objectives(setup, encounter, parts)
    for mutation in encounter.scenario.chaos.mutations:
        add_ability(fight, encounter, parts, mutation)
    setup.mutation_count, setup.free_attack = setup.ability_count, NONE
    if encounter.rules.free_attacks:
        setup.free_attack = setup.ability_count
        add_ability(fight, encounter, parts, abilities.FREE_ATTACK)
    _pack_combatants(fight, encounter, members, parts, cancel)
    _pack_holds_and_aims(fight, encounter)
    if encounter.scenario.progress.HasField("turn"):
        pack_stated_turn(fight, encounter)
    if encounter.arena:
        pack_map(fight, encounter, encounter.arena, parts)
    pack_obstacles(fight)
    if encounter.arena:
        share_tables(fight, encounter.arena.layout)
    pack_scripts(fight, encounter, cancel)
    if choices := list_choices(encounter.scenario, encounter.rules, combatants):
        pack_choices(fight, choices)
    parts.store_terms()
    setup.max_weapons = max(member.stats.weapon_count for member in members.values())
    setup.max_abilities = max(member.ability_count for member in members.values())
    weights = default_weights(TurnKind(encounter.rules.turn), encounter.scenario.HasField("map"))
    setup.weights[: setup.sides] = [weights] * setup.sides
    pack_triggers(fight)
    setup.features |= optional_features(fight, encounter, members.values())
    allocate_working_memory(fight)
    return fight


def _pack_rules(setup: Setup, rules: HouseRules) -> None:
    has_ap = rulesets.has_ap(rules)
    setup.features, setup.wear = switch_features(rules), rules.wear
    setup.default_cost, setup.has_extra_actions = (
        defaults.DEFAULT_AP if has_ap else 1,
        rulesets.has_extra_actions(rules),
    )
    setup.armour_sacrifice, setup.deadly_criticals = rules.armour_sacrifice, rules.deadly_criticals
    setup.ties_hit = rules.ties_hit or rules.rolls != HouseRules.ROLLS_THREE_D6
    setup.luck = attributes.NAMES[HouseRules.ROLLS_D12].index("luck")
    for name, check in _common_checks(rules.rolls).items():
        setattr(setup, name, check)


@functools.cache
def _common_checks(rolls: HouseRules.Rolls.ValueType) -> dict[str, PackedCheck]:
    """The checks that anyone may have to make, by their field of `Setup`."""
    system, packer = checks.SYSTEMS[rolls], RollPacker(HouseRules(rolls=rolls))
    resolved = {
        "grapple": ResolvedCheck(system.grapple, difficulty=system.contest, against=system.grapple),
        "dive": ResolvedCheck(system.dive, difficulty=system.difficulty),
        "dying": checks.resolve_check(Check(attribute=system.rally), HouseRules(rolls=rolls)),
    }
    if rolls == HouseRules.ROLLS_STEP_DICE:
        resolved["initiative"] = ResolvedCheck(("agility", "alertness"))
        resolved["rolled_defence"] = ResolvedCheck((), against=("agility",))
    return {name: packer.resolved_check(check) for name, check in resolved.items()}


def _pack_start(setup: Setup, encounter: Encounter) -> None:
    scenario, rules, combatants, *_ = encounter
    progress = scenario.progress
    setup.count, setup.sides = len(combatants), len(scenario.sides)
    setup.party = sum(entry.side == 0 for entry in combatants)
    setup.first_round, setup.round_limit = progress.round or 1, defaults.round_limit(scenario)
    setup.stalemate_rounds = defaults.STALEMATE_ROUNDS if defaults.is_played_to_a_finish(scenario) else limits.ROUNDS
    setup.is_in_progress = scenario.HasField("progress")
    setup.last_progress = defaults.last_progress(progress)
    setup.min_distance, setup.max_distance = defaults.distance(scenario)
    if progress.HasField("field"):
        setup.has_bounds, bounds, low, high = True, setup.bounds, progress.field.min, progress.field.max
        bounds.west, bounds.south, bounds.east, bounds.north = low.x, low.y, high.x, high.y
    setup.last_attack = setup.first_round if progress.attacked else setup.first_round - 1 - progress.quiet_rounds
    setup.attacker = roster.side_index(scenario).find(scenario.attacker) if scenario.HasField("attacker") else NONE
    orders = possible_orders(encounter)
    setup.order_count, setup.rolls_initiative = len(orders), rolls_initiative(encounter)
    setup.next_actor = roster.combatant_index(combatants).find(progress.next) if progress.HasField("next") else NONE
    for packed, order in zip(setup.orders, orders, strict=False):
        packed.places[: len(order)] = order
    for pool, side in zip(setup.pools, scenario.sides if rules.luck_pool else [], strict=False):
        pool.rolled = side.HasField("missions") and not side.HasField("luck_tokens")
        pool.tokens, pool.spent = (side.missions, side.luck_spent) if pool.rolled else (side.luck_tokens, 0)


def _pack_ground(setup: Setup, encounter: Encounter, parts: PartPacker) -> None:
    system, setup.ground_count = checks.SYSTEMS[encounter.rules.rolls], len(encounter.scenario.ground)
    for rect, ground in zip(setup.ground, encounter.scenario.ground, strict=False):
        rect.kind, rect.grade, rect.object, bounds = ground.kind, ground.grade or 1, NONE, rect.bounds
        bounds.west, bounds.south, bounds.east, bounds.north = roster.corners(ground)
        if ground.HasField("object"):
            rect.object = roster.combatant_index(encounter.combatants).find(ground.object)
        stated = ground.difficulty if ground.HasField("difficulty") else None
        climbing = ResolvedCheck(system.climb, difficulty=system.difficulty if stated is None else stated)
        is_cover = ground.kind == Ground.KIND_COVER
        rect.check = parts.resolved_check(checks.hiding(encounter.rules, stated) if is_cover else climbing)


def _pack_objectives(setup: Setup, encounter: Encounter, parts: PartPacker) -> None:
    for k, side in enumerate(encounter.scenario.sides):
        for objective in side.objectives:
            packed = setup.objectives[setup.objective_count]
            setup.objective_count += 1
            task_kind = ObjectiveKind.EFFORT if objective.effort else ObjectiveKind.SUCCESSES
            packed.kind = task_kind if objective.effort or objective.successes else ObjectiveKind.ROUNDS
            packed.side, packed.needed = k, objective.effort or objective.successes or objective.rounds
            packed.x, packed.y, packed.done = objective.at.x, objective.at.y, objective.done
            packed.cost = objective.ap * rulesets.has_ap(encounter.rules) or setup.default_cost
            packed.test, packed.setback = parts.check(objective.test), parts.amount(objective.setback)


def _pack_combatants(
    fight: Fight, encounter: Encounter, members: dict[str, PackedMember], parts: PartPacker, cancel: Cancel
) -> None:
    fresh, stat_blocks, previous = fight.fresh, fight.stat_blocks, None
    for who, entry in enumerate(encounter.combatants):
        cancel.check()
        if entry.member is previous:
            fresh[who], stat_blocks[who] = fresh[who - 1], stat_blocks[who - 1]
            fight.fresh_extras[who] = fight.fresh_extras[who - 1]
            fight.fresh_conditions[who] = fight.fresh_conditions[who - 1]
        else:
            pack_member(fight, who, members[entry.path], encounter, parts)
        stats, previous = stat_blocks[who], entry.member
        fresh[who].index, stats.placed, at = who, entry.member.HasField("at"), entry.member.at
        stats.x, stats.y = (at.x, at.y) if stats.placed else (0, entry.row)


def _pack_holds_and_aims(fight: Fight, encounter: Encounter) -> None:
    index = roster.combatant_index(encounter.combatants)
    for who, entry in enumerate(encounter.combatants):
        state = entry.member.state
        if state.HasField("held_by"):
            fight.fresh_extras[who].held_by = holder = index.find(state.held_by)
            fight.fresh_extras[holder].holding = True
        if state.HasField("aiming_at") and rulesets.has_ap(encounter.rules):
            fight.fresh[who].aimed_at = index.find(state.aiming_at)
            fight.setup.anyone_aims = True
