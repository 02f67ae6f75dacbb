"""The turn order (C6, F5, S2), which is set once in each fight."""

from fracas_sim.kernel.codes import Amount, Feature
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import is_fighting, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.random import below
from fracas_sim.kernel.rules.checks import throw
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight


@rule
def draw_order(fight: Fight) -> None:
    """Draw one of the possible orders, or roll initiative."""
    setup = fight.setup
    places = setup.orders[below(fight, setup.order_count)].places
    for place in range(setup.count):
        fight.field.order[place] = places[place]
    if uses(fight, Feature.TO_HIT) and setup.rolls_initiative:
        _roll_initiative(fight)
    link_order(fight)


@rare
def _roll_initiative(fight: Fight) -> None:
    """Highest first, with ties settled at random. The downed and objects come last."""
    order, keys = fight.field.order, fight.field.initiative
    for who in range(fight.setup.count):
        body, key, place = fight.bodies[who], -1, who
        if is_fighting(fight, body):
            key = throw(fight, body, fight.setup.initiative, 0, 0).total << 48 | below(fight, 1 << 48)
            report(fight, Event.ROLLED_FOR, body, Amount.INITIATIVE.value, 0, NOBODY)
        while place > 0 and keys[place - 1] < key:
            order[place], keys[place] = order[place - 1], keys[place - 1]
            place -= 1
        order[place], keys[place] = who, key


@rare
def link_order(fight: Fight) -> None:
    """Link everyone who takes turns into a ring."""
    order, count = fight.field.order, fight.setup.count
    previous = fight.bodies[order[count - 1]]
    for place in range(count):
        body = fight.bodies[order[place]]
        body.place, body.previous, previous.next = place, previous.index, body.index
        previous = body
    for who in range(count):
        if not is_fighting(fight, fight.bodies[who]):
            leave_order(fight, fight.bodies[who])


@rule
def leave_order(fight: Fight, body: Body) -> None:
    """Its own `next` stays, and still leads back into the ring."""
    fight.bodies[body.previous].next = body.next
    fight.bodies[body.next].previous = body.previous


@rule
def first_fighting(fight: Fight, body: Body) -> Body:
    """This one, or else the next in the order who takes turns."""
    while not is_fighting(fight, body):
        body = fight.bodies[body.next]
    return body
