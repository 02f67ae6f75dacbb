"""Raises events, in the order in which abilities answer them."""

from fracas_sim.kernel.accessors import extra_of, has_triggers, stat_block_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, select
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Trigger
from fracas_sim.kernel.model.setup import NONE, WATCHER_BITS, WATCHER_WORDS
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.triggers.passives import answer_event
from fracas_sim.kernel.rules.turn.sides import at_most_one


@inline
def is_answered(fight: Fight, event: Trigger, subject: Combatant) -> bool:
    """Whether any ability might answer that event, if it happened to this combatant."""
    return (extra_of(fight, subject).triggers | fight.setup.shared_triggers[subject.side]) >> event.value & 1 != 0


@inline
def raise_event(fight: Fight, event: Trigger, subject: Combatant, other: Combatant) -> None:
    if is_answered(fight, event, subject):
        _raise(fight, event.value, subject, other)


@noinline
def _raise(fight: Fight, event: int, subject: Combatant, other: Combatant) -> None:
    fight.triggers.events += 1
    answer_event(fight, subject, stat_block_of(fight, subject).own_answers[event], event, subject, other)
    is_shared = fight.setup.shared_triggers[subject.side] >> event & 1
    for first in range(0, fight.setup.count * is_shared, WATCHER_BITS):
        watchers = fight.setup.watchers[event * WATCHER_WORDS + first // WATCHER_BITS]
        while watchers:
            owner, watchers = fight.combatants[first + lowest_bit(watchers)], watchers & (watchers - 1)
            stats = stat_block_of(fight, owner)
            slots = select(owner.side == subject.side, stats.ally_answers[event], stats.enemy_answers[event])
            answer_event(
                fight, owner, slots * ((owner.index != subject.index) & (owner.health > 0)), event, subject, other
            )


@noinline
def raise_for_everyone(fight: Fight, event: Trigger) -> None:
    for index in range(fight.setup.count * has_triggers(fight, 1 << event.value)):
        raise_event(fight, event, fight.combatants[index], fight.combatants[index])


@noinline
def raise_harm_events(fight: Fight) -> None:
    """Those that `note_harm` has noted. An answer to going down may bring a side back into a fight that had ended."""
    now = fight.now
    for index in range(fight.setup.count * fight.triggers.has_harm):
        victim, extra = fight.combatants[index], fight.extras[index]
        events, cause, extra.harm_events = extra.harm_events, fight.combatants[extra.harmed_by], 0
        if events >> Trigger.GOES_DOWN.value & 1:
            raise_event(fight, Trigger.GOES_DOWN, victim, cause)
            if now.over and not (now.by_objective or at_most_one(now.sides_standing)):
                now.over, now.winner = False, NONE
            if cause.side != victim.side and not victim.is_object:
                raise_event(fight, Trigger.DROPS, cause, victim)
        elif events != 0:
            raise_event(fight, Trigger.HALF_HEALTH, victim, cause)
    fight.triggers.has_harm = False
