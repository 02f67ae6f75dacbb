"""Plays a fight's `Opening`: listed actions, for as long as they are legal, and then the actor's own style."""

from fracas_sim.kernel.actions.action import load_action, no_action, store_action
from fracas_sim.kernel.actions.legal import if_legal
from fracas_sim.kernel.actions.moves import move_to_square
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.enums import Style
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rng import seed_rng, splitmix64
from fracas_sim.kernel.rules.attack.several_attacks import resume_attacks


@noinline
def start_opening(fight: Fight) -> None:
    """Each later turn has dice of its own, so that fights with the same number and other openings stay alike."""
    opening, search, orders = fight.opening, fight.search, fight.combatants[fight.opening.actor].orders
    seed_rng(fight)  # Starting the turn has used the key of the fight before.
    search.seeds_turns, search.key = True, splitmix64(fight.now.rng_state)
    fight.now.rng_state = search.key
    opening.next, opening.style, orders.style = 0, orders.style, Style.EXTERNAL.value


@noinline
def continue_opening(fight: Fight) -> None:
    """Make the decision that the fight is waiting for, or else leave it to the actor's style."""
    opening, action = fight.opening, no_action()
    actor = fight.combatants[opening.actor]
    if fight.turn.number == 1 and opening.next < len(opening.actions):
        listed = load_action(opening.actions[opening.next])
        is_move = listed.kind == ActionKind.MOVE
        action = move_to_square(fight, actor, listed.x, listed.y) if is_move else if_legal(fight, actor, listed)
        opening.next += 1
    store_action(fight.turn.decision, action)
    if action.kind == NO_ACTION:
        actor.orders.style = opening.style
        resume_attacks(fight)
