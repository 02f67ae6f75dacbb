"""A member's state at the start of the fight: its mutation, conditions and health."""

from collections.abc import Iterable
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim import limits
from fracas_sim.formats import scalars
from fracas_sim.scenario.resolve import abilities, crafting, defaults
from fracas_sim.scenario.resolve.conditions import ConditionTable, source_of


class InitialState(NamedTuple):
    mutation: int | None  # Its index in the mutation table.
    conditions: list[Condition]  # Those given in its state, except any that a passive ability makes permanent.
    full_health: int  # With all its conditions.
    health: int
    stun: int
    wounds: int
    speed: int  # This and the next are what its conditions add.
    threshold: int


def resolve_initial_state(member: Member, scenario: Scenario, rules: HouseRules, table: ConditionTable) -> InitialState:
    """Raises `ParseError` for a member that validation rejects."""
    state, owned, mutation = member.state, member.abilities.items[:], None
    if state.HasField("mutation"):
        names = {abilities.name(ability, slot): slot for slot, ability in enumerate(scenario.chaos.mutations)}
        mutation = scalars.parse_word(state.mutation, "mutation", names)
        owned.append(scenario.chaos.mutations[mutation])
    conditions, full, speed, threshold = list[Condition](), defaults.health(member, rules), 0, 0
    if owned or state.conditions:
        permanent = permanent_conditions(owned, scenario, table)
        stated = {source_of(given): table.resolve(given) for given in state.conditions}
        conditions = [condition for source, condition in stated.items() if source not in permanent]
        for condition in *permanent.values(), *conditions:
            full, speed, threshold = full + condition.health, speed + condition.speed, threshold + condition.threshold
        speed = max(-limits.SPEED, min(limits.SPEED, speed))
    stun, wounds = 0, state.health_lost
    if rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
        stun, wounds = state.stun, state.wounds or state.health_lost
    if state.down or state.dead:
        stun = max(stun, full - wounds)
    return InitialState(mutation, conditions, full, max(0, full - stun - wounds), stun, wounds, speed, threshold)


def permanent_conditions(owned: Iterable[Ability], scenario: Scenario, table: ConditionTable) -> dict[str, Condition]:
    """The conditions that always-on passive abilities give, by source."""
    permanent: dict[str, Condition] = {}
    for ability in owned:
        works = abilities.when(ability) == Ability.WHEN_ALWAYS and not crafting.stopped_by_sunlight(ability, scenario)
        if works and ability.HasField("condition"):
            permanent.setdefault(source_of(ability.condition), table.resolve(ability.condition))
    return permanent
