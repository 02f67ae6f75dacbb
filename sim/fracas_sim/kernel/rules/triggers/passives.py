"""How a passive ability answers an event: whom it is aimed at, and whether it works."""

from fracas_sim.kernel.accessors import extra_of, is_fighting, stat_block_of
from fracas_sim.kernel.ai.standing_orders import wants_to_react
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, range_in_sight
from fracas_sim.kernel.model.enums import TargetKind, Trigger, Who
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.setup import NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import can_aim_at, is_valid_target, use_ability
from fracas_sim.kernel.rules.abilities.attack_weapons import ability_range
from fracas_sim.kernel.rules.abilities.availability import ability_of, ready_abilities
from fracas_sim.kernel.rules.triggers.reactions import can_pay_to_react, has_reaction_for, pay_to_react, reaction_cost


@inline
def answer_event(fight: Fight, owner: Combatant, slots: int, event: int, subject: Combatant, other: Combatant) -> None:
    """With those of its abilities. The event happens to `subject`. `other` is the other party, or else the same."""
    slots &= ready_abilities(fight, owner) & (~stat_block_of(fight, owner).effects | fight.triggers.attack.effects)
    if slots != 0:
        _answer_with(fight, owner, slots, event, subject, other)


@noinline
def _answer_with(fight: Fight, owner: Combatant, slots: int, event: int, subject: Combatant, other: Combatant) -> None:
    who = Who.ENEMY if owner.side != subject.side else Who.SELF if owner.index == subject.index else Who.ALLY
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        ability = ability_of(fight, owner, slot)
        may_react = (not ability.is_reaction) | has_reaction_for(fight, owner, slot)
        if (ability.trigger == event) & (ability.who == who) & may_react and _can_answer(
            fight, owner, ability, subject
        ):
            party = _party_for(fight, owner, ability, subject, other)
            if party != NONE and _can_work(fight, owner, ability, party):
                _use_or_wait(fight, owner, slot, owner if ability.centred else fight.combatants[party])


@inline
def _can_answer(fight: Fight, owner: Combatant, ability: Ability, subject: Combatant) -> bool:
    if ability.trigger == Trigger.GOES_DOWN and ability.who == Who.SELF:
        return not fight.now.by_objective
    is_redirected = ability.trigger == Trigger.IS_ATTACKED and fight.triggers.attack.target != subject.index
    is_chained = ability.attack != NONE and fight.triggers.in_granted_attack
    return is_fighting(fight, owner) and not (fight.now.over | is_redirected | is_chained)


@inline
def _party_for(fight: Fight, owner: Combatant, ability: Ability, subject: Combatant, other: Combatant) -> int:
    """Its target, or if it is centred on its owner, whom its test means by that. NONE if there is nobody."""
    first, second = (other, subject) if subject.index == owner.index else (subject, other)
    if ability.centred:
        return first.index
    if ability.target_kind == TargetKind.ALLY:
        if ability.who == Who.SELF:  # Only a redirection is not centred then.
            return _nearest_party(fight, owner, ability)
        return first.index if first.side == owner.side else second.index
    enemy = first if first.side != owner.side else second
    is_gone = ability.trigger == Trigger.DROPS and enemy.health == 0
    return _nearest_party(fight, owner, ability) if enemy.side == owner.side or is_gone else enemy.index


@noinline
def _nearest_party(fight: Fight, owner: Combatant, ability: Ability) -> int:
    """The nearest other that it would work on, the first listed among equals."""
    nearest, least = NONE, UNREACHABLE
    for index in range(fight.setup.count):
        combatant = fight.combatants[index]
        if index != owner.index and is_valid_target(fight, owner, ability, combatant):
            metres = range_in_sight(fight, owner, combatant)
            if metres < least and _can_work(fight, owner, ability, index):
                nearest, least = index, metres
    return nearest


@inline
def _can_work(fight: Fight, owner: Combatant, ability: Ability, party: int) -> bool:
    target = owner if ability.centred else fight.combatants[party]
    measured = target if ability.who == Who.SELF else fight.combatants[party]
    is_in_range = in_range(fight, owner, measured, max(0, ability_range(fight, owner, ability)))
    return is_in_range and can_aim_at(fight, owner, ability, target, party)


@inline
def _use_or_wait(fight: Fight, owner: Combatant, slot: int, target: Combatant) -> None:
    triggers, extra = fight.triggers, extra_of(fight, owner)
    if ability_of(fight, owner, slot).attack == NONE:
        cost = pay_for_passive(fight, owner, slot, target, NONE)
        if cost != NONE:
            use_ability(fight, owner, slot, target, cost)
    elif extra.waiting >> slot & 1 == 0:
        waiting = triggers.waiting[triggers.waiting_count]
        waiting.owner, waiting.slot, waiting.target, waiting.event = owner.index, slot, target.index, triggers.events
        triggers.waiting_count, extra.waiting = triggers.waiting_count + 1, extra.waiting | 1 << slot


@noinline
def pay_for_passive(fight: Fight, owner: Combatant, slot: int, target: Combatant, weapon: int) -> int:
    """Returns the AP paid, or NONE for a reaction that it cannot take or would rather not."""
    ability = ability_of(fight, owner, slot)
    if not ability.is_reaction:
        return 0
    cost = reaction_cost(fight, owner, ability, weapon)
    can_react = has_reaction_for(fight, owner, slot) and can_pay_to_react(fight, owner, cost)
    if not (can_react and wants_to_react(fight, owner, slot, target, weapon, cost)):
        return NONE
    pay_to_react(fight, owner, slot, cost)
    return cost
