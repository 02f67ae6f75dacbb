"""Filling a weapon's clip (N1)."""

from fracas_sim.kernel.accessors import extra_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.expected_damage import shots_left
from fracas_sim.kernel.ai.evaluation.threat import balance_of, threat_of
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import ExtraCount, Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return weapon_of(fight, actor, action.slot).reload


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return uses(fight, Feature.WEAPON_LIMITS) and _missing(fight, actor, action.slot) > 0


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    extra = extra_of(fight, actor)
    extra.loaded[action.slot] = weapon_of(fight, actor, action.slot).clip
    extra.empty_clips &= ~(1 << action.slot)
    extra.counts[ExtraCount.RELOADS] += 1


@noinline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    """For its best weapon, the part of a later reload that this spares. `tactical` reloads an empty one anyway."""
    weapon, missing = weapon_of(fight, actor, action.slot), _missing(fight, actor, action.slot)
    if action.slot != extra_of(fight, actor).armament.best or shots_left(actor, weapon) + missing <= weapon.clip:
        return 0.0
    point_value = threat_of(fight, actor) * balance_of(fight, actor).exchange_rate / max(1, actor.ap)
    if fight.intent.target != NONE:
        point_value = fight.intent.point_value
    return weights_of(fight, actor).reload_value * point_value * max(0.1, weapon.reload) * missing / weapon.clip


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    """Only with time that it cannot spend on attacking."""
    if not uses(fight, Feature.WEAPON_LIMITS):
        return False
    has_time = fight.intent.target == NONE or fight.ai.price < fight.intent.point_value
    return has_time and _missing(fight, actor, extra_of(fight, actor).armament.best) > 0


@inline
def _missing(fight: Fight, actor: Combatant, slot: int) -> int:
    return weapon_of(fight, actor, slot).clip - extra_of(fight, actor).loaded[slot]


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, might_pay=might_pay)
