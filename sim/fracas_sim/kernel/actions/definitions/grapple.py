"""Taking hold of an enemy (G1)."""

from fracas_sim.kernel.accessors import extra_of, stat_block_of, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost, unarmed_reach
from fracas_sim.kernel.ai.evaluation.expected_damage import chance_of
from fracas_sim.kernel.ai.evaluation.threat import rounds_to_live, threat_profile
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.terrain.hiding import reveal


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    target = fight.combatants[action.target]
    return not (target.is_object | is_held(fight, target) | stat_block_of(fight, target).vehicle)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    target = fight.combatants[action.target]
    reveal(fight, actor)
    if make_check(fight, actor, fight.setup.grapple, target, CheckPurpose.GRAPPLE):
        extra_of(fight, target).held_by, extra_of(fight, actor).holding = actor.index, True
        log_event(fight, Event.GRAPPLED, target, actor.index, NONE)


@noinline
def value(fight: Fight, actor: Combatant, action: Action) -> float:
    """A hold stops the target's ranged attacks until it escapes, and escaping takes its time."""
    target, check = fight.combatants[action.target], fight.setup.grapple
    profile = threat_profile(fight, target)
    turns_held = fight.setup.default_cost / (chance_of(fight, target, check, actor) * max(1, target.ap))
    spared = min(turns_held * profile.total, rounds_to_live(fight, target) * (profile.total - profile.in_melee))
    return weights_of(fight, actor).grapple_discount * chance_of(fight, actor, check, target) * spared


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, reach=unarmed_reach)
