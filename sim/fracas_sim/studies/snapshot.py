"""From the kernel's record back to a scenario. Only what differs from a fresh start is written."""

from fracas.v1.abilities_pb2 import Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Area, Armour, Member, MemberState, Scenario, Shield, Square, Weapon
from fracas_sim import limits
from fracas_sim.kernel.sheets import ARMOUR, BULLETS, FOR_EVER, MUTATION, NOBODY, SHIELD, Edges
from fracas_sim.kernel.state import Afflictions, Body, Extra, Fight
from fracas_sim.scenario import abilities, conditions, crafting, defaults, roster
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.fields import FORMAT_VERSION
from fracas_sim.scenario.pack_parts import distinct_conditions


def snapshot(encounter: Encounter, fight: Fight) -> Scenario:
    scenario = _one_member_each(encounter, fight)
    seats, now = roster.seat_everyone(scenario), fight.now
    labels, known = [seat.label for seat in seats], list(distinct_conditions(encounter).values())
    for who, seat in enumerate(seats):
        body, extra = fight.bodies[who], fight.extras[who]
        state = state_of(encounter, fight, who, labels, known)
        seat.member.ClearField("state")
        if state.ByteSize():
            seat.member.state.CopyFrom(state)
        _gear(seat.member, body, scenario)
        _powers(seat.member, extra, scenario)
    for _path, ability in conditions.abilities_of(scenario):  # Its name may have stood for a state that is gone.
        given = ability.condition
        if given.name and not conditions.has_effects(given) and conditions.source_of(given) not in conditions.BUILT_IN:
            given.CopyFrom(encounter.glossary.spell_out(given))
    for ground in scenario.ground:
        if ground.HasField("object"):
            ground.object = labels[roster.seat_directory(encounter.seats).find(ground.object)]
    _sides(scenario, encounter.rules, fight)
    progress = scenario.progress
    progress.round, progress.next = now.round, labels[now.actor]
    progress.order.extend(labels[who] for who in fight.field.order[: len(labels)])
    progress.field.CopyFrom(_area(now.edges))
    if now.last_attack == now.round:
        progress.attacked = True
    elif quiet := min(limits.ROUNDS, now.round - 1 - now.last_attack):
        progress.quiet_rounds = quiet
    if defaults.is_played_to_a_finish(scenario) and now.last_progress != defaults.last_progress(progress):
        progress.last_progress = now.last_progress
    return scenario


def state_of(encounter: Encounter, fight: Fight, who: int, labels: list[str], known: list[Condition]) -> MemberState:
    """What the fight has done to a combatant. `known` holds the scenario's distinct conditions."""
    state = _state(fight.bodies[who], fight.extras[who], encounter.scenario, encounter.rules, labels)
    if fight.afflictions[who].borne:
        state.conditions.extend(_conditions(fight.afflictions[who], known))
    return state


def _one_member_each(encounter: Encounter, fight: Fight) -> Scenario:
    scenario = Scenario()
    scenario.CopyFrom(encounter.scenario)
    scenario.format_version = FORMAT_VERSION
    for field in "first", "distance", "progress":
        scenario.ClearField(field)
    for side in scenario.sides:
        side.ClearField("members")
    for who, seat in enumerate(encounter.seats):
        member = scenario.sides[seat.side].members.add()
        member.CopyFrom(seat.member)
        member.ClearField("count")
        member.name, member.at.x, member.at.y = seat.name, fight.field.x[who], fight.field.y[who]
    return scenario


def _area(edges: Edges) -> Area:
    return Area(min=Square(x=edges.west, y=edges.south), max=Square(x=edges.east, y=edges.north))


def _sides(scenario: Scenario, rules: HouseRules, fight: Fight) -> None:
    for k, side in enumerate(scenario.sides):
        if rules.luck_pool and (side.HasField("missions") or side.HasField("luck_tokens")):
            side.luck_tokens = min(limits.FIGURE, fight.now.tokens[k])
            side.ClearField("missions")
    objectives = [objective for side in scenario.sides for objective in side.objectives]
    for objective, done in zip(objectives, fight.now.done, strict=False):
        if done:
            objective.done = done


def _state(body: Body, extra: Extra, scenario: Scenario, rules: HouseRules, labels: list[str]) -> MemberState:
    has_wounds = rules.harm == HouseRules.HARM_STUN_AND_WOUNDS
    health = extra.health_kept if extra.left else body.health
    state = MemberState(
        health_lost=None if has_wounds else max(0, extra.full_health - health) or None,
        down=health == 0 or None,
        left=MemberState.Left.ValueType(extra.left) or None,
        bonus_ap=body.bonus_ap or None,
        was_hit=bool(body.used >> ARMOUR & 1) or None,
        held_by=None if extra.held_by == NOBODY else labels[extra.held_by],
        **{name: getattr(extra, name) or None for name in ("dead", "hidden", "dodging", "guard", "lost_turn")},
        **{name: getattr(extra, name) or None for name in ("stun", "wounds", "shock")},
    )
    if extra.mutation != NOBODY:
        mutation = scenario.chaos.mutations[extra.mutation]
        state.mutation = abilities.name(mutation, extra.mutation)
        if extra.uses[MUTATION] >= 0 and not crafting.stopped_by_sunlight(mutation, scenario):
            state.mutation_uses = extra.uses[MUTATION]
    return state


def _conditions(afflictions: Afflictions, known: list[Condition]) -> list[Condition]:
    """Those that a passive ability gives for good are left to that ability."""
    borne = []
    for source in range(limits.CONDITIONS):
        if (afflictions.borne & ~afflictions.lasting) >> source & 1:
            borne.append(Condition())
            borne[-1].CopyFrom(known[afflictions.conditions[source]])
            if afflictions.turns[source] != FOR_EVER:
                borne[-1].turns = afflictions.turns[source]
    return borne


def _gear(member: Member, body: Body, scenario: Scenario) -> None:
    if member.HasField("bullets"):
        member.bullets = body.ammunition[BULLETS]
    items: list[tuple[int, Armour | Shield | Weapon]] = [(ARMOUR, member.armour), (SHIELD, member.shield)]
    for slot, item in [*items, *enumerate(member.weapons.items)]:
        if item.HasField("durability") and not crafting.stopped_by_sunlight(item, scenario):
            item.durability = body.durability[slot]
    for slot, weapon in enumerate(member.weapons.items):
        if weapon.HasField("shots"):
            weapon.shots = body.ammunition[slot]
        if body.used >> slot & 1:
            weapon.used = True
        if body.seized >> slot & 1:
            weapon.seized = True


def _powers(member: Member, extra: Extra, scenario: Scenario) -> None:
    if member.HasField("grit"):
        member.grit = extra.grit
    if member.supplies.HasField("energy"):
        member.supplies.energy = extra.energy
    for slot, ability in enumerate(member.abilities.items):
        if extra.uses[slot] >= 0 and not crafting.stopped_by_sunlight(ability, scenario):
            ability.uses = extra.uses[slot]
