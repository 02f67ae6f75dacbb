"""Asks the actor's style for its next action."""

from fracas_sim.kernel.actions import Action
from fracas_sim.kernel.codes import Style, Verb
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import unlikely
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.random import choose_random
from fracas_sim.kernel.tactics.simple import choose_simple
from fracas_sim.kernel.tactics.tactical import choose_tactical


@rule
def choose(fight: Fight, actor: Body) -> Action:
    if not unlikely(actor.orders.style != Style.SIMPLE):
        return choose_simple(fight, actor)
    if actor.orders.style == Style.TACTICAL:
        return choose_tactical(fight, actor)
    if actor.orders.style == Style.RANDOM:
        return choose_random(fight, actor)
    return _take_decision(fight)


@rare
def _take_decision(fight: Fight) -> Action:
    """The decision left in the record from outside, which is `UNDECIDED` until there is one."""
    given = fight.now.decision
    verb, given.verb = given.verb, Verb.UNDECIDED.value
    return Action(verb, given.target, given.weapon, given.x, given.y, given.metres)
