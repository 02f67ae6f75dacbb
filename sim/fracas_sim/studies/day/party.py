"""The party of a day: its members, and the state that each carries over between fights."""

from collections.abc import Iterable
from typing import Any

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.crafting_pb2 import Recipe
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, MemberState, Scenario, Side, Weapon
from fracas_sim import limits
from fracas_sim.errors import ParseError
from fracas_sim.kernel.model.day import Currency, PartyMember, Resource
from fracas_sim.kernel.model.setup import ARMOUR, SHIELD
from fracas_sim.scenario.bestiary import summons
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, crafting, defaults
from fracas_sim.scenario.resolve.roster import RosterEntry

LUCK_FIELDS = ("missions", "luck_tokens")
SIDE_FIELDS = ("tactics", "plan", *LUCK_FIELDS)  # The fields of its `Side` that the party brings to every fight.

_INJURY_FIELDS = ("health_lost", "down", "dead", "stun", "wounds", "shock")


def carries_over(member: Member) -> bool:
    """Objects stay behind, and the summoned are fresh in every fight."""
    return not defaults.is_object(member) and not member.HasField("summoned_by")


def roster_entries(encounter: Encounter) -> list[tuple[int, RosterEntry]]:
    """The party's combatants, each with its index in the fight."""
    entries = enumerate(encounter.combatants)
    return [(index, entry) for index, entry in entries if entry.side == 0 and carries_over(entry.member)]


def detached_members(encounter: Encounter) -> list[Member]:
    """Copies of the party's members, without their places or any state that lasts only for this fight."""
    starts = {entry.path: (entry.member, encounter.initial_states[index]) for index, entry in roster_entries(encounter)}
    members = []
    for given, start in starts.values():
        members.append(member := Member())
        member.CopyFrom(given)
        member.ClearField("at")
        member.ClearField("start")
        member.ClearField("state")
        if injuries := given_fields(given.state, _INJURY_FIELDS):
            member.state.CopyFrom(MemberState(**injuries))
        if start.conditions and "health_lost" in injuries:  # It may have lost health that only a condition gave it.
            bonus = sum(condition.health for condition in start.conditions)
            member.state.health_lost = max(0, min(member.state.health_lost, start.full_health - bonus))
        for weapon in member.weapons.items:
            weapon.ClearField("used")
            weapon.ClearField("seized")
            weapon.ClearField("loaded")
    return members


def detached_summons(encounter: Encounter) -> list[Member]:
    """Copies of those whom the party can summon, without their places or their state."""
    members = encounter.scenario.sides[0].members
    called = list(Side(members=summons.callable_by(filter(carries_over, members), members)).members)
    for member in called:
        for field in "at", "start", "state":
            member.ClearField(field)
    return called


def build_stop_scenario(encounter: Encounter) -> Scenario:
    """The party at dawn, out of sunlight, for stops. A scenario needs an enemy, so it has a dummy that never acts."""
    given = encounter.scenario
    dawn = Scenario(rules=given.rules if given.HasField("rules") else None, house_rules=given.house_rules)
    dawn.house_rules.ClearField("blocking")
    luck = given_fields(given.sides[0], LUCK_FIELDS)
    for member in dawn.sides.add(name="party", members=detached_members(encounter), **luck).members:
        member.ClearField("tactics")
        member.ClearField("arrives")
        for summoner in summons.summoners_of(member):
            summoner.ability.ClearField("summon")
    dawn.sides.add(members=[Member(health=1, defence=0, speed=0)])
    return dawn


def validate_size(dawn: Encounter, steps: int) -> int:
    """Returns the number of members. Raises `ParseError`."""
    if (members := len(roster_entries(dawn))) * steps > limits.MEMBER_STEPS:
        raise ParseError(f"{members} members times {steps} steps is over the limit of {limits.MEMBER_STEPS:,}")
    return members


def gear_of(member: Member) -> list[tuple[int, str, crafting.Item]]:
    """Its weapons, armour and shield, each with its slot in the kernel and its name."""
    slots = [*range(len(member.weapons.items)), *[ARMOUR] * member.HasField("armour"), SHIELD]
    items = [(name, item) for name, item in crafting.items_of(member) if not isinstance(item, Ability)]
    return [(slot, name, item) for slot, (name, item) in zip(slots, items, strict=False)]


def has_shots(item: crafting.Item) -> bool:
    return isinstance(item, Weapon) and item.HasField("range") and item.HasField("shots")


def has_durability(item: crafting.Item) -> bool:
    return not isinstance(item, Ability) and item.HasField("durability")


def needs(member: Member, good: Currency) -> bool:
    """Whether it takes a share of the party's bullets, or of its energy."""
    if good == Currency.ENERGY:
        return bool(_ability_slots(member, Ability.USE_PRISM))
    has_gun = any(weapon.HasField("range") and not has_shots(weapon) for weapon in member.weapons.items)
    return good == Currency.BULLETS and has_gun and member.HasField("bullets")


def resources_of(member: Member, rules: HouseRules) -> list[Resource]:
    """The resources that it can run out of."""
    tracked = {
        Resource.HEALTH: True,
        Resource.BULLETS: member.HasField("bullets"),
        Resource.ARMOUR: has_durability(member.armour),
        Resource.GRIT: rules.harm == HouseRules.HARM_HEALTH_AND_GRIT and defaults.grit(member, True, rules),
        Resource.SHOTS: any(map(has_shots, member.weapons.items)),
        Resource.DOSES: _ability_slots(member, Ability.USE_STIM),
        Resource.DAILY_USES: _ability_slots(member, Ability.USE_DAILY),
        Resource.ENERGY: member.supplies.energy or needs(member, Currency.ENERGY),
    }
    return [resource for resource, is_tracked in tracked.items() if is_tracked]


def carried_state(member: Member) -> dict[str, Any]:
    """Everything that must be the same in every fight of a day, keyed by its name in error messages."""
    return {
        "bullets": member.bullets if member.HasField("bullets") else None,
        "grit": member.grit if member.HasField("grit") else None,
        "plot points": member.plot_points,
        "supplies": [getattr(member.supplies, name) for name in crafting.INGREDIENTS],
        "gear": [(slot, has_durability(item), has_shots(item), item.recipe) for slot, _name, item in gear_of(member)],
        "durability": [getattr(item, "durability", 0) for _slot, _name, item in gear_of(member)],
        "shots": [weapon.shots for weapon in member.weapons.items],
        "stims or daily abilities": [
            (slot, ability.use, abilities.uses(ability), ability.recipe)
            for slot, ability in enumerate(member.abilities.items)
            if ability.use in (Ability.USE_STIM, Ability.USE_DAILY)
        ],
        "injuries": given_fields(member.state, _INJURY_FIELDS),
    }


def pack_party_member(packed: PartyMember, member: Member, scenario: Scenario, rules: HouseRules) -> None:
    """Pack a member for one step. Items that sunlight stops in `scenario` keep their carried state unchanged."""

    def works(item: crafting.Item) -> bool:
        return not crafting.stopped_by_sunlight(item, scenario)

    levels = range(1, crafting.MAX_CRAFTED_LEVEL + 1)
    packed.tech = max(level for level in levels if crafting.can_craft(member, Recipe(tech=level)))
    packed.resource_mask = bitmask(resources_of(member, rules))
    packed.needs_mask = bitmask(good for good in Currency if needs(member, good))
    packed.durability_mask = bitmask(slot for slot, _, item in gear_of(member) if has_durability(item) and works(item))
    packed.shots_mask = bitmask(slot for slot, _name, item in gear_of(member) if has_shots(item))
    packed.stim_mask = bitmask(_ability_slots(member, Ability.USE_STIM))
    packed.daily_mask = bitmask(_ability_slots(member, Ability.USE_DAILY))
    working = bitmask(slot for slot, ability in enumerate(member.abilities.items) if works(ability))
    packed.ability_mask = (packed.stim_mask | packed.daily_mask) & working


def given_fields(message: Any, names: Iterable[str]) -> dict[str, Any]:
    return {field.name: value for field, value in message.ListFields() if field.name in names}


def bitmask(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def _ability_slots(member: Member, use: int) -> list[int]:
    return [slot for slot, ability in enumerate(member.abilities.items) if ability.use == use]
