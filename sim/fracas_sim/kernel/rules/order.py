"""The turn order (C6, F5), which is set once in each fight."""

from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.random import below
from fracas_sim.kernel.state import Body, Fight


@rule
def draw_order(fight: Fight) -> Body:
    """Draw one of the possible orders, link the standing into a ring, and return whoever is first."""
    setup = fight.setup
    fight.now.order = below(fight, setup.order_count)
    order = setup.orders[fight.now.order]
    places = order.places
    previous = fight.bodies[places[setup.count - 1]]
    for place in range(setup.count):
        body = fight.bodies[places[place]]
        body.place, body.previous, previous.next = place, previous.index, body.index
        previous = body
    for who in range(setup.count):
        if fight.bodies[who].health == 0:
            leave_order(fight, fight.bodies[who])
    first = fight.bodies[places[order.first_place]]
    while first.health == 0:
        first = fight.bodies[first.next]
    return first


@rule
def leave_order(fight: Fight, body: Body) -> None:
    fight.bodies[body.previous].next = body.next
    fight.bodies[body.next].previous = body.previous
