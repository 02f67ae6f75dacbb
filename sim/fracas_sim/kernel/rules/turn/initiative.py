"""The turn order (C6, F5, S2), which is set once in each fight."""

from fracas_sim.kernel.accessors import is_absent, is_fighting, uses
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature, RollPurpose
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.checks.checks import roll_check


@inline
def draw_order(fight: Fight) -> None:
    setup = fight.setup
    places = setup.orders[random_below(fight, setup.order_count)].places
    for place in range(setup.count):
        fight.order[place] = places[place]
    if uses(fight, Feature.TO_HIT) and setup.rolls_initiative:
        _roll_initiative(fight)
    link_order(fight)


@inline
def _roll_initiative(fight: Fight) -> None:
    """Highest first, with ties broken at random. The downed and objects come last."""
    order, keys = fight.order, fight.initiative
    for index in range(fight.setup.count):
        combatant, key, place = fight.combatants[index], -1, index
        if is_fighting(fight, combatant) or is_absent(fight, combatant):
            total = roll_check(fight, combatant, fight.setup.initiative, 0, 0, 0).total
            key = total << 48 | random_below(fight, 1 << 48)
            log_event(fight, Event.ROLLED_FOR, combatant, RollPurpose.INITIATIVE.value, 0, NONE, total)
        while place > 0 and keys[place - 1] < key:
            order[place], keys[place] = order[place - 1], keys[place - 1]
            place -= 1
        order[place], keys[place] = index, key


@inline
def link_order(fight: Fight) -> None:
    """Link everyone who takes turns into a ring."""
    order, count = fight.order, fight.setup.count
    previous = fight.combatants[order[count - 1]]
    for place in range(count):
        combatant = fight.combatants[order[place]]
        combatant.place, combatant.previous, previous.next = place, previous.index, combatant.index
        previous = combatant
    for index in range(count):
        if not is_fighting(fight, fight.combatants[index]):
            remove_from_order(fight, fight.combatants[index])


@inline
def remove_from_order(fight: Fight, combatant: Combatant) -> None:
    """Unlink it from the ring. Its own `next` stays, and still leads back into the ring."""
    fight.combatants[combatant.previous].next = combatant.next
    fight.combatants[combatant.next].previous = combatant.previous


@inline
def first_fighting(fight: Fight, combatant: Combatant) -> Combatant:
    """This combatant if it takes turns, or else the next in the order who does."""
    while not is_fighting(fight, combatant):
        combatant = fight.combatants[combatant.next]
    return combatant
