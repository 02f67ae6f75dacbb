"""Abilities (G3), stims and prisms (F11): whom one can be aimed at, whom it affects, and using it."""

from fracas_sim.kernel.accessors import extra_of
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, is_known_enemy, range_to
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, ExtraCount, TargetKind, Trigger
from fracas_sim.kernel.model.setup import NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.attack_weapons import ability_range
from fracas_sim.kernel.rules.abilities.availability import ability_of, spent_abilities, update_available
from fracas_sim.kernel.rules.abilities.effects import apply_effect
from fracas_sim.kernel.rules.abilities.summons import next_to_summon
from fracas_sim.kernel.rules.damage.health import can_be_healed
from fracas_sim.kernel.rules.predicates import holds
from fracas_sim.kernel.rules.terrain.hiding import reveal
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@noinline
def can_aim_at(fight: Fight, user: Combatant, ability: Ability, target: Combatant, tested: int) -> bool:
    """The target must be visible, and someone must be affected. The caller tests the range.

    `tested` is whom the ability's test means by `target`, unless it has a radius.
    """
    if not is_valid_target(fight, user, ability, target):
        return False
    if ability.attack != NONE and ability_range(fight, user, ability) == NONE:
        return False
    if ability.summons != 0 and next_to_summon(fight, user, ability) == NONE:
        return False
    first, last = affected_span(fight, user, ability, target)
    for index in range(first, last):
        is_affected = affects(fight, user, ability, target, fight.combatants[index])
        if is_affected and holds(fight, user, ability.test, tested if ability.radius == NONE else index):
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
def affected_span(fight: Fight, user: Combatant, ability: Ability, target: Combatant) -> tuple[int, int]:
    """The range of indices of the combatants that it might affect."""
    if ability.radius == NONE:
        return target.index, target.index + 1
    return (
        (user.first_enemy, user.last_enemy + 1) if ability.target_kind == TargetKind.ENEMY else (0, fight.setup.count)
    )


@inline
def affects(fight: Fight, user: Combatant, ability: Ability, target: Combatant, combatant: Combatant) -> bool:
    """Whether the ability, aimed at `target`, affects `combatant`. Only healing affects the downed.

    A summons can also be aimed at one who has just gone down.
    """
    is_enemy, radius = combatant.side != user.side, max(0, ability.radius)
    if is_enemy != (ability.target_kind == TargetKind.ENEMY) or not in_range(fight, target, combatant, radius):
        return False
    if ability.trigger == Trigger.GOES_DOWN and ability.summons != 0 and combatant.index == target.index:
        return True
    if ability.only_heals or combatant.health == 0:
        return ability.heal.given and (combatant.health > 0 or not is_enemy) and can_be_healed(fight, combatant)
    return is_enemy or not combatant.is_object


@noinline
def use_ability(fight: Fight, user: Combatant, slot: int, target: Combatant, cost: int) -> bool:
    """It has been paid for. Returns whether it worked on anyone. The caller then makes any `attack`."""
    ability, extra, has_worked = ability_of(fight, user, slot), extra_of(fight, user), False
    first, last = affected_span(fight, user, ability, target)
    paid = cost * (ability.trigger == Trigger.CHOSEN)
    user.ap_left += paid  # Its test reads what the user had as it chose.
    _choose_affected(fight, user, ability, target)
    user.ap_left -= paid
    extra.spent_abilities = spent_abilities(fight, user) | (not ability.repeats) << slot
    extra.abilities_turn = fight.turn.number
    extra.uses[slot] -= extra.uses[slot] > 0
    extra.energy -= ability.prism
    if (extra.uses[slot] == 0) | ability.prism:
        update_available(fight, user)
    extra.stims += ability.chips
    extra.counts[ExtraCount.ABILITIES_USED] += ability.trigger == Trigger.CHOSEN
    log_event(fight, Event.ABILITY_USED, user, slot, target.index, extra.uses[slot], extra.energy, extra.mutation, cost)
    if ability.target_kind == TargetKind.ENEMY and ability.attack == NONE and not ability.modifies:
        reveal(fight, user)  # Otherwise the attack does that.
    fight.triggers.in_passive = ability.trigger != Trigger.CHOSEN
    for index in range(first, last):
        if fight.affected[index]:
            if ability.damage.given:
                fight.now.attacked_in[fight.combatants[index].side] = fight.now.round
            has_worked |= apply_effect(fight, user, ability, fight.combatants[index])
    if ability.target_kind == TargetKind.ENEMY and ability.damage.given:
        fight.now.last_attack = fight.now.round
    if ability.shove != 0:
        fight.intent.weapon = NONE  # Make the actor decide again.
    resolve_downed(fight)
    fight.triggers.in_passive = False
    return has_worked


@inline
def _choose_affected(fight: Fight, user: Combatant, ability: Ability, target: Combatant) -> None:
    """All are chosen before any is moved. Beyond `max_targets`, the farthest are spared, the last listed first."""
    (first, last), count = affected_span(fight, user, ability, target), 0
    for index in range(first, last):
        is_affected = affects(fight, user, ability, target, fight.combatants[index])
        fight.affected[index] = is_affected and (ability.radius == NONE or holds(fight, user, ability.test, index))
        count += fight.affected[index]
    for _ in range(count - ability.max_targets):
        farthest, most = first, NONE
        for index in range(first, last):
            metres = range_to(fight, target, fight.combatants[index]) if fight.affected[index] else NONE
            farthest, most = (index, metres) if metres >= most else (farthest, most)
        fight.affected[farthest] = False
