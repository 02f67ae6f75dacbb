"""Asks the actor's style for its next action."""

from fracas_sim.kernel.actions import Action, stored
from fracas_sim.kernel.codes import Feature, Style, Verb
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.random import choose_random
from fracas_sim.kernel.tactics.simple import choose_simple
from fracas_sim.kernel.tactics.tactical import choose_tactical


@rule
def choose(fight: Fight, actor: Body) -> Action:
    if uses(fight, Feature.ANY) and fight.now.due != Verb.UNDECIDED:
        return Action(fight.now.due, 0, 0, 0, 0, 0)
    if not (uses(fight, Feature.MANOEUVRES) and actor.orders.style != Style.SIMPLE):
        return choose_simple(fight, actor)
    if actor.orders.style == Style.TACTICAL:
        return choose_tactical(fight, actor)
    if actor.orders.style == Style.RANDOM:
        return choose_random(fight, actor)
    return _take_decision(fight)


@rare
def _take_decision(fight: Fight) -> Action:
    """The decision left in the record from outside, which is `UNDECIDED` until there is one."""
    action = stored(fight.now.decision)
    fight.now.decision.verb = Verb.UNDECIDED.value
    return action
