"""The party of a day: who travels, and what each one carries."""

from collections.abc import Iterable
from typing import Any

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.crafting_pb2 import Recipe
from fracas.v1.scenario_pb2 import Member, MemberState, Scenario, Weapon
from fracas_sim.kernel.sheets import ARMOUR, SHIELD
from fracas_sim.kernel.travel import Good, Resource, Traveller
from fracas_sim.scenario import abilities, crafting, defaults
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.roster import Seat

LUCK = ("missions", "luck_tokens")
SHARED = ("tactics", *LUCK)  # What the party has as a side.

_LASTING_STATE = ("health_lost", "down", "dead", "stun", "wounds", "shock")


def travellers_in(encounter: Encounter) -> list[tuple[int, Seat]]:
    """The first side, each with its place in the whole list. Objects belong to a place, and do not travel."""
    seats = enumerate(encounter.seats)
    return [(who, seat) for who, seat in seats if seat.side == 0 and not defaults.is_object(seat.member)]


def on_the_road(encounter: Encounter) -> list[Member]:
    """The party's members, without what ties them to this fight."""
    starts = {seat.path: (seat.member, encounter.starts[who]) for who, seat in travellers_in(encounter)}
    members = []
    for given, start in starts.values():
        members.append(member := Member())
        member.CopyFrom(given)
        member.ClearField("at")
        member.ClearField("state")
        lasting = {field.name: value for field, value in given.state.ListFields() if field.name in _LASTING_STATE}
        if lasting:
            member.state.CopyFrom(MemberState(**lasting))
        if start.conditions and "health_lost" in lasting:  # It may have lost health that only a condition gave it.
            lent = sum(condition.health for condition in start.conditions)
            member.state.health_lost = max(0, min(member.state.health_lost, start.full_health - lent))
        for weapon in member.weapons.items:
            weapon.ClearField("used")
            weapon.ClearField("seized")
    return members


def camp_of(encounter: Encounter) -> Scenario:
    """The party at dawn, out of the sun. A scenario needs an enemy, so one stands by, and never acts."""
    given = encounter.scenario
    camp = Scenario(rules=given.rules if given.HasField("rules") else None, house_rules=given.house_rules)
    party = camp.sides.add(name="party", members=on_the_road(encounter))
    for field, value in given.sides[0].ListFields():
        if field.name in LUCK:
            setattr(party, field.name, value)
    for member in party.members:
        member.ClearField("tactics")
    camp.sides.add(members=[Member(health=1, defence=0, speed=0)])
    return camp


def gear_of(member: Member) -> list[tuple[int, str, crafting.Item]]:
    """Its weapons, armour and shield, each with the kernel's number for it and its name."""
    slots = [*range(len(member.weapons.items)), *[ARMOUR] * member.HasField("armour"), SHIELD]
    items = [(name, item) for name, item in crafting.items_of(member) if not isinstance(item, Ability)]
    return [(slot, name, item) for slot, (name, item) in zip(slots, items, strict=False)]


def has_shots(item: crafting.Item) -> bool:
    return isinstance(item, Weapon) and item.HasField("range") and item.HasField("shots")


def wears(item: crafting.Item) -> bool:
    return not isinstance(item, Ability) and item.HasField("durability")


def needs(member: Member, good: Good) -> bool:
    """Whether it takes a share of the party's bullets, or of its energy."""
    if good == Good.ENERGY:
        return bool(_used_as(member, Ability.USE_PRISM))
    has_gun = any(weapon.HasField("range") and not has_shots(weapon) for weapon in member.weapons.items)
    return good == Good.BULLETS and has_gun and member.HasField("bullets")


def resources_of(member: Member, has_grit: bool) -> list[Resource]:
    """Those that it can run out of."""
    counted = {
        Resource.HEALTH: True,
        Resource.BULLETS: member.HasField("bullets"),
        Resource.ARMOUR: wears(member.armour),
        Resource.GRIT: has_grit and member.grit,
        Resource.SHOTS: any(map(has_shots, member.weapons.items)),
        Resource.DOSES: _used_as(member, Ability.USE_STIM),
        Resource.DAILY_USES: _used_as(member, Ability.USE_DAILY),
        Resource.ENERGY: member.supplies.energy or needs(member, Good.ENERGY),
    }
    return [resource for resource, is_counted in counted.items() if is_counted]


def carried_by(member: Member) -> dict[str, Any]:
    """All that must be alike in every fight of a day, by what a message calls it."""
    state = [(field.name, value) for field, value in member.state.ListFields() if field.name in _LASTING_STATE]
    gear = [(slot, wears(item), has_shots(item), item.recipe) for slot, _name, item in gear_of(member)]
    return {
        "bullets": member.bullets if member.HasField("bullets") else None,
        "grit": member.grit,
        "supplies": [getattr(member.supplies, name) for name in crafting.INGREDIENTS],
        "gear": gear,
        "durability": [getattr(item, "durability", 0) for _slot, _name, item in gear_of(member)],
        "shots": [weapon.shots for weapon in member.weapons.items],
        "stims or daily abilities": [
            (slot, ability.use, abilities.uses(ability), ability.recipe)
            for slot, ability in enumerate(member.abilities.items)
            if ability.use in (Ability.USE_STIM, Ability.USE_DAILY)
        ],
        "injuries": state,
    }


def pack_traveller(packed: Traveller, member: Member, scenario: Scenario, has_grit: bool) -> None:
    """For a step in that scenario. What sunlight stops there stays in the kit."""

    def works(item: crafting.Item) -> bool:
        return not crafting.stopped_by_sunlight(item, scenario)

    levels = range(1, crafting.HIGHEST_CRAFTED + 1)
    packed.tech = max(level for level in levels if crafting.can_craft(member, Recipe(tech=level)))
    packed.counted = bits_for(resources_of(member, has_grit))
    packed.needs = bits_for(good for good in Good if needs(member, good))
    packed.wearing = bits_for(slot for slot, _name, item in gear_of(member) if wears(item) and works(item))
    packed.loaded = bits_for(slot for slot, _name, item in gear_of(member) if has_shots(item))
    packed.doses = bits_for(_used_as(member, Ability.USE_STIM))
    packed.dailies = bits_for(_used_as(member, Ability.USE_DAILY))
    working = bits_for(slot for slot, ability in enumerate(member.abilities.items) if works(ability))
    packed.powers = (packed.doses | packed.dailies) & working


def bits_for(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def _used_as(member: Member, use: int) -> list[int]:
    return [slot for slot, ability in enumerate(member.abilities.items) if ability.use == use]
