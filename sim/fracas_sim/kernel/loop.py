"""One fight from start to finish. All progress lives in the record, so the loop can stop after any action."""

from fracas_sim.kernel.actions import apply
from fracas_sim.kernel.codes import Status, Verb
from fracas_sim.kernel.field import span_enemies, take_places
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.machine import unlikely
from fracas_sim.kernel.random import open_stream
from fracas_sim.kernel.rules.ending import muster
from fracas_sim.kernel.rules.order import draw_order
from fracas_sim.kernel.rules.turns import start_turn
from fracas_sim.kernel.rules.weapons import rearm
from fracas_sim.kernel.rules.wear import roll_for_wear
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.tactics.choose import choose


@rare
def begin(fight: Fight) -> None:
    """Set up fight `now.number`. Nothing is kept from the one before."""
    now = fight.now
    if not now.primed:
        _prime(fight)
    for who in range(fight.setup.count):
        fight.bodies[who] = fight.fresh[who]
    now.begun, now.round, now.turn = True, fight.setup.first_round, 0
    open_stream(fight)
    take_places(fight)
    muster(fight)
    first = draw_order(fight)
    now.leader = first.side
    start_turn(fight, first)


@rare
def _prime(fight: Fight) -> None:
    """Work out once what is the same at the start of every fight."""
    for who in range(fight.setup.count):
        rearm(fight, fight.fresh[who])
        span_enemies(fight, fight.fresh[who])
    fight.now.primed = True


@rare
def advance(fight: Fight) -> Status:
    """Play until the fight ends, the budget of actions is spent, or a decision is needed from outside."""
    now = fight.now
    actor = fight.bodies[now.actor]
    while True:
        if unlikely(now.budget <= 0):
            return Status.PAUSED
        now.budget -= 1
        action = choose(fight, actor)
        if unlikely(action.verb == Verb.UNDECIDED):
            return Status.WAITING
        actor = apply(fight, actor, action)
        if unlikely(now.over):
            return Status.DONE


@rare
def finish(fight: Fight) -> None:
    """What follows the last blow."""
    if fight.setup.wear:
        roll_for_wear(fight)
    fight.now.begun = False
