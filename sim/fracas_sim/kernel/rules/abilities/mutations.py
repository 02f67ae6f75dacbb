"""Chaos mutations (G5)."""

from fracas_sim.kernel.accessors import extra_of, stat_block_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Trigger
from fracas_sim.kernel.model.setup import MUTATION, NONE, PERMANENT
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.abilities.availability import update_available
from fracas_sim.kernel.rules.abilities.conditions import down_if_no_health, set_condition, sum_conditions
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@noinline
def draw_first_mutations(fight: Fight) -> None:
    for index in range(fight.setup.count if fight.setup.mutation_count > 0 else 0):
        draw_first_mutation(fight, fight.combatants[index])
    resolve_downed(fight)


@noinline
def draw_first_mutation(fight: Fight, combatant: Combatant) -> None:
    """Whoever is down at the start draws on getting up."""
    if fight.setup.mutation_count > 0 and _can_mutate(fight, combatant) and extra_of(fight, combatant).mutation == NONE:
        _mutate(fight, combatant)


@noinline
def redraw_mutations(fight: Fight) -> None:
    """After each round, everyone draws again on a 1 on a d6."""
    for index in range(fight.setup.count if fight.setup.mutation_count > 0 else 0):
        if _can_mutate(fight, fight.combatants[index]) and random_below(fight, 6) == 0:
            _mutate(fight, fight.combatants[index])
    resolve_downed(fight)


@inline
def _can_mutate(fight: Fight, combatant: Combatant) -> bool:
    return stat_block_of(fight, combatant).mutates & (combatant.health > 0)


@noinline
def _mutate(fight: Fight, combatant: Combatant) -> None:
    """Draw a mutation, with fresh uses. Any permanent condition from the old one ends."""
    extra, active = extra_of(fight, combatant), fight.active_conditions[combatant.index]
    extra.mutation = random_below(fight, fight.setup.mutation_count)
    mutation, lost, gained = fight.abilities[extra.mutation], active.from_mutation, 0
    extra.uses[MUTATION], extra.rating.computed_for = mutation.uses, 0
    active.sources, active.permanent = active.sources & ~lost, active.permanent & ~lost
    if mutation.trigger == Trigger.ALWAYS and mutation.condition != NONE:
        gained = 1 << fight.conditions[mutation.condition].source & ~active.permanent
    active.from_mutation = gained
    if gained:
        active.permanent |= gained
        set_condition(fight, combatant, mutation.condition, PERMANENT)
    sum_conditions(fight, combatant)
    update_available(fight, combatant)
    log_event(fight, Event.MUTATED, combatant, extra.mutation)
    if lost:
        log_event(fight, Event.CONDITION_ENDED, combatant, lowest_bit(lost), combatant.health)
    if gained:
        log_event(fight, Event.CONDITION_GAINED, combatant, lowest_bit(gained), PERMANENT, combatant.health)
    down_if_no_health(fight, combatant)
