"""Abilities (G3), stims and prisms (F11). None works twice in a turn, and none triggers another (C12)."""

from fracas_sim.kernel.accessors import extra_of
from fracas_sim.kernel.compiler.intrinsics import select
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, is_known_enemy
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, ExtraCount, TargetKind, Trigger
from fracas_sim.kernel.model.setup import NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.availability import ability_of, update_available
from fracas_sim.kernel.rules.abilities.effects import apply_effect
from fracas_sim.kernel.rules.damage.health import can_be_healed
from fracas_sim.kernel.rules.terrain.hiding import reveal
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@noinline
def can_aim_at(fight: Fight, user: Combatant, ability: Ability, target: Combatant) -> bool:
    """The target must be visible, and someone must be affected. The caller tests the range."""
    if not is_valid_target(fight, user, ability, target):
        return False
    first, last = affected_span(fight, ability, target)
    for index in range(first, last):  # noqa: SIM110 - numba has no generators
        if affects(fight, user, ability, target, fight.combatants[index]):
            return True
    return False


@inline
def is_valid_target(fight: Fight, user: Combatant, ability: Ability, target: Combatant) -> bool:
    if ability.centred:
        return target.index == user.index
    return (
        is_known_enemy(fight, user, target.index)
        if ability.target_kind == TargetKind.ENEMY
        else target.side == user.side
    )


@inline
def affected_span(fight: Fight, ability: Ability, target: Combatant) -> tuple[int, int]:
    """The range of indices of the combatants that it might affect."""
    return (target.index, target.index + 1) if ability.radius == NONE else (0, fight.setup.count)


@noinline
def affects(fight: Fight, user: Combatant, ability: Ability, target: Combatant, combatant: Combatant) -> bool:
    """Whether the ability, aimed at `target`, affects `combatant`. Only healing affects the downed."""
    is_enemy, radius = combatant.side != user.side, max(0, ability.radius)
    if is_enemy != (ability.target_kind == TargetKind.ENEMY) or not in_range(fight, target, combatant, radius):
        return False
    if ability.only_heals or combatant.health == 0:
        return ability.heal.given and (combatant.health > 0 or not is_enemy) and can_be_healed(fight, combatant)
    return is_enemy or not combatant.is_object


@noinline
def use_ability(fight: Fight, user: Combatant, slot: int, target: Combatant) -> None:
    ability, extra = ability_of(fight, user, slot), extra_of(fight, user)
    extra.spent_abilities = select(extra.abilities_turn == fight.turn.number, extra.spent_abilities, 0) | 1 << slot
    extra.abilities_turn = fight.turn.number
    extra.uses[slot] -= extra.uses[slot] > 0
    extra.energy -= ability.prism
    if (extra.uses[slot] == 0) | ability.prism:
        update_available(fight, user)
    extra.stims += ability.chips
    extra.counts[ExtraCount.ABILITIES_USED] += ability.trigger == Trigger.CHOSEN
    log_event(fight, Event.ABILITY_USED, user, slot, target.index, extra.uses[slot], extra.energy, extra.mutation)
    if ability.target_kind == TargetKind.ENEMY:
        reveal(fight, user)
        fight.now.last_attack = fight.now.round if ability.damage.given else fight.now.last_attack
    first, last = affected_span(fight, ability, target)
    for index in range(first, last):  # All are chosen before any is moved.
        fight.affected[index] = affects(fight, user, ability, target, fight.combatants[index])
    for index in range(first, last):
        if fight.affected[index]:
            if ability.damage.given:
                fight.now.attacked_in[fight.combatants[index].side] = fight.now.round
            apply_effect(fight, user, ability, fight.combatants[index])
    if ability.shove != 0:
        fight.intent.weapon = NONE  # Make the actor decide again.
    resolve_downed(fight)
