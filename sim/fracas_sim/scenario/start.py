"""How a member stands as the fight starts: its mutation, its conditions and its health."""

from collections.abc import Iterable
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim.scenario import abilities, crafting, defaults, spelling
from fracas_sim.scenario.conditions import Glossary, source_of


class Start(NamedTuple):
    mutation: int | None  # Its place in the table.
    conditions: list[Condition]  # Those that it is stated to bear, less any that a passive ability gives for good.
    full_health: int  # With all its conditions.
    health: int
    stun: int
    wounds: int


def start_of(member: Member, scenario: Scenario, rules: HouseRules, glossary: Glossary) -> Start:
    """Raises `Unreadable` for what the checks refuse."""
    state, owned, mutation = member.state, list(member.abilities.items), None
    if state.HasField("mutation"):
        names = {abilities.name(ability, slot): slot for slot, ability in enumerate(scenario.chaos.mutations)}
        mutation = spelling.read_word(state.mutation, "mutation", names)
        owned.append(scenario.chaos.mutations[mutation])
    lasting = lasting_conditions(owned, scenario, glossary)
    stated = {source_of(given): glossary.spell_out(given) for given in state.conditions}
    conditions = [condition for source, condition in stated.items() if source not in lasting]
    full = defaults.health(member, rules) + sum(condition.health for condition in [*lasting.values(), *conditions])
    stun, wounds = 0, state.health_lost
    if rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
        stun, wounds = state.stun, state.wounds or state.health_lost
    if state.down or state.dead:
        stun = max(stun, full - wounds)
    return Start(mutation, conditions, full, max(0, full - stun - wounds), stun, wounds)


def lasting_conditions(owned: Iterable[Ability], scenario: Scenario, glossary: Glossary) -> dict[str, Condition]:
    """What passive abilities give for good, by source."""
    lasting: dict[str, Condition] = {}
    for ability in owned:
        if _gives_for_good(ability, scenario):
            lasting.setdefault(source_of(ability.condition), glossary.spell_out(ability.condition))
    return lasting


def _gives_for_good(ability: Ability, scenario: Scenario) -> bool:
    works = abilities.when(ability) == Ability.WHEN_ALWAYS and not crafting.stopped_by_sunlight(ability, scenario)
    return works and ability.HasField("condition")
