"""Asks the actor's style for its next action."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action, load_action, no_action
from fracas_sim.kernel.ai.forced_actions import forced_action
from fracas_sim.kernel.ai.lookahead.candidates import choose_lookahead
from fracas_sim.kernel.ai.random import choose_random
from fracas_sim.kernel.ai.script.interpreter import follow_script
from fracas_sim.kernel.ai.simple import choose_simple
from fracas_sim.kernel.ai.tactical.policy import choose_tactical
from fracas_sim.kernel.compiler.intrinsics import select, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.action_kinds import NO_ACTION
from fracas_sim.kernel.model.enums import Feature, Style
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def choose(fight: Fight, actor: Combatant) -> Action:
    """No action means that the decision must come from an agent or from the search."""
    if uses(fight, Feature.ANY) and unlikely(fight.turn.forced_action != NO_ACTION):
        forced = forced_action(fight, actor)
        if forced.kind != NO_ACTION:
            return forced
    in_rollout = uses(fight, Feature.LOOKAHEAD) and fight.search.in_rollout
    style = select(in_rollout, Style.TACTICAL.value, actor.orders.style)
    if not uses(fight, Feature.MANOEUVRES) or style == Style.SIMPLE:
        return choose_simple(fight, actor)
    if unlikely(fight.turn.decision.kind != NO_ACTION):
        return _take_decision(fight)
    if not unlikely(style != Style.TACTICAL):
        return choose_tactical(fight, actor)
    if style == Style.RANDOM:
        return choose_random(fight, actor)
    if uses(fight, Feature.LOOKAHEAD) and style == Style.LOOKAHEAD:
        return choose_lookahead(fight, actor)
    if uses(fight, Feature.SCRIPTS) and style == Style.SCRIPT:
        return follow_script(fight, actor)
    return no_action()


@noinline
def _take_decision(fight: Fight) -> Action:
    action = load_action(fight.turn.decision)
    fight.turn.decision.kind = NO_ACTION
    return action
