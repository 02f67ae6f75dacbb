"""Seeded parties with weapons and armour only, for comparing players. A seed must give the same party for ever."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from fracas.v1.record_pb2 import GeneratedParty
from fracas.v1.rules_pb2 import HouseRules, Ruleset
from fracas.v1.scenario_pb2 import Distance, Member, Scenario, Weapon
from fracas_sim import rulesets
from fracas_sim.formats import scalars

T = TypeVar("T")


class _WeaponSet(NamedTuple):
    """The weapons for one value of the `rolls` switch."""

    melee: Sequence[Weapon]
    ranged: Sequence[Weapon]
    spare: Weapon


_WEAPON_SETS = {
    HouseRules.ROLLS_D12: _WeaponSet(
        melee=[
            Weapon(name="hatchet", damage="1d6+2", ap=3),
            Weapon(name="machete", damage="2d6", ap=4),
            Weapon(name="spear", damage="1d10+1", ap=4, reach=2),
            Weapon(name="axe", damage="2d8", ap=5),
            Weapon(name="sledgehammer", damage="2d10", ap=6),
        ],
        ranged=[
            Weapon(name="pistol", damage="1d8", ap=3, range=8),
            Weapon(name="rifle", damage="1d10", ap=4, range=18),
            Weapon(name="shotgun", damage="3d4", ap=5, range=6),
            Weapon(name="crossbow", damage="2d6+1", ap=6, range=12),
        ],
        spare=Weapon(name="knife", damage="1d4+1", ap=3),
    ),
    HouseRules.ROLLS_THREE_D6: _WeaponSet(
        melee=[
            Weapon(name="machete", damage="medium"),
            Weapon(name="spear", damage="medium", reach=2),
            Weapon(name="axe", damage="heavy"),
        ],
        ranged=[
            Weapon(name="revolver", damage="light", range=12),
            Weapon(name="rifle", damage="medium", range=24),
            Weapon(name="shotgun", damage="heavy", range=6),
        ],
        spare=Weapon(name="knife", damage="light"),
    ),
    HouseRules.ROLLS_D20: _WeaponSet(
        melee=[
            Weapon(name="cleaver", damage="1d6+2"),
            Weapon(name="chain", damage="1d6+1", reach=2),
            Weapon(name="sledgehammer", damage="2d6+1"),
        ],
        ranged=[
            Weapon(name="pistol", damage="1d6+1", range=12),
            Weapon(name="rifle", damage="2d6", range=24),
            Weapon(name="shotgun", damage="2d6", range=5, advantage=1),
        ],
        spare=Weapon(name="knife", damage="1d3+1"),
    ),
    HouseRules.ROLLS_STEP_DICE: _WeaponSet(
        melee=[
            Weapon(name="sabre", damage="d8"),
            Weapon(name="pry bar", damage="d8", harm=Weapon.HARM_BASIC),
            Weapon(name="cattle prod", damage="d10", harm=Weapon.HARM_STUN),
        ],
        ranged=[
            Weapon(name="pistol", damage="d6", range=12),
            Weapon(name="rifle", damage="d8", range=24),
            Weapon(name="shotgun", damage="d10", range=6),
        ],
        spare=Weapon(name="knife", damage="d4"),
    ),
}


class _Rng:
    """A stable random stream, since Python's `random` may change between versions."""

    def __init__(self, ruleset: int, seed: int) -> None:
        self._key, self._count = f"party {ruleset} {seed}", 0

    def randint(self, low: int, high: int) -> int:
        self._count += 1
        digest = hashlib.sha256(f"{self._key} {self._count}".encode()).digest()
        return low + int.from_bytes(digest[:8], "big") % (high - low + 1)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.randint(0, len(items) - 1)]


def generate_party(ruleset: int, seed: int, size: int = 4) -> list[Member]:
    """About one party in six is all melee, and one in six all ranged. The rest draw each member's role."""
    known = rulesets.ruleset_of(Scenario(rules=Ruleset.ValueType(ruleset)))
    rng = _Rng(known, seed)
    shooters_in_four = rng.choice([0, 1, 2, 2, 3, 4])
    return [
        _generate_member(number, rng.randint(1, 4) <= shooters_in_four, rulesets.PRESETS[known], rng)
        for number in range(1, size + 1)
    ]


def mirror_match(ruleset: int, seed: int, size: int = 4) -> Scenario:
    """A generated party against its copy, from 6 to 24 m apart."""
    party = generate_party(ruleset, seed, size)
    scenario = Scenario(name=f"party {seed}", rules=Ruleset.ValueType(ruleset), distance=Distance(min=6, max=24))
    for name in "West", "East":
        for member in scenario.sides.add(name=name, members=party).members:
            member.name = f"{name} {member.name}"
    return scenario


def generated_match(party: GeneratedParty) -> Scenario:
    """A mirror match as a tournament plays it."""
    scenario = mirror_match(party.rules, party.seed, party.size)
    scenario.name = f"{scalars.enum_word(Ruleset.DESCRIPTOR, party.rules)} party {party.seed}"
    if party.attacker:
        scenario.attacker = scenario.sides[0].name
    return scenario


def _generate_member(number: int, shoots: bool, rules: HouseRules, rng: _Rng) -> Member:
    member, weapons = Member(name=f"{'Shooter' if shoots else 'Fighter'} {number}"), _WEAPON_SETS[rules.rolls]
    member.weapons.items.extend([rng.choice(weapons.ranged if shoots else weapons.melee), weapons.spare])
    if shoots:
        member.bullets = rng.randint(12, 24)
    if reduction := rng.choice([0, 1, 1] if shoots else [0, 1, 1, 2]):
        member.armour.reduction = reduction
    if rules.armour_sacrifice:
        for weapon in member.weapons.items:
            weapon.durability = rng.randint(2, 4)
        if reduction:
            member.armour.durability = rng.randint(3, 8)
        if not shoots and rng.randint(1, 3) == 1:
            member.shield.durability = rng.randint(1, 3)
    if skill := _roll_stats(member, shoots, rules, rng):
        for weapon in member.weapons.items:
            weapon.skill = skill
    return member


def _roll_stats(member: Member, shoots: bool, rules: HouseRules, rng: _Rng) -> str:
    """Give the member health and attributes that suit its weapon. Returns its skill, where attacks roll to hit."""
    attributes = member.attributes
    match rules.rolls:
        case HouseRules.ROLLS_D12:
            member.health, member.threshold = rng.randint(3, 5), rng.randint(6, 8) + (not shoots)
            attributes.speed = rng.randint(0, 3)
            return ""
        case HouseRules.ROLLS_THREE_D6:
            member.health, member.defence = rng.randint(12, 18) + 2 * (not shoots), rng.randint(12, 14)
            best, other = rng.randint(1, 3), rng.randint(0, 1)
            attributes.might, attributes.deft = (other, best) if shoots else (best, other)
            return rng.choice(["", "2"])
        case HouseRules.ROLLS_D20:
            member.health, member.grit = rng.randint(12, 18) + 2 * (not shoots), rng.randint(0, 2)
            best, other = rng.randint(11, 14), rng.randint(9, 11)
            attributes.muscles, attributes.hands = (other, best) if shoots else (best, other)
            attributes.feet, attributes.eyes = rng.randint(10, 13), rng.randint(9, 13)
            return rng.choice(["", "1"])
        case _:
            good, fair = rng.choice(["d8", "d10"]), rng.choice(["d6", "d8"])
            attributes.strength, attributes.agility = (fair, good) if shoots else (good, fair)
            others = [rng.choice(["d6", "d8", "d10"]) for _ in range(3)]
            attributes.vitality, attributes.willpower, attributes.alertness = others
            return rng.choice(["d4", "d6", "d8"])
