"""Converts the kernel's `Fight` struct back to a scenario. Only what differs from a fresh start is written."""

import itertools

from fracas.v1.abilities_pb2 import Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Area, Armour, Door, Map, Member, MemberState, Scenario, Shield, Square, Weapon
from fracas_sim import limits
from fracas_sim.formats.field_specs import FORMAT_VERSION
from fracas_sim.kernel.model.enums import ExitKind
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, MUTATION, NONE, PERMANENT, SHIELD
from fracas_sim.kernel.model.state import Combatant, CombatantExtra, Fight
from fracas_sim.scenario.maps.layout import Arena
from fracas_sim.scenario.pack.parts import distinct_conditions
from fracas_sim.scenario.plans.choices import plan_members
from fracas_sim.scenario.plans.messages import rename_members
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, conditions, crafting, defaults, roster


def unpack_scenario(encounter: Encounter, fight: Fight) -> Scenario:
    scenario = _split_members(encounter, fight)
    combatants, now = roster.build_roster(scenario), fight.now
    labels, known = [entry.label for entry in combatants], list(distinct_conditions(encounter).values())
    for who, entry in enumerate(combatants):
        state = unpack_state(encounter, fight, who, labels, known)
        entry.member.ClearField("state")
        if state.ByteSize():
            entry.member.state.CopyFrom(state)
        _unpack_gear(entry.member, fight.combatants[who], fight.extras[who], scenario)
        _unpack_abilities(entry.member, fight.extras[who], fight.fresh_extras[who], scenario)
    for _path, ability in conditions.abilities_of(scenario):  # Its name may refer to a state that has ended.
        given = ability.condition
        if given.name and not conditions.has_effects(given) and conditions.source_of(given) not in conditions.BUILT_IN:
            given.CopyFrom(encounter.conditions.resolve(given))
    for ground in scenario.ground:
        if ground.HasField("object"):
            ground.object = labels[roster.combatant_index(encounter.combatants).find(ground.object)]
    _unpack_sides(scenario, encounter.rules, fight)
    if encounter.arena and encounter.arena.map:
        _unpack_doors(scenario.map, encounter.arena, fight, labels)
    _rename_in_plans(scenario, encounter, labels)
    progress, rect = scenario.progress, now.bounds
    progress.round, progress.next = now.round, labels[fight.turn.actor]
    progress.order.extend(labels[who] for who in fight.order[: len(labels)])
    progress.field.CopyFrom(Area(min=Square(x=rect.west, y=rect.south), max=Square(x=rect.east, y=rect.north)))
    if now.last_attack == now.round:
        progress.attacked = True
    elif quiet := min(limits.ROUNDS, now.round - 1 - now.last_attack):
        progress.quiet_rounds = quiet
    if defaults.is_played_to_a_finish(scenario) and now.last_progress != defaults.last_progress(progress):
        progress.last_progress = now.last_progress
    return scenario


def _split_members(encounter: Encounter, fight: Fight) -> Scenario:
    scenario = Scenario()
    scenario.CopyFrom(encounter.scenario)
    scenario.format_version = FORMAT_VERSION
    for field in "first", "distance", "progress":
        scenario.ClearField(field)
    for side in scenario.sides:
        side.ClearField("members")
        side.ClearField("start")
    for who, entry in enumerate(encounter.combatants):
        member = scenario.sides[entry.side].members.add()
        member.CopyFrom(entry.member)
        member.ClearField("count")
        member.ClearField("start")
        member.name, member.at.x, member.at.y = entry.name, fight.positions.x[who], fight.positions.y[who]
        if fight.stat_blocks[who].joins_summoner and fight.extras[who].left == ExitKind.ABSENT:
            member.ClearField("at")
        if member.arrives > fight.now.round and fight.extras[who].left != ExitKind.ABSENT:
            member.ClearField("arrives")  # It started down.
    return scenario


def _rename_in_plans(scenario: Scenario, encounter: Encounter, labels: list[str]) -> None:
    """A member with a count has become several, with new names."""
    for k, side in enumerate(scenario.sides):
        if side.HasField("plan"):
            members = plan_members(encounter.scenario, encounter.combatants)
            rename_members(side.plan, k, members, lambda member: (labels[who] for who in member.combatants))


def _unpack_doors(given: Map, arena: Arena, fight: Fight, labels: list[str]) -> None:
    """Set each door's state in the entry that last speaks of it. One from a drawing may need a new entry."""
    drawn = len(fight.door_states) - sum(door.HasField("line") for door in given.doors)
    numbers = itertools.count(drawn + 1)
    entries = {door.number or next(numbers): door for door in given.doors}
    for number, (state, who) in enumerate(zip(fight.door_states, arena.door_objects, strict=True), 1):
        if number in entries or state != fight.map.doors[number - 1].state:
            entry = entries[number] if number in entries else given.doors.add(number=number)
            entry.state = Door.State.ValueType(state)
            if who is not None:
                entry.object = labels[who]


def _unpack_sides(scenario: Scenario, rules: HouseRules, fight: Fight) -> None:
    for k, side in enumerate(scenario.sides):
        if rules.luck_pool and (side.HasField("missions") or side.HasField("luck_tokens")):
            side.luck_tokens = min(limits.FIGURE, fight.now.tokens[k])
            side.ClearField("missions")
    objectives = [objective for side in scenario.sides for objective in side.objectives]
    for objective, done in zip(objectives, fight.now.done, strict=False):
        if done:
            objective.done = done


def unpack_state(
    encounter: Encounter, fight: Fight, who: int, labels: list[str], known: list[Condition]
) -> MemberState:
    """A combatant's current state. `known` holds the scenario's distinct conditions."""
    scenario, combatant, extra = encounter.scenario, fight.combatants[who], fight.extras[who]
    has_wounds = encounter.rules.harm == HouseRules.HARM_STUN_AND_WOUNDS
    health, is_absent = extra.health_on_leaving if extra.left else combatant.health, extra.left == ExitKind.ABSENT
    state = MemberState(
        health_lost=None if has_wounds else max(0, extra.full_health - health) or None,
        down=health == 0 or None,
        left=None if is_absent else MemberState.Left.ValueType(extra.left) or None,
        bonus_ap=None if combatant.has_actions else combatant.bonus_ap or None,
        bonus_actions=combatant.bonus_ap or None if combatant.has_actions else None,
        aiming_at=None if combatant.aimed_at == NONE else labels[combatant.aimed_at],
        reacted=extra.has_reacted or None,
        summoned=(fight.stat_blocks[who].summoned_by != 0 and not is_absent) or None,
        was_hit=bool(combatant.used >> ARMOUR & 1) or None,
        held_by=None if extra.held_by == NONE else labels[extra.held_by],
        **{name: getattr(extra, name) or None for name in ("dead", "hidden", "dodging", "guard", "lost_turn")},
        **{name: getattr(extra, name) or None for name in ("stun", "wounds", "shock", "ap_owed", "fleeing")},
    )
    if extra.mutation != NONE:
        mutation = scenario.chaos.mutations[extra.mutation]
        state.mutation = abilities.name(mutation, extra.mutation)
        if extra.uses[MUTATION] >= 0 and not crafting.stopped_by_sunlight(mutation, scenario):
            state.mutation_uses = extra.uses[MUTATION]
    packed = fight.active_conditions[who]
    stated = packed.sources & ~packed.permanent  # Passive abilities restore the permanent ones.
    for source in range(limits.CONDITIONS) if stated else ():
        if stated >> source & 1:
            state.conditions.append(known[packed.conditions[source]])
            if packed.turns[source] != PERMANENT:
                state.conditions[-1].turns = packed.turns[source]
    return state


def _unpack_gear(member: Member, combatant: Combatant, extra: CombatantExtra, scenario: Scenario) -> None:
    if member.HasField("bullets"):
        member.bullets = combatant.ammunition[BULLETS]
    items: list[tuple[int, Armour | Shield | Weapon]] = [(ARMOUR, member.armour), (SHIELD, member.shield)]
    for slot, item in [*items, *enumerate(member.weapons.items)]:
        if item.HasField("durability") and not crafting.stopped_by_sunlight(item, scenario):
            item.durability = combatant.durability[slot]
    for slot, weapon in enumerate(member.weapons.items):
        if weapon.HasField("shots"):
            weapon.shots = combatant.ammunition[slot]
        if extra.loaded[slot] != weapon.clip or weapon.HasField("loaded"):
            weapon.loaded = extra.loaded[slot]
        if combatant.used >> slot & 1:
            weapon.used = True
        if combatant.seized >> slot & 1:
            weapon.seized = True


def _unpack_abilities(member: Member, extra: CombatantExtra, fresh: CombatantExtra, scenario: Scenario) -> None:
    if member.HasField("grit") or extra.grit != fresh.grit:
        member.grit = extra.grit
    if member.HasField("plot_points"):
        member.plot_points = extra.plot_points
    if member.supplies.HasField("energy"):
        member.supplies.energy = extra.energy
    for slot, ability in enumerate(one.written for one in abilities.owned(member)):
        if extra.uses[slot] >= 0 and not crafting.stopped_by_sunlight(ability, scenario):
            ability.uses = extra.uses[slot]
