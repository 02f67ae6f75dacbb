"""Aiming at an enemy, under action points (F13)."""

from typing import Final

from fracas_sim.kernel.accessors import lane_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.damage_tables import aim_gain
from fracas_sim.kernel.ai.evaluation.expected_damage import payments_left
from fracas_sim.kernel.compiler.intrinsics import unsigned_div
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import bits_of, where
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import ANY_RANGE, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.action_points import action_cost

AIM_AP: Final = 5
MAX_AIM_GAIN: Final = 0.6  # The most of an attack's value that the AI expects an aim to add.


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return action_cost(fight, actor, AIM_AP)


@inline
def reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return ANY_RANGE


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return uses(fight, Feature.ACTION_POINTS) & (actor.aimed_at != action.target)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    actor.aimed_at, fight.now.anyone_aims = action.target, True


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> Vector:
    lane = lane_of(targets, fight.intent.target)
    return where(lane, _gain(fight, actor) if bits_of(lane) else 0.0, 0)


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    """It must have time to spare, and a target that will take long to drop."""
    intent = fight.intent
    if not uses(fight, Feature.ACTION_POINTS) or intent.weapon == NONE or actor.aimed_at == intent.target:
        return False
    price = fight.ai.price * action_cost(fight, actor, AIM_AP)
    points = max(0, actor.ap_left - action_cost(fight, actor, AIM_AP)) + weights_of(fight, actor).aim_turns * actor.ap
    is_long = MAX_AIM_GAIN * fight.combatants[intent.target].health * intent.point_value > price * intent.per_point
    return is_long & (MAX_AIM_GAIN * points * intent.point_value > price) and _gain(fight, actor) > price


@noinline
def _gain(fight: Fight, actor: Combatant) -> float:
    """On the attacks that it expects to make on its intended target before it moves or is hurt."""
    intent = fight.intent
    target, weapon = fight.combatants[intent.target], weapon_of(fight, actor, intent.weapon)
    is_in_range = in_range(fight, actor, target, weapon.range)
    if weapon.blast != NONE or not (is_in_range or (intent.stands_still and not weapon.melee)):
        return 0.0
    attacks = unsigned_div(max(0, actor.ap_left - action_cost(fight, actor, AIM_AP)), weapon.cost) * is_in_range
    points = (
        min(attacks, payments_left(fight, actor, intent.weapon, False)) * weapon.cost
        + weights_of(fight, actor).aim_turns * actor.ap
    )
    gain = min(MAX_AIM_GAIN, aim_gain(fight, actor, intent.weapon, target))
    return intent.point_value * gain * min(points, target.health / ((1 + gain) * intent.per_point + 1e-9))


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, reach, might_pay)
