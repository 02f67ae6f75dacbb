"""The health that a turn of attacks removes (C4, F1, F4, D2, P4, P5, S6)."""

from typing import NamedTuple

from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Weapon
from fracas_sim.scenario import attributes, defaults, rolls, rulesets
from fracas_sim.studies.odds.checks import Table
from fracas_sim.studies.odds.parties import Party, wounds_to_bear
from fracas_sim.studies.odds.spread import Spread
from fracas_sim.studies.odds.strike import Strike, Striker


class Turn(NamedTuple):
    attacks: int
    hit: float
    health_lost: Spread
    killed: float


def attacks_left(weapon: Weapon, owner: Member) -> int | None:
    """How many attacks the weapon has in it. None for no limit."""
    if weapon.seized or (weapon.HasField("durability") and not weapon.durability):
        return 0
    if not weapon.HasField("range"):
        return None
    return weapon.shots if weapon.HasField("shots") else owner.bullets if owner.HasField("bullets") else None


def play_turn(question: OddsQuestion, table: Table, actor: Party, target: Party) -> Turn:
    weapon, meter = question.weapon, table.meter
    paid, left = _attacks_paid_for(question, actor, table.rules), attacks_left(weapon, actor.member)
    works = table.success(rolls.attempt_of(weapon.test, table.rules), actor) if weapon.HasField("test") else 1.0
    if left is not None and (left == 0 or works == 1):
        paid = min(paid, left)
    made = meter.certain(0)
    for _ in range(paid):
        made = made.given(1 - works) | made.shifted(1).given(works)
    if left is not None:
        fewer, all_of_them = made.split(left)
        made = fewer | meter.certain(left).given(all_of_them.chance)
    striker = Striker(table, actor, weapon, aim=question.aim, cover=question.cover)
    victim = _Victim(table, striker, target, follow_wounds=paid > 1 and _rolls_for_itself(weapon, target, table.rules))
    lost, killed = meter.spread({}), 0.0
    for attacks, chance in made.items():
        while victim.attacks < attacks:
            victim.suffer_an_attack()
        lost, killed = lost | victim.health_lost().given(chance), killed + victim.killed * chance
    first = victim.strike(first=True, wounded=False)
    hit = works * (first.deadly + sum(hits.chance for hits in first.hits.values()))
    return Turn(paid, hit if paid else 0.0, lost, killed)


def _attacks_paid_for(question: OddsQuestion, actor: Party, rules: HouseRules) -> int:
    if question.HasField("attacks"):
        return question.attacks
    if not rulesets.has_ap(rules):
        return 2 if rules.turn == HouseRules.TURN_TWO_ACTIONS and not question.aim else 1
    ap = max(0, rules.base_ap + attributes.speed(actor.member, rules) + actor.borne.speed + actor.member.state.bonus_ap)
    return ap // defaults.weapon_ap(question.weapon)


def _rolls_for_itself(weapon: Weapon, target: Party, rules: HouseRules) -> bool:
    """Whether being wounded by one attack would change the next."""
    rolled = weapon.HasField("blast") or not target.member.HasField("defence")
    return rules.harm == HouseRules.HARM_STUN_AND_WOUNDS and rolled and not target.wounded


class _Victim:
    """The damage that the target has taken so far in the turn."""

    def __init__(self, table: Table, striker: Striker, target: Party, *, follow_wounds: bool) -> None:
        self._meter, self._striker, self._target = table.meter, striker, target
        self._threshold = defaults.threshold(target.member, table.rules)
        self._can_die = not defaults.is_object(target.member)
        self._hits_kill = self._can_die and table.rules.harm == HouseRules.HARM_HEALTH_AND_GRIT
        self._wounded_at = wounds_to_bear(target.start) if follow_wounds else 0
        self._strikes: dict[tuple[bool, bool], Strike] = {}
        self._standing = {0: table.meter.certain(0)}  # By the wounds among it.
        self._spared = table.meter.spread({})  # Once the weapon has broken.
        self.attacks, self._down, self.killed = 0, 0.0, 0.0

    def strike(self, *, first: bool, wounded: bool) -> Strike:
        if (first, wounded) not in self._strikes:
            target, up_to = (self._target._replace(wounded=True), 0) if wounded else (self._target, self._wounded_at)
            self._strikes[first, wounded] = self._striker.strike(target, first=first, wounds_up_to=up_to)
        return self._strikes[first, wounded]

    def suffer_an_attack(self) -> None:
        after: dict[int, Spread] = {}
        nothing, drops_at = self._meter.spread({}), self._target.start.health * self._threshold
        for wounds, taken in self._standing.items():
            strike = self.strike(first=not self.attacks, wounded=0 < self._wounded_at == wounds)
            after[wounds] = after.get(wounds, nothing) | taken.given(strike.miss)
            self._spared |= taken.given(strike.breaks)
            self._down += taken.chance * strike.deadly
            self.killed += taken.chance * strike.deadly * self._can_die
            for more, hits in strike.hits.items():
                if self._hits_kill:
                    self.killed += taken.chance * hits.split(self._target.start.full_health)[1].chance
                lesser, dropping = hits.split(drops_at)
                standing, dropped = taken.plus(lesser).split(drops_at)
                self._down += taken.chance * dropping.chance + dropped.chance
                track = min(wounds + more, self._wounded_at)
                after[track] = after.get(track, nothing) | standing
        self._standing = {wounds: kept for wounds, taken in after.items() if (kept := taken.trimmed())}
        self.attacks += 1

    def health_lost(self) -> Spread:
        taken = self._spared
        for part in self._standing.values():
            taken |= part
        return taken.divided(self._threshold) | self._meter.certain(self._target.start.health).given(self._down)
