"""Taking hold of an enemy (G1)."""

from fracas_sim.kernel.accessors import extra_of, mark_modified, stat_block_of, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost, unarmed_reach
from fracas_sim.kernel.ai.evaluation.effect_values import might_pay_to_grapple
from fracas_sim.kernel.ai.evaluation.expected_damage import chances_against, chances_for
from fracas_sim.kernel.ai.evaluation.threat import balance_of, fighting_enemies
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import bits_of, broadcast, maximum, minimum, where
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.terrain.hiding import reveal
from fracas_sim.kernel.rules.turn.extra_actions import has_skill_for


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    target = fight.combatants[action.target]
    cannot_be_held = target.is_object | is_held(fight, target) | stat_block_of(fight, target).vehicle
    return not cannot_be_held and has_skill_for(fight, fight.setup.grapple)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    target = fight.combatants[action.target]
    reveal(fight, actor)
    if make_check(fight, actor, fight.setup.grapple, target, CheckPurpose.GRAPPLE):
        extra_of(fight, target).held_by, extra_of(fight, actor).holding = actor.index, True
        mark_modified(fight, target)
        log_event(fight, Event.GRAPPLED, target, actor.index, NONE)


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> Vector:
    """A hold stops the target's ranged attacks until it escapes, and escaping takes its time."""
    spared = balance_of(fight, actor).rounds_to_live * (targets.threat - targets.melee_threat) * (1 - targets.held)
    if bits_of(fighting_enemies(actor, targets) & (spared > 0)) == 0:
        return broadcast(0)
    check = fight.setup.grapple
    turns_per_try = where(targets.has_actions > 0, 1, fight.setup.default_cost) / maximum(targets.ap, 1)
    turns_held = turns_per_try / chances_for(fight, targets, check, actor)
    spared = minimum(turns_held * targets.threat, spared)
    return weights_of(fight, actor).grapple_discount * chances_against(fight, actor, check, targets) * spared


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, unarmed_reach, might_pay_to_grapple)
