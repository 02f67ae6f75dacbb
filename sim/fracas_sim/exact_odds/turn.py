"""The health that a turn of attacks removes (F4, F14, P5, S6)."""

from typing import NamedTuple

from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.exact_odds.attack import AttackModel, AttackOutcomes, Carried
from fracas_sim.exact_odds.attack_count import count_attacks
from fracas_sim.exact_odds.checks import DiceRoller
from fracas_sim.exact_odds.combatants import Combatant, wounds_until_wounded
from fracas_sim.exact_odds.distribution import Distribution
from fracas_sim.scenario.resolve import checks, defaults


class TurnOdds(NamedTuple):
    attacks: int
    hit: float
    health_lost: Distribution
    killed: float


def turn_odds(question: OddsQuestion, roller: DiceRoller, actor: Combatant, target: Combatant) -> TurnOdds:
    weapon, budget = question.weapon, roller.budget
    works = roller.success(checks.resolve_check(weapon.test, roller.rules), actor) if weapon.HasField("test") else 1.0
    paid, made = count_attacks(question, actor, works, roller.rules, budget)
    model = AttackModel(roller, question, actor, target)
    track_wounds = paid > 1 and _wounds_affect_defence(weapon, target, roller.rules)
    tracker = _DamageTracker(roller, model, target, track_wounds=track_wounds)
    lost, killed = budget.distribution({}), 0.0
    for attacks, chance in made.items():
        while tracker.attacks < attacks:
            tracker.apply_attack()
        lost, killed = lost | tracker.health_lost().scaled(chance), killed + tracker.killed * chance
    first = tracker.outcomes(first=True, wounded=False, soaked=0)
    hit = works * (first.deadly + sum(hits.chance for hits in first.hits.values()))
    return TurnOdds(paid, hit if paid else 0.0, lost, killed)


def _wounds_affect_defence(weapon: Weapon, target: Combatant, rules: HouseRules) -> bool:
    rolled = weapon.HasField("blast") or not target.member.HasField("defence")
    rolled &= rules.rolls == HouseRules.ROLLS_STEP_DICE
    return rules.harm == HouseRules.HARM_STUN_AND_WOUNDS and rolled and not target.wounded


class _DamageTracker:
    """The distribution of the damage that the target has taken so far in the turn."""

    def __init__(self, roller: DiceRoller, model: AttackModel, target: Combatant, *, track_wounds: bool) -> None:
        self._budget, self._model, self._target = roller.budget, model, target
        self._threshold = target.threshold(roller.rules)
        self._can_die = not defaults.is_object(target.member)
        self._hits_kill = self._can_die and roller.rules.harm == HouseRules.HARM_HEALTH_AND_GRIT
        self._wounded_at = wounds_until_wounded(target.start) if track_wounds else 0
        self._outcomes: dict[tuple[bool, bool, int], AttackOutcomes] = {}
        self._standing = {Carried(): roller.budget.constant(0)}  # The damage to a target that is not down.
        self._after_break = roller.budget.distribution({})  # The damage in the cases where the weapon has broken.
        self.attacks, self._down, self.killed = 0, 0.0, 0.0

    def outcomes(self, *, first: bool, wounded: bool, soaked: int) -> AttackOutcomes:
        if (key := (first, wounded, soaked)) not in self._outcomes:
            target, up_to = (self._target._replace(wounded=True), 0) if wounded else (self._target, self._wounded_at)
            self._outcomes[key] = self._model.outcomes(target, first=first, wounds_up_to=up_to, soaked=soaked)
        return self._outcomes[key]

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
