"""The health that a turn of attacks removes (F4, F14, P5, S6)."""

from typing import NamedTuple

from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim import rulesets
from fracas_sim.exact_odds.attack import Carried, WoundTracking, damage_of_hits, roll_to_hit
from fracas_sim.exact_odds.attack_count import count_attacks
from fracas_sim.exact_odds.checks import DiceRoller, check_terms
from fracas_sim.exact_odds.combatants import wounds_until_wounded
from fracas_sim.exact_odds.distribution import Distribution
from fracas_sim.exact_odds.modifiers import Circumstances, attack_terms, read_attack
from fracas_sim.exact_odds.question import Question
from fracas_sim.kernel.model.setup import AIM
from fracas_sim.scenario.resolve import checks


class TurnOdds(NamedTuple):
    attacks: int
    hit: float
    health_lost: Distribution
    killed: float


class _Outcomes(NamedTuple):
    """Mutually exclusive outcomes of one attack, whose chances add up to 1."""

    hits: dict[Carried, Distribution]  # The damage after armour.
    deadly: float  # A critical that kills outright.
    miss: float
    breaks: float  # A miss that breaks the weapon.


def cover_grade(question: OddsQuestion) -> int:
    return question.cover_grade or int(question.cover)


def turn_odds(question: Question, roller: DiceRoller) -> TurnOdds:
    weapon, rules, actor, budget = question.message.weapon, question.rules, question.actor.combatant, roller.budget
    works = 1.0
    if weapon.HasField("test"):
        works = roller.success(check_terms(checks.resolve_check(weapon.test, rules), actor, actor, rules.rolls))
    paid, made = count_attacks(question.message, question.actor, works, rules, budget)
    tracker = _DamageTracker(question, roller, track_wounds=paid > 1 and _wounds_affect_defence(question))
    lost, killed = budget.distribution({}), 0.0
    for attacks, chance in made.items():
        while tracker.attacks < attacks:
            tracker.apply_attack()
        lost, killed = lost | tracker.health_lost().scaled(chance), killed + tracker.killed * chance
    first = tracker.outcomes(first=True, wounded=False, soaked=0)
    hit = works * (first.deadly + sum(hits.chance for hits in first.hits.values()))
    return TurnOdds(paid, hit if paid else 0.0, lost, killed)


def _wounds_affect_defence(question: Question) -> bool:
    rules, target = question.rules, question.target
    rolled = question.message.weapon.HasField("blast") or not target.member.HasField("defence")
    rolled &= rules.rolls == HouseRules.ROLLS_STEP_DICE
    return rules.harm == HouseRules.HARM_STUN_AND_WOUNDS and rolled and not target.combatant.wounded


class _DamageTracker:
    """The distribution of the damage that the target has taken so far in the turn."""

    def __init__(self, question: Question, roller: DiceRoller, *, track_wounds: bool) -> None:
        self._question, self._roller, self._budget, self._target = question, roller, roller.budget, question.target
        self._attack = read_attack(question.message.weapon, question.actor.member, question.rules)
        self._threshold, self._can_die = self._target.threshold, not self._target.combatant.stats.is_object
        self._hits_kill = self._can_die and question.rules.harm == HouseRules.HARM_HEALTH_AND_GRIT
        self._wounded_at = wounds_until_wounded(self._target.start) if track_wounds else 0
        self._outcomes: dict[tuple[bool, bool, int], _Outcomes] = {}
        self._standing = {Carried(): roller.budget.constant(0)}  # The damage to a target that is not down.
        self._after_break = roller.budget.distribution({})  # The damage in the cases where the weapon has broken.
        self.attacks, self._down, self.killed = 0, 0.0, 0.0

    def outcomes(self, *, first: bool, wounded: bool, soaked: int) -> _Outcomes:
        if (key := (first, wounded, soaked)) not in self._outcomes:
            self._outcomes[key] = self._calculate(*key)
        return self._outcomes[key]

    def _calculate(self, first: bool, wounded: bool, soaked: int) -> _Outcomes:
        """Dodge, guard and D2's aim apply only to the `first` attack, unlike an aim at the target (F13)."""
        message, _kind, rules, actor, _target = self._question
        target, has_ap = self._target.combatant, rulesets.has_ap(rules)
        target = target._replace(
            dodging=target.dodging and first, guard=target.guard * first, wounded=target.wounded or wounded
        )
        now = Circumstances(
            bonus=AIM * (message.aim and first and not has_ap),
            is_aimed_at=has_ap and (message.aim or actor.member.state.HasField("aiming_at")),
            is_long_range=message.long_range,
            cover=cover_grade(message),
            soaked=soaked,
        )
        terms = attack_terms(self._attack, actor.combatant, target, now, rules)
        added, deadly, miss, fumble = roll_to_hit(self._roller, terms.to_hit, terms.min_margin, terms.deadly_criticals)
        wounds = WoundTracking(message.weapon.harm, self._wounded_at) if self._wounded_at and not wounded else None
        breaks = rules.rolls == HouseRules.ROLLS_THREE_D6 and message.weapon.HasField("durability")
        hits = damage_of_hits(self._roller, terms, added, wounds)
        return _Outcomes(hits, deadly, miss + fumble * (not breaks), fumble * breaks)

    def apply_attack(self) -> None:
        after: dict[Carried, Distribution] = {}
        empty, down_at = self._budget.distribution({}), self._target.start.health * self._threshold
        for before, taken in self._standing.items():
            wounded = 0 < self._wounded_at == before.wounds
            outcome = self.outcomes(first=not self.attacks, wounded=wounded, soaked=before.soaked)
            after[before] = after.get(before, empty) | taken.scaled(outcome.miss)
            self._after_break |= taken.scaled(outcome.breaks)
            self._down += taken.chance * outcome.deadly
            self.killed += taken.chance * outcome.deadly * self._can_die
            for added, hits in outcome.hits.items():
                if self._hits_kill:
                    self.killed += taken.chance * hits.split(self._target.start.full_health)[1].chance
                smaller, decisive = hits.split(down_at)
                standing, downed = taken.plus(smaller).split(down_at)
                self._down += taken.chance * decisive.chance + downed.chance
                tracked = Carried(min(before.wounds + added.wounds, self._wounded_at), before.soaked + added.soaked)
                after[tracked] = after.get(tracked, empty) | standing
        self._standing = {carried: kept for carried, taken in after.items() if (kept := taken.trimmed())}
        self.attacks += 1

    def health_lost(self) -> Distribution:
        lost = self._after_break.union(self._standing.values()).divided(self._threshold)
        return lost | self._budget.constant(self._target.start.health).scaled(self._down)
