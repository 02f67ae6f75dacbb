"""Converts a fight, or an observation of it, back to a scenario. Only what differs from a fresh start is written."""

import itertools

from fracas.v1.agent_pb2 import CombatantView, Observation
from fracas.v1.scenario_pb2 import Armour, Map, Member, Scenario, Shield, Weapon
from fracas_sim import limits
from fracas_sim.formats.field_specs import FORMAT_VERSION
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.maps.layout import Arena
from fracas_sim.scenario.maps.placement import stands_where_summoned
from fracas_sim.scenario.pack.views import StateReader, read_progress
from fracas_sim.scenario.plans.choices import plan_members
from fracas_sim.scenario.plans.messages import rename_members
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, conditions, crafting, defaults, roster
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex


def unpack_scenario(
    encounter: Encounter, fight: Fight, *, mid_turn: bool = False, hides_luck: bool = False
) -> Scenario:
    """With `mid_turn` the actor is about to choose, and otherwise its turn has only just started.

    With `hides_luck` a rolled pool is left as the players know it, by its `missions` and the tokens spent.
    """
    reader, observation = StateReader(encounter), read_progress(fight)
    for who in range(fight.setup.count):
        reader.read_combatant(fight, who, observation.combatants.add())
    is_resumed = fight.turn.number == 1 and any(turn.actor == fight.turn.actor for turn in fight.stated_turn)
    if mid_turn or is_resumed:
        observation.turn.CopyFrom(reader.read_turn(fight))
    scenario = unpack_observation(encounter, observation)
    for k, side in enumerate(scenario.sides if encounter.rules.luck_pool else ()):
        if side.HasField("luck_tokens") or (side.HasField("missions") and not hides_luck):
            side.luck_tokens = min(limits.FIGURE, fight.now.tokens[k])
            side.ClearField("missions")
            side.ClearField("luck_spent")
    return scenario


def unpack_observation(encounter: Encounter, observation: Observation) -> Scenario:
    """The observation's lists and indices must fit the encounter."""
    scenario = _split_members(encounter, observation)
    combatants = roster.build_roster(scenario)
    labels = [entry.label for entry in combatants]
    for entry, view in zip(combatants, observation.combatants, strict=True):
        entry.member.ClearField("state")
        if view.state.ByteSize():
            entry.member.state.CopyFrom(view.state)
        _unpack_gear(entry.member, view, scenario)
        _unpack_abilities(entry.member, view, scenario, defaults.grit(entry.member, entry.side == 0, encounter.rules))
    for _path, owned in ScenarioIndex(scenario).abilities:  # Its name may refer to a state that has ended.
        given = owned.written.condition
        if given.name and not conditions.has_effects(given) and conditions.source_of(given) not in conditions.BUILT_IN:
            given.CopyFrom(encounter.conditions.resolve(given))
    for ground in scenario.ground:
        if ground.HasField("object"):
            ground.object = labels[roster.combatant_index(encounter.combatants).find(ground.object)]
    _unpack_sides(scenario, observation, encounter.rules.luck_pool)
    if encounter.arena and encounter.arena.map:
        _unpack_doors(scenario.map, encounter.arena, encounter.arena.map, observation, labels)
    _rename_in_plans(scenario, encounter, labels)
    _unpack_progress(scenario, observation, labels)
    return scenario


def _split_members(encounter: Encounter, observation: Observation) -> Scenario:
    scenario = Scenario()
    scenario.CopyFrom(encounter.scenario)
    scenario.format_version = FORMAT_VERSION
    for field in "first", "distance", "progress":
        scenario.ClearField(field)
    for side in scenario.sides:
        side.ClearField("members")
        side.ClearField("start")
    for entry, view in zip(encounter.combatants, observation.combatants, strict=True):
        member = scenario.sides[entry.side].members.add()
        member.CopyFrom(entry.member)
        member.ClearField("count")
        member.ClearField("start")
        member.name = entry.name
        if not (view.absent and stands_where_summoned(entry.member)):
            member.at.CopyFrom(view.at)
        if member.arrives > observation.round and not view.absent:
            member.ClearField("arrives")  # It started down.
    return scenario


def _unpack_progress(scenario: Scenario, observation: Observation, labels: list[str]) -> None:
    progress = scenario.progress
    progress.round, progress.next = observation.round, labels[observation.actor]
    progress.order.extend(labels[who] for who in observation.order)
    progress.field.CopyFrom(observation.field)
    if observation.attacked:
        progress.attacked = True
    elif observation.quiet_rounds:
        progress.quiet_rounds = min(limits.ROUNDS, observation.quiet_rounds)
    if defaults.is_played_to_a_finish(scenario) and observation.last_progress != defaults.last_progress(progress):
        progress.last_progress = observation.last_progress
    if observation.HasField("turn"):
        progress.turn.CopyFrom(observation.turn)


def _rename_in_plans(scenario: Scenario, encounter: Encounter, labels: list[str]) -> None:
    """A member with a count has become several, with new names."""
    for k, side in enumerate(scenario.sides):
        if side.HasField("plan"):
            members = plan_members(encounter.scenario, encounter.combatants)
            rename_members(side.plan, k, members, lambda member: (labels[who] for who in member.combatants))


def _unpack_doors(given: Map, arena: Arena, resolved: Map, observation: Observation, labels: list[str]) -> None:
    """Set each door's state in the entry that last speaks of it. One from a drawing may need a new entry."""
    drawn = len(resolved.doors) - sum(door.HasField("line") for door in given.doors)
    numbers = itertools.count(drawn + 1)
    entries = {door.number or next(numbers): door for door in given.doors}
    for number, (state, who) in enumerate(zip(observation.doors, arena.door_objects, strict=True), 1):
        if number in entries or state != resolved.doors[number - 1].state:
            entry = entries[number] if number in entries else given.doors.add(number=number)
            entry.state = state
            if who is not None:
                entry.object = labels[who]


def _unpack_sides(scenario: Scenario, observation: Observation, has_luck: bool) -> None:
    for side, spent in zip(scenario.sides, observation.luck_spent, strict=True):
        if has_luck and spent and side.HasField("missions"):
            side.luck_spent = min(spent, side.missions + defaults.LUCK_DIE, limits.FIGURE)
    objectives = [objective for side in scenario.sides for objective in side.objectives]
    for objective, done in zip(objectives, observation.objectives_done, strict=True):
        if done:
            objective.done = done


def _unpack_gear(member: Member, view: CombatantView, scenario: Scenario) -> None:
    if member.HasField("bullets"):
        member.bullets = view.bullets
    items: list[tuple[Armour | Shield | Weapon, int]] = [(member.armour, view.armour), (member.shield, view.shield)]
    for weapon, seen in zip(member.weapons.items, view.weapons, strict=True):
        items.append((weapon, seen.durability))
        if weapon.HasField("shots"):
            weapon.shots = seen.shots
        if weapon.clip and (seen.loaded != weapon.clip or weapon.HasField("loaded")):
            weapon.loaded = seen.loaded
        if seen.used:
            weapon.used = True
        if seen.seized:
            weapon.seized = True
    for item, durability in items:
        if item.HasField("durability") and not crafting.stopped_by_sunlight(item, scenario):
            item.durability = durability


def _unpack_abilities(member: Member, view: CombatantView, scenario: Scenario, full_grit: int) -> None:
    if member.HasField("grit") or view.grit != full_grit:
        member.grit = view.grit
    if member.HasField("plot_points"):
        member.plot_points = view.plot_points
    if member.supplies.HasField("energy"):
        member.supplies.energy = view.energy
    all_uses = [*view.ability_uses, *(uses for weapon in view.weapons for uses in weapon.effect_uses)]
    for one, uses in zip(abilities.owned(member), all_uses, strict=True):
        if uses >= 0 and not crafting.stopped_by_sunlight(one.written, scenario):
            one.written.uses = uses
