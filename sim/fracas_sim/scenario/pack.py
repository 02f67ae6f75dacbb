"""From a checked scenario to the kernel's record."""

from fracas.v1.abilities_pb2 import Check
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Ground
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.codes import Feature, Goal
from fracas_sim.kernel.records import allocate, resize
from fracas_sim.kernel.sheets import NOBODY, Setup
from fracas_sim.kernel.state import Fight, allocate_working_memory
from fracas_sim.scenario import attributes, defaults, rolls, roster, rulesets
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.order import possible_orders, rolls_initiative
from fracas_sim.scenario.pack_member import pack_member
from fracas_sim.scenario.pack_parts import PartPacker
from fracas_sim.scenario.pack_scripts import pack_scripts
from fracas_sim.scenario.rolls import Attempt


def pack(encounter: Encounter, cancel: Cancel | None = None) -> Fight:
    fight, seats, cancel = allocate(Fight), encounter.seats, cancel or Cancel()
    resize(fight, **dict.fromkeys(("fresh", "fresh_extras", "fresh_afflictions", "sheets"), len(seats)))
    listed = sum(len(member.abilities.items) for _path, _side, member in roster.members_of(encounter.scenario))
    resize(fight, abilities=len(encounter.scenario.chaos.mutations) + listed)
    setup, parts = fight.setup, PartPacker(fight, encounter)
    _switches(setup, encounter.rules, parts)
    _start(setup, encounter)
    _ground(setup, encounter, parts)
    _objectives(setup, encounter, parts)
    for mutation in encounter.scenario.chaos.mutations:
        parts.add_ability(mutation)
    setup.mutation_count = setup.ability_count
    for who, seat in enumerate(seats):
        cancel.check()
        if who and seat.member is seats[who - 1].member:
            fight.fresh[who], fight.sheets[who] = fight.fresh[who - 1], fight.sheets[who - 1]
            fight.fresh_extras[who] = fight.fresh_extras[who - 1]
            fight.fresh_afflictions[who] = fight.fresh_afflictions[who - 1]
        else:
            pack_member(fight, who, encounter, parts)
        sheet = fight.sheets[who]
        fight.fresh[who].index, sheet.placed = who, seat.member.HasField("at")
        sheet.x, sheet.y = (seat.member.at.x, seat.member.at.y) if sheet.placed else (0, seat.row)
    _holds(fight, seats)
    pack_scripts(fight, encounter, cancel)
    parts.store_terms()
    setup.features = _features(fight, encounter)
    allocate_working_memory(fight)
    return fight


def _switches(setup: Setup, rules: HouseRules, parts: PartPacker) -> None:
    system, has_ap = rolls.SYSTEMS[rules.rolls], rulesets.has_ap(rules)
    setup.turn, setup.rolls, setup.wear = rules.turn, rules.rolls, rules.wear
    setup.bonus_ap_cap, setup.usual_cost = (rules.bonus_ap_cap, defaults.USUAL_AP) if has_ap else (0, 1)
    setup.armour_sacrifice, setup.deadly_criticals = rules.armour_sacrifice, rules.deadly_criticals
    setup.ties_hit = rules.ties_hit or rules.rolls != HouseRules.ROLLS_THREE_D6
    setup.luck = attributes.NAMES[HouseRules.ROLLS_D12].index("luck")
    setup.grapple = parts.attempt(Attempt(system.grapple, difficulty=system.contest, against=system.grapple))
    setup.dive = parts.attempt(Attempt(system.dive, difficulty=system.difficulty))
    setup.dying = parts.check(Check(attribute=system.rally))
    if rules.rolls == HouseRules.ROLLS_STEP_DICE:
        setup.initiative = parts.attempt(Attempt(("agility", "alertness")))
        setup.rolled_defence = parts.attempt(Attempt((), against=("agility",)))


def _start(setup: Setup, encounter: Encounter) -> None:
    scenario, rules, seats, *_ = encounter
    progress = scenario.progress
    setup.count, setup.sides, setup.party = len(seats), len(scenario.sides), sum(seat.side == 0 for seat in seats)
    setup.first_round, setup.round_limit = progress.round or 1, defaults.round_limit(scenario)
    setup.stalemate_rounds = defaults.STALEMATE_ROUNDS if defaults.is_played_to_a_finish(scenario) else limits.ROUNDS
    setup.last_progress = defaults.last_progress(progress)
    setup.least_distance, setup.most_distance = defaults.distance(scenario)
    if progress.HasField("field"):
        setup.has_edges, edges, low, high = True, setup.edges, progress.field.min, progress.field.max
        edges.west, edges.south, edges.east, edges.north = low.x, low.y, high.x, high.y
    setup.last_attack = setup.first_round if progress.attacked else setup.first_round - 1 - progress.quiet_rounds
    setup.attacker = (
        roster.side_directory(scenario).find(scenario.attacker) if scenario.HasField("attacker") else NOBODY
    )
    orders = possible_orders(encounter)
    setup.order_count, setup.rolls_initiative = len(orders), rolls_initiative(encounter)
    setup.next_up = roster.seat_directory(seats).find(progress.next) if progress.HasField("next") else NOBODY
    for packed, order in zip(setup.orders, orders, strict=False):
        packed.places[: len(order)] = order
    for pool, side in zip(setup.pools, scenario.sides if rules.luck_pool else [], strict=False):
        pool.rolled = side.HasField("missions") and not side.HasField("luck_tokens")
        pool.tokens = side.missions if pool.rolled else side.luck_tokens


def _ground(setup: Setup, encounter: Encounter, parts: PartPacker) -> None:
    system, setup.patch_count = rolls.SYSTEMS[encounter.rules.rolls], len(encounter.scenario.ground)
    for patch, ground in zip(setup.ground, encounter.scenario.ground, strict=False):
        patch.kind, patch.object, edges = ground.kind, NOBODY, patch.edges
        edges.west, edges.south, edges.east, edges.north = roster.corners(ground)
        if ground.HasField("object"):
            patch.object = roster.seat_directory(encounter.seats).find(ground.object)
        is_cover, is_stated = ground.kind == Ground.KIND_COVER, ground.HasField("difficulty")
        against = ("eyes",) if is_cover and not is_stated and encounter.rules.rolls == HouseRules.ROLLS_D20 else ()
        difficulty = ground.difficulty if is_stated else system.contest if against else system.difficulty
        patch.check = parts.attempt(Attempt(system.hide if is_cover else system.climb, 0, 0, difficulty, against))


def _objectives(setup: Setup, encounter: Encounter, parts: PartPacker) -> None:
    for k, side in enumerate(encounter.scenario.sides):
        for objective in side.objectives:
            packed = setup.objectives[setup.objective_count]
            setup.objective_count += 1
            packed.goal = Goal.EFFORT if objective.effort else Goal.SUCCESSES if objective.successes else Goal.ROUNDS
            packed.side, packed.needed = k, objective.effort or objective.successes or objective.rounds
            packed.x, packed.y, packed.done = objective.at.x, objective.at.y, objective.done
            packed.cost = objective.ap * rulesets.has_ap(encounter.rules) or setup.usual_cost
            packed.test, packed.setback = parts.check(objective.test), parts.amount(objective.setback)


def _holds(fight: Fight, seats: list[roster.Seat]) -> None:
    held = [(who, seat.member.state.held_by) for who, seat in enumerate(seats) if seat.member.state.HasField("held_by")]
    if held:
        directory = roster.seat_directory(seats)
        for who, name in held:
            fight.fresh_extras[who].held_by = holder = directory.find(name)
            fight.fresh_extras[holder].holding = True


def _features(fight: Fight, encounter: Encounter) -> int:
    setup, rules = fight.setup, encounter.rules
    bodies, extras, sheets = fight.fresh, fight.fresh_extras, fight.sheets
    weapons = [weapon for sheet in sheets for weapon in sheet.weapons[: sheet.weapon_count]]
    is_stated = any(extra.dead or extra.left or extra.dodging or extra.guard or extra.holding for extra in extras)
    used = {
        Feature.ACTIONS: not rulesets.has_ap(rules),
        Feature.TO_HIT: rules.rolls != HouseRules.ROLLS_D12,
        Feature.GRIT: rules.harm == HouseRules.HARM_HEALTH_AND_GRIT,
        Feature.WOUNDS: rules.harm == HouseRules.HARM_STUN_AND_WOUNDS,
        Feature.LUCK: any(pool.tokens or pool.rolled for pool in setup.pools),
        Feature.MANOEUVRES: is_stated or any(body.orders.style != Tactics.STYLE_SIMPLE for body in bodies),
        Feature.LOOKAHEAD: any(body.orders.style == Tactics.STYLE_LOOKAHEAD for body in bodies),
        Feature.SCRIPTS: setup.line_count,
        Feature.BLASTS: any(weapon.blast != NOBODY for weapon in weapons),
        Feature.GROUND: setup.patch_count,
        Feature.ABILITIES: setup.ability_count or fight.conditions or any(extra.lost_turn for extra in extras),
        Feature.OBJECTIVES: setup.objective_count,
        Feature.OBJECTS: any(body.is_object for body in bodies),
        Feature.ITEM_TESTS: any(weapon.test.given for weapon in weapons),
        Feature.VALUES: any(map(any, (sheet.chips for sheet in sheets))) or setup.ability_count,
    }
    return sum(feature for feature, is_used in used.items() if is_used)
