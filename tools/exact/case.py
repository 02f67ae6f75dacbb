"""A parsed case, with every default filled in. None of it changes during a fight."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tools.exact.dice import Dice


@dataclass(frozen=True)
class Rules:
    """H: the switches. A ruleset is one setting of them."""

    turn: Literal["action_points", "two_actions", "move_and_action"]
    order: Literal["speed_then_random", "speed", "random_side", "listed", "initiative"]
    rolls: Literal["d12", "three_d6", "d20", "step_dice"]
    harm: Literal["threshold", "health", "health_and_grit", "stun_and_wounds"]
    exploding_dice: bool = False
    armour_sacrifice: bool = False
    wear: bool = False
    luck_pool: bool = False
    free_attacks: bool = False
    base_ap: int = 10
    bonus_ap_cap: int = 5
    ties_hit: bool = True
    deadly_criticals: bool = True
    fixed_damage: bool = False


RULESETS = {
    "wasteland": Rules(
        "action_points", "speed_then_random", "d12", "threshold", exploding_dice=True, armour_sacrifice=True, wear=True
    ),
    "flare_fall": Rules("action_points", "speed", "d12", "threshold", exploding_dice=True),
    "dallaire": Rules("two_actions", "random_side", "three_d6", "health", armour_sacrifice=True, wear=True),
    "punkapocalyptic": Rules("move_and_action", "listed", "d20", "health_and_grit", luck_pool=True, free_attacks=True),
    "serenity": Rules("move_and_action", "initiative", "step_dice", "stun_and_wounds"),
}


@dataclass(frozen=True)
class StandingOrders:
    """The standing orders of docs/tactics.md."""

    target: str
    sacrifice_armour: str
    sacrifice_shield: str
    sacrifice_weapon: str
    luck: str
    recover: str
    react: str


@dataclass(frozen=True, eq=False)
class Weapon:
    slot: int  # Its index in its owner's list.
    damage: Dice
    cost: int  # Of an attack, in AP or actions.
    melee: bool
    reach: int  # C3: in metres. For a ranged weapon, its range.
    shots: int | None  # C4: None if it has no ammunition of its own.
    durability: int | None  # A7: None if it never breaks.
    attribute: str | None  # None only under d12, where nothing need be added to the damage (F3).
    skill: int  # Under step dice, the sum of its top faces.
    advantage: int
    against: str | None  # P1
    harm: str  # S4
    clip: int | None  # N1: None if it needs no reloading.
    reload_cost: int  # In AP or actions.
    attacks: int  # N3: for one payment.
    damage_type: str | None  # N4: in lower case.


@dataclass(frozen=True)
class Gear:
    """Armour or a shield."""

    reduction: int
    durability: int | None  # A7: None if it never breaks.
    threshold: int = 0  # N5
    defence: int = 0  # N5


@dataclass(frozen=True, eq=False)
class Combatant:
    index: int  # Its index among all the combatants, in listed order.
    side: int
    start: tuple[int, int]
    orders: StandingOrders
    attributes: Mapping[str, int]  # Under step dice, the sum of each one's top faces.
    health: int  # When unhurt. Under stun and wounds, Life Points.
    threshold: int  # F4. It is 1 under any other harm, where each point of damage costs 1 health.
    defence: int | None  # None if attacks always hit (F3), or if it rolls Agility instead (S4).
    speed: int
    actions: int | None  # D2, P4, N2: in each turn. None if it has AP.
    move: int  # The metres that 1 AP or one action buys.
    arrives: int  # N6: the round.
    grit: int
    bullets: int | None  # None if there is no limit.
    resists: frozenset[str]  # N4: types of damage, in lower case.
    vulnerable: frozenset[str]
    immune: frozenset[str]
    armour: Gear
    shield: Gear
    weapons: tuple[Weapon, ...]  # In order of preference. The last is its fists (C5).


@dataclass(frozen=True, eq=False)
class Case:
    rules: Rules
    side_count: int
    luck_tokens: tuple[Dice, ...]  # P7: for each side.
    combatants: tuple[Combatant, ...]
    first: int | None  # C6: the side that acts first, if the case names one.
    round_limit: int | None
