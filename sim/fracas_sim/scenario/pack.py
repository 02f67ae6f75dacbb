"""From a checked scenario to the kernel's record."""

import math

from fracas.v1 import scenario_pb2
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.records import allocate
from fracas_sim.kernel.state import (
    ARMOUR,
    BULLETS,
    ENDLESS,
    FISTS,
    NO_AMMUNITION,
    SHIELD,
    Body,
    Fight,
    Orders,
    Setup,
    Sheet,
    Term,
    Weapon,
)
from fracas_sim.scenario import attributes, defaults, notation, roster
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.order import possible_orders

_Gear = scenario_pb2.Armour | scenario_pb2.Shield | scenario_pb2.Weapon
_GAIN_FROM_ADVANTAGE = (0.0, 0.5, 0.8)  # The best of one, two or three rolls, in standard deviations, roughly.


def pack(encounter: Encounter, cancel: Cancel | None = None) -> Fight:
    fight, seats, cancel = allocate(Fight), encounter.seats, cancel or Cancel()
    _pack_setup(fight.setup, encounter)
    packer = _Packer(fight, encounter.rules)
    for who, seat in enumerate(seats):
        cancel.check()
        if who and seat.member is seats[who - 1].member:
            fight.fresh[who], fight.sheets[who] = fight.fresh[who - 1], fight.sheets[who - 1]
        else:
            packer.member(fight.fresh[who], fight.sheets[who], seat.member)
            _pack_orders(fight.fresh[who].orders, defaults.tactics_of(encounter.scenario.sides[seat.side], seat.member))
        body, sheet = fight.fresh[who], fight.sheets[who]
        body.index, body.side = who, seat.side
        sheet.placed = seat.member.HasField("at")
        sheet.x, sheet.y = (seat.member.at.x, seat.member.at.y) if sheet.placed else (0, seat.row)
    return fight


def _pack_setup(setup: Setup, encounter: Encounter) -> None:
    scenario, rules, seats, *_ = encounter
    progress = scenario.progress
    setup.count, setup.sides, setup.party = len(seats), len(scenario.sides), sum(seat.side == 0 for seat in seats)
    setup.bonus_ap_cap, setup.armour_sacrifice, setup.wear = rules.bonus_ap_cap, rules.armour_sacrifice, rules.wear
    setup.first_round, setup.round_limit = progress.round or 1, defaults.round_limit(scenario)
    setup.least_distance, setup.most_distance = defaults.distance(scenario)
    if progress.HasField("field"):
        setup.has_edges, edges, low, high = True, setup.edges, progress.field.min, progress.field.max
        edges.west, edges.south, edges.east, edges.north = low.x, low.y, high.x, high.y
    orders = possible_orders(encounter)
    setup.order_count = len(orders)
    next_up = roster.seat_directory(seats).find(progress.next) if progress.HasField("next") else None
    for packed, order in zip(setup.orders, orders, strict=False):
        packed.places[: len(order)] = order
        packed.first_place = 0 if next_up is None else order.index(next_up)


def _pack_orders(orders: Orders, tactics: Tactics) -> None:
    orders.style, orders.target, orders.armour_per_health = tactics.style, tactics.target, tactics.armour_per_health
    orders.armour, orders.shield = tactics.sacrifice_armour, tactics.sacrifice_shield
    orders.weapon = tactics.sacrifice_weapon


def _term(dice: notation.Dice) -> Term:
    term = Term()
    term.count, term.faces, term.subtracted = dice.number, dice.faces, dice.subtracted
    term.calm_faces = dice.faces - dice.explodes
    return term


def _durability(item: _Gear) -> int:
    return item.durability if item.HasField("durability") else ENDLESS


class _Packer:
    """Packs members, keeping each distinct roll's dice once."""

    def __init__(self, fight: Fight, rules: HouseRules) -> None:
        self._fight, self._rules = fight, rules
        self._rolls: dict[str, tuple[Term, int, int, int, float, float]] = {}

    def member(self, body: Body, sheet: Sheet, member: scenario_pb2.Member) -> None:
        body.health, body.threshold = (
            0 if member.state.down else defaults.health(member, self._rules) - member.state.health_lost,
            defaults.threshold(member, self._rules),
        )
        body.ap, body.bonus_ap = self._rules.base_ap + attributes.speed(member, self._rules), member.state.bonus_ap
        body.per_threshold = -(-(2**63) // body.threshold)
        body.reduction = member.armour.reduction
        durability, ammunition = body.durability, body.ammunition
        durability[FISTS], ammunition[NO_AMMUNITION] = ENDLESS, ENDLESS
        durability[ARMOUR] = _durability(member.armour)  # No armour is as good as armour that takes nothing off.
        durability[SHIELD] = _durability(member.shield) if member.HasField("shield") else 0
        ammunition[BULLETS] = member.bullets if member.HasField("bullets") else ENDLESS
        body.used = (1 << ARMOUR | 1 << SHIELD) * member.state.was_hit

        sheet.weapon_count = len(member.weapons.items)
        damage_per_ap = 0.0
        for slot, weapon in enumerate(member.weapons.items):
            packed = self._weapon(sheet.weapons[slot], weapon, slot, member)
            durability[slot], ammunition[slot] = _durability(weapon), weapon.shots
            body.used |= weapon.used << slot
            if durability[slot] and ammunition[packed.stock]:
                damage_per_ap = max(damage_per_ap, packed.average / packed.ap)
        fists = self._weapon(sheet.weapons[FISTS], defaults.fists(self._rules), FISTS, member)
        sheet.threat = (damage_per_ap or fists.average / fists.ap) * max(1, body.ap)

    def _weapon(self, packed: Weapon, weapon: scenario_pb2.Weapon, slot: int, owner: scenario_pb2.Member) -> Weapon:
        packed.dice, packed.first_term, packed.more_terms, flat, mean, packed.variance = self._roll(weapon)
        attribute = defaults.damage_bonus(weapon, owner, self._rules)
        packed.bonus, packed.advantage = flat + attribute, weapon.advantage
        packed.ap, packed.range = defaults.weapon_ap(weapon), defaults.weapon_range(weapon, owner)
        packed.melee = not weapon.HasField("range")
        packed.stock = NO_AMMUNITION if packed.melee else slot if weapon.HasField("shots") else BULLETS
        gain = _GAIN_FROM_ADVANTAGE[min(2, abs(weapon.advantage))] * math.sqrt(packed.variance)
        packed.average = mean + attribute + math.copysign(gain, weapon.advantage)
        return packed

    def _roll(self, weapon: scenario_pb2.Weapon) -> tuple[Term, int, int, int, float, float]:
        """A roll's first term, where the others are and how many, then its flat bonus, mean and variance."""
        if weapon.damage not in self._rolls:
            expression, setup = defaults.damage(weapon.damage, self._rules), self._fight.setup
            terms, start = [_term(dice) for dice in expression.dice], setup.term_count
            head = terms.pop(0) if terms and not terms[0].subtracted else Term()
            setup.term_count += len(terms)
            self._fight.terms[start : setup.term_count] = terms
            self._rolls[weapon.damage] = (head, start, len(terms), expression.bonus, *notation.moments(expression))
        return self._rolls[weapon.damage]
