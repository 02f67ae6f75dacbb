"""One currency for all that `tactical` could do: the damage that it would spare its side."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.codes import Feature, Rolls
from fracas_sim.kernel.features import extra_of, is_fighting, sheet_of, uses
from fracas_sim.kernel.field import distance
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import lowest_bit, unlikely
from fracas_sim.kernel.minds import Menace, Stakes
from fracas_sim.kernel.rules.abilities import ability_of
from fracas_sim.kernel.rules.health import can_be_healed
from fracas_sim.kernel.rules.weapons import is_usable, weapon_of
from fracas_sim.kernel.sheets import FISTS, NOBODY, Condition
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.odds import odds_of

HORIZON: Final = 2.5  # The most turns for which anything is expected to matter.
MENDING: Final = 0.7  # Health restored may never be needed.


@rule
def menace_of(fight: Fight, body: Body) -> Menace:
    menace = extra_of(fight, body).menace
    if unlikely(menace.judged_with != body.usable):
        _size_up(fight, body, menace)
    return menace


@rule
def threat_of(fight: Fight, body: Body) -> float:
    return menace_of(fight, body).whole


@rare
def _size_up(fight: Fight, body: Body, menace: Menace) -> None:
    """By what it would do to an unarmoured copy of itself."""
    best = second = melee = 0.0
    slots, menace.cheapest = body.usable | 1 << FISTS, limits.FIGURE
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon, hit, margin = weapon_of(fight, body, slot), 1.0, 0.0
        if uses(fight, Feature.TO_HIT) and weapon.blast == NOBODY:
            hit, margin = odds_of(fight, body, weapon.attack, body, 0, 0)
        per_attack = hit * max(0.1, weapon.damage.average + margin * (fight.setup.rolls != Rolls.D20))
        threat = per_attack * max(1, body.ap) / weapon.cost
        menace.cheapest = min(menace.cheapest, weapon.cost if is_usable(body, slot) else limits.FIGURE)
        if threat > best:
            menace.weapon = slot
        best, second, melee = max(best, threat), max(second, min(best, threat)), max(melee, threat * weapon.melee)
    powers = 0.0
    for slot in range(sheet_of(fight, body).ability_count):
        ability = ability_of(fight, body, slot)
        powers = max(powers, 0.3 * (ability.damage.average + ability.heal.average * body.threshold))
    weight = 1e-3 if body.is_object else 1.0
    menace.judged_with, menace.whole = body.usable, weight * (best + powers)
    menace.without_it, menace.in_melee = weight * (second + powers), weight * (melee + powers)


@rare
def weigh_the_stakes(fight: Fight, actor: Body) -> Stakes:
    """Damage dealt ends the fight sooner, and so spares its side all that the enemies would have dealt meanwhile."""
    ours = theirs = our_health = their_health = 1e-6
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        if is_fighting(fight, body) and body.side == actor.side:
            ours, our_health = ours + threat_of(fight, body), our_health + body.health * body.threshold
        elif is_fighting(fight, body):
            theirs, their_health = theirs + threat_of(fight, body), their_health + body.health * body.threshold
    stakes = fight.mind.stakes
    stakes.their_rounds, stakes.our_rounds, stakes.exchange = their_health / ours, our_health / ours, theirs / ours
    return stakes


@rule
def is_ours(fight: Fight, body: Body) -> bool:
    return body.side == fight.bodies[fight.now.actor].side


@rule
def share_of_threat(fight: Fight, body: Body, health: float) -> float:
    return threat_of(fight, body) * min(1.0, health / body.health)


@rule
def worth_of_harm(fight: Fight, body: Body, health: float) -> float:
    """Taking this much health from someone standing takes that share of the rest of its fight, at least a turn."""
    stakes = fight.mind.stakes
    rounds = stakes.our_rounds if is_ours(fight, body) else stakes.their_rounds
    return share_of_threat(fight, body, health) * max(1.0, rounds)


@rule
def worth_of_a_turn(fight: Fight, body: Body) -> float:
    return threat_of(fight, body) * (fight.mind.stakes.exchange if is_ours(fight, body) else 1.0)


@rare
def worth_of_healing(fight: Fight, body: Body, amount: float) -> float:
    """Nothing if most of it would be wasted, since it is better kept for later. Reviving also wins back turns."""
    missing = extra_of(fight, body).full_health - body.health
    if amount <= 0 or not can_be_healed(fight, body) or (body.health > missing and missing < 0.7 * amount):
        return 0.0
    restored = min(amount, float(missing))
    return MENDING * restored * body.threshold + worth_of_a_turn(fight, body) * (body.health == 0)


@rare
def worth_of_condition(fight: Fight, body: Body, condition: Condition) -> float:
    """To its bearer's side, so a harmful one is negative."""
    if (fight.afflictions[body.index].borne >> condition.source) & 1 or not is_fighting(fight, body):
        return 0.0
    turns = min(float(condition.turns), 0.75 * HORIZON if condition.ends_on.given else HORIZON)
    a_point = 0.1 if fight.setup.rolls == Rolls.D20 else 0.18
    is_under_fire = body.index == fight.now.target or is_ours(fight, body)
    share = a_point * (condition.rolls + condition.defence * (0.7 if is_under_fire else 0.2))
    share += 0.3 * condition.advantage + condition.speed * (0.03 if uses(fight, Feature.ACTIONS) else 0.1)
    lost_turns = condition.loses_turns * (turns + 1 - 2 * extra_of(fight, body).lost_turn) / 2
    worth = worth_of_a_turn(fight, body) * (max(-1.0, min(1.5, share)) * turns - lost_turns)
    health = condition.health - turns * condition.damage.average
    return worth + (MENDING * health * body.threshold if health > 0 else -worth_of_harm(fight, body, -health))


@rare
def danger_to(fight: Fight, actor: Body, shooters_only: bool) -> float:
    """Its share of the damage that its enemies could deal in a round."""
    danger = 0.0
    for who in range(fight.setup.count):
        enemy = fight.bodies[who]
        if enemy.side != actor.side and is_fighting(fight, enemy):
            menace = menace_of(fight, enemy)
            weapon = weapon_of(fight, enemy, menace.weapon)
            in_reach = distance(fight, actor, enemy) <= weapon.range + max(1, enemy.ap) * enemy.stride
            danger += menace.whole * (in_reach & (not (shooters_only & weapon.melee)))
    return danger / fight.now.standing[actor.side]
