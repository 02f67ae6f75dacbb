"""Seizing an enemy's weapon (G1)."""

from fracas_sim.kernel.accessors import weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost, unarmed_reach
from fracas_sim.kernel.ai.evaluation.effect_values import might_pay_to_grapple
from fracas_sim.kernel.ai.evaluation.expected_damage import chances_against
from fracas_sim.kernel.ai.evaluation.threat import balance_of, fighting_enemies
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import bits_of, broadcast, where
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.gear.weapons import is_usable, update_usable
from fracas_sim.kernel.rules.terrain.hiding import reveal
from fracas_sim.kernel.rules.turn.extra_actions import has_skill_for


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """Claws and the like, which have no durability, cannot be taken."""
    target = fight.combatants[action.target]
    can_be_taken = not target.is_object and is_usable(target, action.slot) and target.durability[action.slot] > 0
    return can_be_taken and has_skill_for(fight, fight.setup.grapple)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    target = fight.combatants[action.target]
    reveal(fight, actor)
    if make_check(fight, actor, fight.setup.grapple, target, CheckPurpose.GRAPPLE):
        target.seized |= 1 << action.slot
        update_usable(fight, target)
        log_event(fight, Event.GRAPPLED, target, actor.index, action.slot)


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> Vector:
    """Taking the target's best weapon lowers its threat for as long as it would last."""
    is_best = (targets.best_slot == action.slot) & fighting_enemies(actor, targets)
    lost = where(is_best, targets.threat - targets.spare_threat, 0)
    if bits_of(lost > 0) == 0:
        return broadcast(0)
    spared = balance_of(fight, actor).rounds_to_live * lost
    chances = chances_against(fight, actor, fight.setup.grapple, targets)
    return weights_of(fight, actor).grapple_discount * chances * spared


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, unarmed_reach, might_pay_to_grapple)
