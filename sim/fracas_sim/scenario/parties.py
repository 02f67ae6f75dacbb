"""Seeded parties with weapons and armour only, for comparing players. A seed must give the same party for ever."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from fracas.v1.rules_pb2 import HouseRules, Ruleset
from fracas.v1.scenario_pb2 import Armour, Distance, Member, Scenario, Side, Weapon
from fracas_sim.scenario import rulesets

T = TypeVar("T")


class _Arms(NamedTuple):
    """What one way of rolling has to fight with."""

    melee: Sequence[Weapon]
    ranged: Sequence[Weapon]
    spare: Weapon


_ARMS = {
    HouseRules.ROLLS_D12: _Arms(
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
    HouseRules.ROLLS_THREE_D6: _Arms(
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
    HouseRules.ROLLS_D20: _Arms(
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
    HouseRules.ROLLS_STEP_DICE: _Arms(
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


class _Draws:
    """Our own stream, since Python's `random` may change between versions."""

    def __init__(self, ruleset: int, seed: int) -> None:
        self._key, self._drawn = f"party {ruleset} {seed}", 0

    def between(self, least: int, most: int) -> int:
        self._drawn += 1
        digest = hashlib.sha256(f"{self._key} {self._drawn}".encode()).digest()
        return least + int.from_bytes(digest[:8], "big") % (most - least + 1)

    def one_of(self, things: Sequence[T]) -> T:
        return things[self.between(0, len(things) - 1)]


def generate_party(ruleset: int, seed: int, size: int = 4) -> list[Member]:
    """About one party in six is all melee, and one in six all ranged. The rest draw each member's part."""
    known = rulesets.ruleset_of(Scenario(rules=Ruleset.ValueType(ruleset)))
    draws = _Draws(known, seed)
    shooters_in_four = draws.one_of([0, 1, 2, 2, 3, 4])
    return [
        _member(number, draws.between(1, 4) <= shooters_in_four, rulesets.PRESETS[known], draws)
        for number in range(1, size + 1)
    ]


def mirror_match(ruleset: int, seed: int, size: int = 4) -> Scenario:
    """A generated party against its copy, from 6 to 24 m apart."""
    party = generate_party(ruleset, seed, size)
    return Scenario(
        name=f"party {seed}",
        rules=Ruleset.ValueType(ruleset),
        distance=Distance(min=6, max=24),
        sides=[Side(name=name, members=_named_for(name, party)) for name in ("West", "East")],
    )


def _named_for(side: str, party: list[Member]) -> list[Member]:
    copies = [Member.FromString(member.SerializeToString()) for member in party]
    for member in copies:
        member.name = f"{side} {member.name}"
    return copies


def _member(number: int, shoots: bool, rules: HouseRules, draws: _Draws) -> Member:
    member, arms = Member(name=f"{'Shooter' if shoots else 'Fighter'} {number}"), _ARMS[rules.rolls]
    member.weapons.items.extend([draws.one_of(arms.ranged if shoots else arms.melee), arms.spare])
    if shoots:
        member.bullets = draws.between(12, 24)
    if reduction := draws.one_of([0, 1, 1] if shoots else [0, 1, 1, 2]):
        member.armour.CopyFrom(Armour(reduction=reduction))
    if rules.armour_sacrifice:
        for weapon in member.weapons.items:
            weapon.durability = draws.between(2, 4)
        if reduction:
            member.armour.durability = draws.between(3, 8)
        if not shoots and draws.between(1, 3) == 1:
            member.shield.durability = draws.between(1, 3)
    skill = _build(member, shoots, rules, draws)
    if skill:
        for weapon in member.weapons.items:
            weapon.skill = skill
    return member


def _build(member: Member, shoots: bool, rules: HouseRules, draws: _Draws) -> str:
    """Give it health and attributes that suit its weapon. Returns its skill, where attacks roll to hit."""
    has = member.attributes
    match rules.rolls:
        case HouseRules.ROLLS_D12:
            member.health, member.threshold = draws.between(3, 5), draws.between(6, 8) + (not shoots)
            has.speed = draws.between(0, 3)
            return ""
        case HouseRules.ROLLS_THREE_D6:
            member.health, member.defence = draws.between(12, 18) + 2 * (not shoots), draws.between(12, 14)
            best, other = draws.between(1, 3), draws.between(0, 1)
            has.might, has.deft = (other, best) if shoots else (best, other)
            return draws.one_of(["", "2"])
        case HouseRules.ROLLS_D20:
            member.health, member.grit = draws.between(12, 18) + 2 * (not shoots), draws.between(0, 2)
            best, other = draws.between(11, 14), draws.between(9, 11)
            has.muscles, has.hands = (other, best) if shoots else (best, other)
            has.feet, has.eyes = draws.between(10, 13), draws.between(9, 13)
            return draws.one_of(["", "1"])
        case _:
            good, fair = draws.one_of(["d8", "d10"]), draws.one_of(["d6", "d8"])
            has.strength, has.agility = (fair, good) if shoots else (good, fair)
            has.vitality, has.willpower, has.alertness = (draws.one_of(["d6", "d8", "d10"]) for _ in range(3))
            return draws.one_of(["d4", "d6", "d8"])
