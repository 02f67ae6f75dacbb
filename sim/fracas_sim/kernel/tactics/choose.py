"""Asks the actor's style for its next action."""

from fracas_sim.kernel.actions import Action, act, stored
from fracas_sim.kernel.codes import Feature, Style, Verb
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import pick, unlikely
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.lookahead import choose_or_think
from fracas_sim.kernel.tactics.random import choose_random
from fracas_sim.kernel.tactics.script import follow_script
from fracas_sim.kernel.tactics.simple import choose_simple
from fracas_sim.kernel.tactics.tactical import choose_tactical


@rule
def choose(fight: Fight, actor: Body) -> Action:
    if uses(fight, Feature.ANY) and unlikely(fight.now.due != Verb.UNDECIDED):
        return Action(fight.now.due, 0, 0, 0, 0, 0)
    imagining = uses(fight, Feature.LOOKAHEAD) and fight.search.imagining
    style = pick(imagining, Style.TACTICAL.value, actor.orders.style)
    if not uses(fight, Feature.MANOEUVRES) or style == Style.SIMPLE:
        return choose_simple(fight, actor)
    if unlikely(fight.now.decision.verb != Verb.UNDECIDED):
        return _take_decision(fight)
    if not unlikely(style != Style.TACTICAL):
        return choose_tactical(fight, actor)
    if style == Style.RANDOM:
        return choose_random(fight, actor)
    if uses(fight, Feature.LOOKAHEAD) and style == Style.LOOKAHEAD:
        return choose_or_think(fight, actor)
    if uses(fight, Feature.SCRIPTS) and style == Style.SCRIPT:
        return follow_script(fight, actor)
    return act(Verb.UNDECIDED, 0, 0)


@rare
def _take_decision(fight: Fight) -> Action:
    """The decision that a driver left in the record."""
    action = stored(fight.now.decision)
    fight.now.decision.verb = Verb.UNDECIDED.value
    return action
