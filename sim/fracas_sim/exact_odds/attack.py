"""The outcomes of one attack (A1, A2, C9, C10, F3, D3, D5 to D7, P3, S4, G2)."""

from collections import defaultdict
from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.exact_odds.checks import MAX_STUNT, DiceRoller, with_advantage
from fracas_sim.exact_odds.combatants import Combatant
from fracas_sim.exact_odds.dice import dice_total
from fracas_sim.exact_odds.distribution import Distribution
from fracas_sim.scenario.resolve import checks, defaults

AIM = DODGE = 2
_COVER = {HouseRules.ROLLS_D12: 2, HouseRules.ROLLS_THREE_D6: 2, HouseRules.ROLLS_D20: 0, HouseRules.ROLLS_STEP_DICE: 4}
_STEPS_PER_PAIR = 3_000


class AttackOutcomes(NamedTuple):
    """Mutually exclusive outcomes, whose chances add up to 1."""

    hits: dict[int, Distribution]  # The damage after armour, by how much of it is wounds (0 if untracked).
    deadly: float  # A critical that kills outright.
    miss: float
    breaks: float  # A miss that breaks the weapon.


class AttackModel:
    def __init__(self, roller: DiceRoller, actor: Combatant, weapon: Weapon, *, aim: bool, cover: bool) -> None:
        self._roller, self._rules, self._actor, self._weapon, self._aim = roller, roller.rules, actor, weapon, aim
        self._cover = cover and weapon.HasField("range")
        self._check = checks.resolve_attack(weapon, roller.rules)
        self._damage = dice_total(defaults.damage(weapon.damage, roller.rules), roller.budget)
        if roller.rules.rolls == HouseRules.ROLLS_D12:
            advantage = weapon.advantage + (0 if weapon.HasField("blast") else actor.modifiers.advantage)
            self._damage = with_advantage(self._damage, advantage)
            self._damage = self._damage.shifted(defaults.damage_bonus(weapon, actor.member, roller.rules))

    def outcomes(self, target: Combatant, *, first: bool, wounds_up_to: int) -> AttackOutcomes:
        """Aim, dodge and guard apply only to the `first` attack. Wound counts are capped at `wounds_up_to`."""
        margins, damage, deadly, miss, fumble = self._roller.budget.constant(0), self._damage, 0.0, 0.0, 0.0
        aim, penalty = AIM * (self._aim and first), self._penalty(target, first)
        if self._weapon.HasField("blast"):
            damage = self._blast_damage(target)
        elif self._rules.rolls == HouseRules.ROLLS_D12:
            damage = damage.shifted(aim + self._actor.modifiers.rolls - penalty - target.modifiers.defence)
        else:
            margins, deadly, miss, fumble = self._roll_to_hit(target, aim, penalty)
        protection = self._protection(target)
        if wounds_up_to:
            hits = self._by_wounds(margins, damage, protection, wounds_up_to)
        else:
            hits = {0: margins.plus(damage).shifted(-protection).floored()}
        breaks = self._rules.rolls == HouseRules.ROLLS_THREE_D6 and self._weapon.HasField("durability")
        return AttackOutcomes(hits, deadly, miss + fumble * (not breaks), fumble * breaks)

    def _penalty(self, target: Combatant, first: bool) -> int:
        state, rules = target.member.state, self._rules
        dodge = DODGE * (state.dodging and rules.turn == HouseRules.TURN_TWO_ACTIONS)
        guard = state.guard * (rules.rolls == HouseRules.ROLLS_THREE_D6)
        return _COVER[rules.rolls] * self._cover + (dodge + guard) * first

    def _roll_to_hit(self, target: Combatant, aim: int, penalty: int) -> tuple[Distribution, float, float, float]:
        """The bonus damage of the hits, and the chances of a deadly critical, a plain miss and a critical failure."""
        roller, rules, check = self._roller, self._rules, self._check
        if rules.rolls == HouseRules.ROLLS_D20:
            check = check._replace(advantage=check.advantage - self._cover)
        roll = roller.roll(check, self._actor, aim)
        number = roller.target_number(check, target).shifted(penalty)
        if check.against != checks.DEFENCE:
            number = number.shifted(target.modifiers.defence)
        min_margin = rules.rolls == HouseRules.ROLLS_THREE_D6 and not rules.ties_hit
        added, miss = roller.budget.distribution({}), 0.0
        for stunt, margins in roll.margins(number).items():
            misses, hits = margins.split(min_margin)
            added, miss = added | hits.shifted(stunt), miss + misses.chance
        if rules.rolls == HouseRules.ROLLS_D20:
            added = roller.budget.constant(0).scaled(added.chance)
        if not rules.deadly_criticals:
            added |= roll.best.plus(number.negated()).floored().shifted(MAX_STUNT)
        return added, roll.best.chance * rules.deadly_criticals, miss, roll.worst.chance

    def _blast_damage(self, target: Combatant) -> Distribution:
        system = checks.SYSTEMS[self._rules.rolls]
        if not system.dive or defaults.is_object(target.member):
            return self._damage
        saved = self._roller.success(checks.ResolvedCheck(system.dive, difficulty=system.difficulty), target)
        return self._damage.divided(2).scaled(saved) | self._damage.scaled(1 - saved)

    def _protection(self, target: Combatant) -> int:
        member, melee = target.member, not self._weapon.HasField("range")
        armour = member.armour.reduction if member.armour.durability or not member.armour.HasField("durability") else 0
        unbroken = member.shield.durability > 0 or not member.shield.HasField("durability")
        return armour + (member.HasField("shield") and unbroken and melee and self._rules.armour_sacrifice)

    def _by_wounds(self, margins: Distribution, damage: Distribution, armour: int, cap: int) -> dict[int, Distribution]:
        """Splits the hits by wounds dealt, up to `cap`. Stun is fixed before armour, which reduces the wounds first."""
        budget, harm = self._roller.budget, self._weapon.harm
        budget.charge(0, _STEPS_PER_PAIR * len(margins) * len(damage))
        hits = defaultdict[int, dict[int, float]](lambda: defaultdict(float))
        for rolled, chance in damage.items():
            budget.cancel.check()
            stun = rolled if harm == Weapon.HARM_STUN else (rolled + 1) // 2 if harm == Weapon.HARM_BASIC else 0
            for margin, likelihood in margins.items():
                total = max(0, margin + rolled - armour)
                wounds = max(0, total - max(0, stun) - (margin + 1) // 2)
                hits[min(wounds, cap)][total] += chance * likelihood
        return {wounds: budget.distribution(totals) for wounds, totals in hits.items()}
