"""Keeps the best of the things that `tactical` could do instead of pressing its attack."""

from typing import Final

from fracas_sim.kernel.actions import Action, cost_of, is_legal, store
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.state import Body, Fight

NOT_WORTH_IT: Final = 1e-3


@rare
def consider(fight: Fight, action: Action, worth: float, price: float) -> None:
    if worth - price > fight.now.gain:
        fight.now.gain = worth - price
        store(fight.now.option, action)


@rare
def consider_act(fight: Fight, actor: Body, action: Action, worth: float, rate: float) -> None:
    """Where it stands, if that is legal. `rate` is the price of an AP or an action."""
    price = rate * cost_of(fight, actor, action.verb, action.slot)
    if worth - price > fight.now.gain and is_legal(fight, actor, action.verb, fight.bodies[action.target], action.slot):
        consider(fight, action, worth, price)
