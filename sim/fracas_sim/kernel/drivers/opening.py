"""Plays a fight's `Opening`: listed actions for as long as they are legal, and then `tactical` to the turn's end."""

from fracas_sim.kernel.actions.action import load_action, no_action, store_action
from fracas_sim.kernel.actions.legal import if_legal
from fracas_sim.kernel.actions.moves import move_to_square
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.drivers.decisions import choose_as_tactical
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.enums import Style, TargetOrder
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rng import seed_rng, splitmix64


@noinline
def start_opening(fight: Fight) -> None:
    """Each later turn has dice of its own, so that fights with the same number and other openings stay alike."""
    opening, search, orders = fight.opening, fight.search, fight.combatants[fight.opening.actor].orders
    seed_rng(fight)  # Starting the turn has used the key of the fight before.
    search.seeds_turns, search.key = True, splitmix64(fight.now.rng_state)
    fight.now.rng_state = search.key
    opening.next, opening.orders = 0, orders
    if orders.style < Style.TACTICAL:  # These have no judgement of targets for `tactical` to follow.
        orders.target = TargetOrder.BEST.value
    orders.style = Style.EXTERNAL.value


@noinline
def continue_opening(fight: Fight) -> None:
    """Make the decision that the fight is waiting for. In a later turn, give the actor its own orders back."""
    opening, action = fight.opening, no_action()
    actor = fight.combatants[opening.actor]
    if fight.turn.number > 1:
        actor.orders = opening.orders
        return
    if opening.next < len(opening.actions):
        listed = load_action(opening.actions[opening.next])
        is_move = listed.kind == ActionKind.MOVE
        action = move_to_square(fight, actor, listed.x, listed.y) if is_move else if_legal(fight, actor, listed)
        opening.next = len(opening.actions) if action.kind == NO_ACTION else opening.next + 1
    store_action(fight.turn.decision, choose_as_tactical(fight, actor) if action.kind == NO_ACTION else action)
