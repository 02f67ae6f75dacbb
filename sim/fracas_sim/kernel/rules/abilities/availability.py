"""Which abilities a combatant has, and which of them it can use now (G3, F11, N9, C12)."""

from fracas_sim.kernel.accessors import extra_of, has_actions, has_triggers, mark_modified, stat_block_of
from fracas_sim.kernel.compiler.intrinsics import i64, lowest_bit, select
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Trigger, Who
from fracas_sim.kernel.model.setup import FREE_ATTACK, MUTATION, NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import STEP_EVENTS
from fracas_sim.kernel.rng import random_below


@inline
def ability_of(fight: Fight, combatant: Combatant, slot: int) -> Ability:
    unlisted = select(slot == MUTATION, extra_of(fight, combatant).mutation, fight.setup.free_attack)
    return fight.abilities[select(slot < MUTATION, stat_block_of(fight, combatant).first_ability + slot, unlisted)]


@noinline
def update_available(fight: Fight, combatant: Combatant) -> None:
    """An ability is available if it has a use left, and energy if it is a prism."""
    extra = extra_of(fight, combatant)
    slots = (1 << stat_block_of(fight, combatant).ability_count) - 1 | (extra.mutation != NONE) << MUTATION
    slots |= (fight.setup.free_attack != NONE) << FREE_ATTACK
    available = chosen = triggers = recharging = 0
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        ability = ability_of(fight, combatant, slot)
        is_available = (extra.uses[slot] != 0) & (extra.energy >= ability.prism)
        available |= is_available << slot
        chosen |= (is_available & (ability.trigger == Trigger.CHOSEN)) << slot
        triggers |= (is_available & (ability.who == Who.SELF)) << ability.trigger
        recharging |= ((extra.uses[slot] == 0) & (ability.recharge > 0)) << slot
    changed = (extra.available ^ available) | (extra.available | available) & 1 << MUTATION  # That may be a new one.
    extra.available, extra.chosen, extra.triggers, extra.recharging = available, chosen, triggers, recharging
    if has_triggers(fight, STEP_EVENTS) and changed & step_abilities(fight, combatant):
        mark_modified(fight, combatant)


@inline
def step_abilities(fight: Fight, combatant: Combatant) -> int:
    """A bit for each that may answer an enemy's step."""
    answers = stat_block_of(fight, combatant).enemy_answers
    return answers[Trigger.ENEMY_ENTERS.value] | answers[Trigger.ENEMY_LEAVES.value]


@inline
def spent_abilities(fight: Fight, combatant: Combatant) -> int:
    """A bit for each that it has used in this turn, and cannot repeat."""
    extra = extra_of(fight, combatant)
    return select(extra.abilities_turn == fight.turn.number, extra.spent_abilities, 0)


@inline
def ready_abilities(fight: Fight, combatant: Combatant) -> int:
    return extra_of(fight, combatant).available & ~spent_abilities(fight, combatant)


@inline
def choosable_abilities(fight: Fight, combatant: Combatant) -> int:
    """The ready ones that are not passive."""
    return extra_of(fight, combatant).chosen & ~spent_abilities(fight, combatant)


@inline
def ability_cost(fight: Fight, user: Combatant, ability: Ability) -> int:
    return ability.actions if has_actions(fight, user) else ability.ap


@noinline
def roll_to_recharge(fight: Fight, owner: Combatant) -> None:
    extra = extra_of(fight, owner)
    slots = extra.recharging
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        face = 1 + random_below(fight, 6)
        extra.uses[slot] = i64(face >= ability_of(fight, owner, slot).recharge)
        log_event(fight, Event.RECHARGE_ROLLED, owner, slot, face, extra.uses[slot], extra.mutation)
    update_available(fight, owner)
