"""Chaos mutations (G5)."""

from fracas_sim.kernel.codes import When
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, sheet_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import lowest_bit
from fracas_sim.kernel.random import below
from fracas_sim.kernel.rules.conditions import add_up_conditions, collapse_if_spent, put_condition
from fracas_sim.kernel.rules.ending import settle
from fracas_sim.kernel.sheets import FOR_EVER, MUTATION, NOBODY
from fracas_sim.kernel.state import Body, Fight


@rare
def draw_first_mutations(fight: Fight) -> None:
    for who in range(fight.setup.count if fight.setup.mutation_count > 0 else 0):
        draw_first_mutation(fight, fight.bodies[who])
    settle(fight)


@rare
def draw_first_mutation(fight: Fight, body: Body) -> None:
    """Whoever is down at the start draws on getting up."""
    if fight.setup.mutation_count > 0 and _can_mutate(fight, body) and extra_of(fight, body).mutation == NOBODY:
        _mutate(fight, body)


@rare
def redraw_mutations(fight: Fight) -> None:
    """After each round, on a 1 on a d6."""
    for who in range(fight.setup.count if fight.setup.mutation_count > 0 else 0):
        if _can_mutate(fight, fight.bodies[who]) and below(fight, 6) == 0:
            _mutate(fight, fight.bodies[who])
    settle(fight)


@rule
def _can_mutate(fight: Fight, body: Body) -> bool:
    return sheet_of(fight, body).mutates & (body.health > 0)


@rare
def _mutate(fight: Fight, body: Body) -> None:
    """The new one comes with fresh uses. Any condition that the old one gave for good goes with it."""
    extra, borne = extra_of(fight, body), fight.afflictions[body.index]
    extra.mutation = below(fight, fight.setup.mutation_count)
    mutation, lost = fight.abilities[extra.mutation], borne.from_mutation
    extra.uses[MUTATION], extra.menace.judged_with = mutation.uses, 0
    borne.borne, borne.lasting, borne.from_mutation = borne.borne & ~lost, borne.lasting & ~lost, 0
    if mutation.when == When.ALWAYS and mutation.condition != NOBODY:
        borne.from_mutation = 1 << fight.conditions[mutation.condition].source & ~borne.lasting
    if borne.from_mutation:
        borne.lasting |= borne.from_mutation
        put_condition(fight, body, mutation.condition, FOR_EVER)
    add_up_conditions(fight, body)
    report(fight, Event.MUTATED, body, extra.mutation)
    if lost:
        report(fight, Event.CONDITION_ENDED, body, lowest_bit(lost), body.health)
    if borne.from_mutation:
        report(fight, Event.CONDITION_GAINED, body, lowest_bit(borne.from_mutation), FOR_EVER, body.health)
    collapse_if_spent(fight, body)
