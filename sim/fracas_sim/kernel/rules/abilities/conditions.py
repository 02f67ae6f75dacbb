"""Conditions (G4). Two with one source never stack."""

from fracas_sim import limits
from fracas_sim.kernel.accessors import extra_of, has_actions, mark_modified, stat_block_of, uses
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event, Feature, RollPurpose
from fracas_sim.kernel.model.setup import PERMANENT
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.damage.damage_types import apply_type, roll_against
from fracas_sim.kernel.rules.damage.health import lose_health
from fracas_sim.kernel.rules.damage.threshold import update_threshold
from fracas_sim.kernel.rules.triggers.harm_events import note_harm
from fracas_sim.kernel.rules.turn.status import go_down, kill


@inline
def gain_condition(fight: Fight, combatant: Combatant, number: int) -> None:
    """The combatant must be standing. Of two conditions with one source, the one that lasts longer stays."""
    condition, active = fight.conditions[number], fight.active_conditions[combatant.index]
    bit = 1 << condition.source
    if (active.permanent | stat_block_of(fight, combatant).immune_to_conditions) & bit or (
        active.sources & bit and active.turns[condition.source] > condition.turns
    ):
        return
    set_condition(fight, combatant, number, condition.turns)
    if combatant.index == fight.turn.actor:
        fight.turn.new_conditions |= bit
    sum_conditions(fight, combatant)
    log_event(fight, Event.CONDITION_GAINED, combatant, condition.source, condition.turns, combatant.health)
    down_if_no_health(fight, combatant)


@inline
def set_condition(fight: Fight, combatant: Combatant, number: int, turns: int) -> None:
    active, source = fight.active_conditions[combatant.index], fight.conditions[number].source
    active.sources |= 1 << source
    active.conditions[source], active.turns[source] = number, turns


@noinline
def sum_conditions(fight: Fight, combatant: Combatant) -> None:
    """Apply the totals of its conditions. When full health changes, the damage taken stays the same."""
    extra, stats = extra_of(fight, combatant), stat_block_of(fight, combatant)
    active = fight.active_conditions[combatant.index]
    rolls = advantage = defence = speed = extra.threshold = extra.attackers_advantage = 0
    health, loses_turns, sources, extra.has_harmful_condition = stats.health, False, active.sources, False
    while sources:
        condition = fight.conditions[active.conditions[lowest_bit(sources)]]
        sources &= sources - 1
        rolls += condition.rolls
        advantage += condition.advantage
        defence += condition.defence
        speed += condition.speed
        health += condition.health
        extra.threshold += condition.threshold
        extra.attackers_advantage += condition.attackers_advantage
        loses_turns |= condition.loses_turns
        extra.has_harmful_condition |= condition.damage.given
    extra.rolls, extra.defence, extra.loses_turns = rolls, defence, loses_turns
    extra.advantage = max(-limits.ADVANTAGE, min(limits.ADVANTAGE, advantage))
    speed = max(-limits.SPEED, min(limits.SPEED, speed))
    if has_actions(fight, combatant):
        combatant.stride = max(0, stats.stride + speed)
    else:
        combatant.ap = stats.ap + speed
    combatant.health, extra.full_health = max(0, combatant.health + health - extra.full_health), health
    update_threshold(fight, combatant)
    mark_modified(fight, combatant)


@noinline
def down_if_no_health(fight: Fight, combatant: Combatant) -> None:
    """Health lowered to the damage taken incapacitates, and Health lowered to 0 kills (P5)."""
    if combatant.health == 0:
        go_down(fight, combatant)
        note_harm(fight, combatant, combatant, 1)
        if uses(fight, Feature.GRIT) and extra_of(fight, combatant).full_health <= 0:
            kill(fight, combatant)


@inline
def tick_conditions(fight: Fight, actor: Combatant) -> None:
    """As its turn starts, each condition deals its damage."""
    active = fight.active_conditions[actor.index]
    sources = active.sources
    while sources and actor.health > 0:
        condition = fight.conditions[active.conditions[lowest_bit(sources)]]
        sources &= sources - 1
        if condition.damage.given:
            damage = roll_against(fight, actor, actor, condition.damage, RollPurpose.CONDITION, condition.source)
            lose_health(fight, actor, apply_type(fight, actor, condition.damage, damage))


@inline
def expiring_conditions(fight: Fight, actor: Combatant) -> int:
    """A bit for the source of each that can end."""
    active = fight.active_conditions[actor.index]
    return active.sources & ~active.permanent


@inline
def expire_conditions(fight: Fight, actor: Combatant) -> None:
    """As its turn ends, each may end on a roll, or run out. The turn in which one was gained does not count."""
    active, sources = fight.active_conditions[actor.index], expiring_conditions(fight, actor)
    while sources and actor.health > 0:
        source = lowest_bit(sources)
        sources &= sources - 1
        ends_on = fight.conditions[active.conditions[source]].ends_on
        active.turns[source] -= (active.turns[source] != PERMANENT) & ((fight.turn.new_conditions >> source) & 1 == 0)
        passed_check = ends_on.given and make_check(fight, actor, ends_on, actor, CheckPurpose.CONDITION)
        if passed_check or active.turns[source] == 0:
            active.sources &= ~(1 << source)
            sum_conditions(fight, actor)
            log_event(fight, Event.CONDITION_ENDED, actor, source, actor.health)
            down_if_no_health(fight, actor)
