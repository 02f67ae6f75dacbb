"""The health that a turn of attacks removes (C4, F1, F4, D2, P4, P5, S6)."""

from typing import NamedTuple

from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Weapon
from fracas_sim import rulesets
from fracas_sim.exact_odds.attack import AttackModel, AttackOutcomes
from fracas_sim.exact_odds.checks import DiceRoller
from fracas_sim.exact_odds.combatants import Combatant, wounds_until_wounded
from fracas_sim.exact_odds.distribution import Distribution
from fracas_sim.scenario.resolve import attributes, checks, defaults


class TurnOdds(NamedTuple):
    attacks: int
    hit: float
    health_lost: Distribution
    killed: float


def attacks_left(weapon: Weapon, owner: Member) -> int | None:
    """How many more attacks the weapon can make, or None for no limit."""
    if weapon.seized or (weapon.HasField("durability") and not weapon.durability):
        return 0
    if not weapon.HasField("range"):
        return None
    return weapon.shots if weapon.HasField("shots") else owner.bullets if owner.HasField("bullets") else None


def turn_odds(question: OddsQuestion, roller: DiceRoller, actor: Combatant, target: Combatant) -> TurnOdds:
    weapon, budget = question.weapon, roller.budget
    paid, left = _affordable_attacks(question, actor, roller.rules), attacks_left(weapon, actor.member)
    works = roller.success(checks.resolve_check(weapon.test, roller.rules), actor) if weapon.HasField("test") else 1.0
    if left is not None and (left == 0 or works == 1):
        paid = min(paid, left)
    made = budget.constant(0)  # The number of attacks in which the weapon passes its test.
    for _ in range(paid):
        made = made.scaled(1 - works) | made.shifted(1).scaled(works)
    if left is not None:
        fewer, enough = made.split(left)
        made = fewer | budget.constant(left).scaled(enough.chance)
    model = AttackModel(roller, actor, weapon, aim=question.aim, cover=question.cover)
    track_wounds = paid > 1 and _wounds_affect_defence(weapon, target, roller.rules)
    tracker = _DamageTracker(roller, model, target, track_wounds=track_wounds)
    lost, killed = budget.distribution({}), 0.0
    for attacks, chance in made.items():
        while tracker.attacks < attacks:
            tracker.apply_attack()
        lost, killed = lost | tracker.health_lost().scaled(chance), killed + tracker.killed * chance
    first = tracker.outcomes(first=True, wounded=False)
    hit = works * (first.deadly + sum(hits.chance for hits in first.hits.values()))
    return TurnOdds(paid, hit if paid else 0.0, lost, killed)


def _affordable_attacks(question: OddsQuestion, actor: Combatant, rules: HouseRules) -> int:
    if question.HasField("attacks"):
        return question.attacks
    if not rulesets.has_ap(rules):
        return 2 if rules.turn == HouseRules.TURN_TWO_ACTIONS and not question.aim else 1
    ap = rules.base_ap + attributes.speed(actor.member, rules) + actor.modifiers.speed + actor.member.state.bonus_ap
    return max(0, ap) // defaults.weapon_ap(question.weapon)


def _wounds_affect_defence(weapon: Weapon, target: Combatant, rules: HouseRules) -> bool:
    rolled = weapon.HasField("blast") or not target.member.HasField("defence")
    return rules.harm == HouseRules.HARM_STUN_AND_WOUNDS and rolled and not target.wounded


class _DamageTracker:
    """The distribution of the damage that the target has taken so far in the turn."""

    def __init__(self, roller: DiceRoller, model: AttackModel, target: Combatant, *, track_wounds: bool) -> None:
        self._budget, self._model, self._target = roller.budget, model, target
        self._threshold = defaults.threshold(target.member, roller.rules)
        self._can_die = not defaults.is_object(target.member)
        self._hits_kill = self._can_die and roller.rules.harm == HouseRules.HARM_HEALTH_AND_GRIT
        self._wounded_at = wounds_until_wounded(target.start) if track_wounds else 0
        self._outcomes: dict[tuple[bool, bool], AttackOutcomes] = {}
        self._standing = {0: roller.budget.constant(0)}  # The damage to a target that is not down, by its wounds.
        self._after_break = roller.budget.distribution({})  # The damage in the cases where the weapon has broken.
        self.attacks, self._down, self.killed = 0, 0.0, 0.0

    def outcomes(self, *, first: bool, wounded: bool) -> AttackOutcomes:
        if (first, wounded) not in self._outcomes:
            target, up_to = (self._target._replace(wounded=True), 0) if wounded else (self._target, self._wounded_at)
            self._outcomes[first, wounded] = self._model.outcomes(target, first=first, wounds_up_to=up_to)
        return self._outcomes[first, wounded]

    def apply_attack(self) -> None:
        after: dict[int, Distribution] = {}
        empty, down_at = self._budget.distribution({}), self._target.start.health * self._threshold
        for wounds, taken in self._standing.items():
            outcome = self.outcomes(first=not self.attacks, wounded=0 < self._wounded_at == wounds)
            after[wounds] = after.get(wounds, empty) | taken.scaled(outcome.miss)
            self._after_break |= taken.scaled(outcome.breaks)
            self._down += taken.chance * outcome.deadly
            self.killed += taken.chance * outcome.deadly * self._can_die
            for new_wounds, hits in outcome.hits.items():
                if self._hits_kill:
                    self.killed += taken.chance * hits.split(self._target.start.full_health)[1].chance
                smaller, decisive = hits.split(down_at)
                standing, downed = taken.plus(smaller).split(down_at)
                self._down += taken.chance * decisive.chance + downed.chance
                tracked = min(wounds + new_wounds, self._wounded_at)
                after[tracked] = after.get(tracked, empty) | standing
        self._standing = {wounds: kept for wounds, taken in after.items() if (kept := taken.trimmed())}
        self.attacks += 1

    def health_lost(self) -> Distribution:
        lost = self._after_break.union(self._standing.values()).divided(self._threshold)
        return lost | self._budget.constant(self._target.start.health).scaled(self._down)
