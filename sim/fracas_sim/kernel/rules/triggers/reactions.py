"""What a reaction costs: the one that a combatant has between its turns (N7), or AP from its next turn (F15)."""

from fracas_sim.kernel.accessors import extra_of, has_actions, is_acting, mark_modified
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.enums import Count, ExtraCount
from fracas_sim.kernel.model.setup import FREE_ATTACK, NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.action_points import ap_for_turn


@inline
def reaction_cost(fight: Fight, owner: Combatant, ability: Ability, weapon: int) -> int:
    """In AP. `weapon` is the one that it attacks with, if any."""
    if has_actions(fight, owner):
        return 0
    return weapon_of(fight, owner, weapon).cost if ability.ap == NONE else ability.ap


@inline
def has_reaction_for(fight: Fight, owner: Combatant, slot: int) -> bool:
    return not (_takes_the_reaction(fight, owner, slot) & extra_of(fight, owner).has_reacted)


@inline
def can_pay_to_react(fight: Fight, owner: Combatant, cost: int) -> bool:
    """In its own turn it has banked nothing yet, and has paid what it owed."""
    banked = 0 if is_acting(fight, owner) else owner.bonus_ap
    return cost == 0 or extra_of(fight, owner).ap_owed + cost <= ap_for_turn(owner, banked)


@inline
def pay_to_react(fight: Fight, owner: Combatant, slot: int, cost: int) -> None:
    extra = extra_of(fight, owner)
    extra.has_reacted |= _takes_the_reaction(fight, owner, slot)
    extra.ap_owed += cost
    extra.counts[ExtraCount.REACTIONS] += 1
    owner.counts[Count.AP_USED] += cost
    mark_modified(fight, owner)


@inline
def _takes_the_reaction(fight: Fight, owner: Combatant, slot: int) -> bool:
    return (slot == FREE_ATTACK) | has_actions(fight, owner)
