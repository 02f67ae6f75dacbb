"""When `tactical` uses an ability, and on whom."""

from typing import Final

from fracas_sim.kernel.actions import act
from fracas_sim.kernel.codes import Turn, Verb, When
from fracas_sim.kernel.features import extra_of, is_fighting
from fracas_sim.kernel.field import distance
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.machine import lowest_bit
from fracas_sim.kernel.rules.abilities import ability_of, affects, candidates, is_in_sight, ready_abilities
from fracas_sim.kernel.rules.action_points import bankable
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.movement import cost_of_metres, metres_left
from fracas_sim.kernel.rules.threshold import carried
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.sheets import NOBODY, Ability
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.odds import chance_of, expected_health, past_armour
from fracas_sim.kernel.tactics.options import consider, consider_act
from fracas_sim.kernel.tactics.simple import close_in
from fracas_sim.kernel.tactics.worth import (
    menace_of,
    threat_of,
    worth_of_a_turn,
    worth_of_condition,
    worth_of_harm,
    worth_of_healing,
)

MOST_AREAS: Final = 16  # Targets weighed for an ability with a radius, since each takes a look at everyone.
THRIFT: Final = 0.15  # The least that a limited use must gain, as a share of its user's turn.


@rare
def weigh_abilities(fight: Fight, actor: Body, rate: float) -> None:
    """Each that it can pay for, on each target that it can reach in this turn."""
    slots = ready_abilities(fight, actor, When.CHOSEN)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        ability, weighed = ability_of(fight, actor, slot), 0
        is_limited = (extra_of(fight, actor).uses[slot] > 0) | ability.prism
        reserve = THRIFT * worth_of_a_turn(fight, actor) * is_limited
        first, last = (actor.index, actor.index + 1) if ability.centred else (0, fight.setup.count)
        for who in range(first, last):
            target = fight.bodies[who]
            metres = max(0, distance(fight, actor, target) - ability.range)
            points = ability.cost + cost_of_metres(fight, actor, metres)
            can_get_there = (metres <= metres_left(fight, actor)) & (points <= fight.now.ap)
            if can_get_there and weighed < MOST_AREAS and is_in_sight(fight, actor, ability, target):
                weighed += ability.radius != NOBODY
                worth = _worth_on_all(fight, actor, ability, target) - reserve
                if metres == 0:
                    consider_act(fight, actor, act(Verb.USE, who, slot), worth, rate)
                else:
                    consider(fight, close_in(fight, actor, target, ability.range), worth, rate * points)


@rare
def _worth_on_all(fight: Fight, user: Body, ability: Ability, target: Body) -> float:
    total, (first, last) = 0.0, candidates(fight, ability, target)
    for who in range(first, last):
        body = fight.bodies[who]
        if affects(fight, user, ability, target, body):
            chance = chance_of(fight, user, ability.roll, body)
            if ability.save.given and not body.is_object:
                chance *= 1 - chance_of(fight, body, ability.save, user)
            good = chance * _good_for(fight, user, ability, body)
            total += good if body.side == user.side else -good
    return total


@rare
def _good_for(fight: Fight, user: Body, ability: Ability, body: Body) -> float:
    """What it is worth to the side of the one affected."""
    good = worth_of_healing(fight, body, ability.heal.average)
    if ability.damage.given and body.health > 0:
        damage = past_armour(fight, body, ability.damage, ability.melee, 0.0)
        health = expected_health(body, ability.damage, damage, 1, carried(fight, body))
        if body.threshold > 1 and fight.now.ap > ability.cost:  # What is left over helps the next attack.
            health = max(health, 0.8 * damage / body.threshold)
        good -= worth_of_harm(fight, body, health)
    if not is_fighting(fight, body):
        return good
    if ability.condition != NOBODY:
        good += worth_of_condition(fight, body, fight.conditions[ability.condition])
    ap = ability.grant_ap
    if body.index != user.index:
        ap = bankable(fight, body.bonus_ap + ap) - body.bonus_ap
        good += _good_of_a_shove(fight, user, body, ability.shove) if ability.shove != 0 else 0.0
    return good + ap * worth_of_a_turn(fight, body) / max(1, body.ap)


@rare
def _good_of_a_shove(fight: Fight, user: Body, body: Body, metres: int) -> float:
    """It frees the held. A push costs a brawler the walk back, and a pull saves a brawler the walk there."""
    if body.side == user.side:
        return 0.5 * threat_of(fight, body) * is_held(fight, body)
    walker = body if metres > 0 else user
    menace, gap = menace_of(fight, walker), distance(fight, user, body)
    reach = weapon_of(fight, walker, menace.weapon).range
    walk = min(metres, gap + metres - reach) if metres > 0 else min(-metres, gap - reach)
    if fight.setup.turn == Turn.MOVE_AND_ACTION and metres > 0:
        walk -= walker.stride
    for who in range(fight.setup.count if metres > 0 else 0):  # It also puts the enemy out of its own brawlers' reach.
        ally = fight.bodies[who]
        is_brawling = is_fighting(fight, ally) and weapon_of(fight, ally, menace_of(fight, ally).weapon).melee
        if ally.side == user.side and is_brawling and distance(fight, ally, body) <= 1 and who != user.index:
            walk = 0
    turns = min(1.0, max(0, walk) / (max(1, walker.ap) * max(1, walker.stride)))
    is_holding = extra_of(fight, user).held_by == body.index
    return -0.7 * turns * worth_of_a_turn(fight, walker) - 0.5 * threat_of(fight, user) * is_holding
