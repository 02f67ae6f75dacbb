"""What one attack does (A1, A2, C9, C10, F3, D3, D5 to D7, P3, S4, G2)."""

from collections import defaultdict
from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.scenario import defaults, rolls
from fracas_sim.studies.odds.checks import TOP_STUNT, Table, with_advantage
from fracas_sim.studies.odds.dice import total_of
from fracas_sim.studies.odds.parties import Party
from fracas_sim.studies.odds.spread import Spread

AIM = DODGE = 2
_COVER = {HouseRules.ROLLS_D12: 2, HouseRules.ROLLS_THREE_D6: 2, HouseRules.ROLLS_D20: 0, HouseRules.ROLLS_STEP_DICE: 4}
_STEPS_A_PAIR = 3_000


class Strike(NamedTuple):
    """The ways that an attack can go, which add up to 1."""

    hits: dict[int, Spread]  # The damage after armour, by how much of it is wounds if that was asked.
    deadly: float
    miss: float
    breaks: float  # A miss that breaks the weapon.


class Striker:
    """An attacker and its weapon."""

    def __init__(self, table: Table, actor: Party, weapon: Weapon, *, aim: bool, cover: bool) -> None:
        self._table, self._rules, self._actor, self._weapon, self._aim = table, table.rules, actor, weapon, aim
        self._cover = cover and weapon.HasField("range")
        self._attempt = rolls.attack_attempt(weapon, table.rules)
        self._damage = total_of(defaults.damage(weapon.damage, table.rules), table.meter)
        if table.rules.rolls == HouseRules.ROLLS_D12:
            advantage = weapon.advantage + (0 if weapon.HasField("blast") else actor.borne.advantage)
            self._damage = with_advantage(self._damage, advantage)
            self._damage = self._damage.shifted(defaults.damage_bonus(weapon, actor.member, table.rules))

    def strike(self, target: Party, *, first: bool, wounds_up_to: int) -> Strike:
        """Aim, dodge and guard count for the first. Wounds are told apart only up to the given number."""
        margins, damage, deadly, miss, fumble = self._table.meter.certain(0), self._damage, 0.0, 0.0, 0.0
        aim, hindrance = AIM * (self._aim and first), self._hindrance(target, first)
        if self._weapon.HasField("blast"):
            damage = self._after_a_dive(target)
        elif self._rules.rolls == HouseRules.ROLLS_D12:
            damage = damage.shifted(aim + self._actor.borne.rolls - hindrance - target.borne.defence)
        else:
            margins, deadly, miss, fumble = self._roll_to_hit(target, aim, hindrance)
        protection = self._protection(target)
        if wounds_up_to:
            hits = self._by_wounds(margins, damage, protection, wounds_up_to)
        else:
            hits = {0: margins.plus(damage).shifted(-protection).floored()}
        breaks = self._rules.rolls == HouseRules.ROLLS_THREE_D6 and self._weapon.HasField("durability")
        return Strike(hits, deadly, miss + fumble * (not breaks), fumble * breaks)

    def _hindrance(self, target: Party, first: bool) -> int:
        state, rules = target.member.state, self._rules
        dodge = DODGE * (state.dodging and rules.turn == HouseRules.TURN_TWO_ACTIONS)
        guard = state.guard * (rules.rolls == HouseRules.ROLLS_THREE_D6)
        return _COVER[rules.rolls] * self._cover + (dodge + guard) * first

    def _roll_to_hit(self, target: Party, aim: int, hindrance: int) -> tuple[Spread, float, float, float]:
        """What the hits add to the damage, and the chances of a deadly critical, a plain miss and the worst dice."""
        table, rules, attempt = self._table, self._rules, self._attempt
        if rules.rolls == HouseRules.ROLLS_D20:
            attempt = attempt._replace(advantage=attempt.advantage - self._cover)
        roll = table.roll(attempt, self._actor, aim)
        number = table.number(attempt, target).shifted(hindrance)
        if attempt.against != rolls.DEFENCE:
            number = number.shifted(target.borne.defence)
        least = rules.rolls == HouseRules.ROLLS_THREE_D6 and not rules.ties_hit
        added, miss = table.meter.spread({}), 0.0
        for stunt, margins in roll.margins(number).items():
            misses, hits = margins.split(least)
            added, miss = added | hits.shifted(stunt), miss + misses.chance
        if rules.rolls == HouseRules.ROLLS_D20:
            added = table.meter.certain(0).given(added.chance)
        if not rules.deadly_criticals:
            added |= roll.best.plus(number.negated()).floored().shifted(TOP_STUNT)
        return added, roll.best.chance * rules.deadly_criticals, miss, roll.worst.chance

    def _after_a_dive(self, target: Party) -> Spread:
        system = rolls.SYSTEMS[self._rules.rolls]
        if not system.dive or defaults.is_object(target.member):
            return self._damage
        saved = self._table.success(rolls.Attempt(system.dive, difficulty=system.difficulty), target)
        return self._damage.divided(2).given(saved) | self._damage.given(1 - saved)

    def _protection(self, target: Party) -> int:
        member, melee = target.member, not self._weapon.HasField("range")
        armour = member.armour.reduction if member.armour.durability or not member.armour.HasField("durability") else 0
        shield = member.HasField("shield") and (
            member.shield.durability > 0 or not member.shield.HasField("durability")
        )
        return armour + (shield and melee and self._rules.armour_sacrifice)

    def _by_wounds(self, margins: Spread, damage: Spread, protection: int, up_to: int) -> dict[int, Spread]:
        """The stun of a hit is fixed before armour, which takes from the wounds first."""
        meter, harm = self._table.meter, self._weapon.harm
        meter.charge(0, _STEPS_A_PAIR * len(margins) * len(damage))
        hits = defaultdict[int, dict[int, float]](lambda: defaultdict(float))
        for rolled, chance in damage.items():
            meter.cancel.check()
            stun = rolled if harm == Weapon.HARM_STUN else (rolled + 1) // 2 if harm == Weapon.HARM_BASIC else 0
            for margin, likelihood in margins.items():
                total = max(0, margin + rolled - protection)
                wounds = max(0, total - max(0, stun) - (margin + 1) // 2)
                hits[min(wounds, up_to)][total] += chance * likelihood
        return {wounds: meter.spread(totals) for wounds, totals in hits.items()}
