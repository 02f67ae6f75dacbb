"""What carries from one fight to the next (G7). All else starts each fight as the scenario has it."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model import starting_health as health_rule
from fracas_sim.kernel.model.day import CarriedState, Currency, PartyMember, Resource
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import BULLETS
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rules.abilities.availability import update_available
from fracas_sim.kernel.rules.damage.threshold import update_threshold
from fracas_sim.kernel.rules.day.party import carried_by, party_of
from fracas_sim.kernel.rules.gear.weapons import update_usable

starting_health = inline(health_rule.starting_health)


@noinline
def load_harm(fight: Fight, member: PartyMember, carried: CarriedState) -> None:
    combatant, extra = fight.combatants[member.combatant], fight.extras[member.combatant]
    combatant.health, extra.dead, extra.grit = starting_health(fight, member, carried), carried.dead, carried.grit
    extra.plot_points = carried.plot_points
    if uses(fight, Feature.WOUNDS):
        extra.wounds, extra.shock = carried.wounds, carried.shock
        extra.stun = max(carried.stun, extra.full_health - carried.wounds - combatant.health)
        # Wounds lower rolls, so different wounds invalidate the cached rating.
        extra.rating.computed_for *= carried.wounds == fight.fresh_extras[member.combatant].wounds


@noinline
def save_harm(fight: Fight, member: PartyMember, carried: CarriedState) -> None:
    """Conditions end, and any health that they gave or took with them."""
    combatant, extra = fight.combatants[member.combatant], fight.extras[member.combatant]
    carried.health = max(0, combatant.health + member.full_health - extra.full_health) * (combatant.health > 0)
    carried.dead, carried.grit, carried.plot_points = extra.dead, extra.grit, extra.plot_points
    carried.stun, carried.wounds, carried.shock = extra.stun, extra.wounds, extra.shock


@noinline
def load_carried_state(fight: Fight) -> None:
    for index in range(fight.step.member_count):
        member, carried = fight.step.party_members[index], carried_by(fight, index)
        load_harm(fight, member, carried)
        _copy_gear(fight, member, carried, True)
        update_usable(fight, fight.combatants[member.combatant])
        update_available(fight, fight.combatants[member.combatant])
        update_threshold(fight, fight.combatants[member.combatant])


@inline
def load_luck(fight: Fight) -> None:
    """Players know how many tokens they have spent since dawn, but not how many they started with (P7)."""
    fight.now.tokens[0], fight.now.tokens_spent[0] = party_of(fight).tokens, party_of(fight).tokens_spent


@inline
def save_carried_state(fight: Fight, member: PartyMember, carried: CarriedState) -> None:
    """A weapon that was seized comes back."""
    save_harm(fight, member, carried)
    _copy_gear(fight, member, carried, False)


@noinline
def _copy_gear(fight: Fight, member: PartyMember, carried: CarriedState, into_fight: bool) -> None:
    combatant, extra = fight.combatants[member.combatant], fight.extras[member.combatant]
    extra.energy = carried.goods[Currency.ENERGY] = carried.goods[Currency.ENERGY] if into_fight else extra.energy
    if (member.resource_mask >> Resource.BULLETS) & 1:
        bullets = carried.goods[Currency.BULLETS] if into_fight else combatant.ammunition[BULLETS]
        combatant.ammunition[BULLETS] = carried.goods[Currency.BULLETS] = bullets
    slots = member.durability_mask
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        durability = carried.durability[slot] if into_fight else combatant.durability[slot]
        combatant.durability[slot] = carried.durability[slot] = durability
    slots = member.shots_mask
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        shots = carried.shots[slot] if into_fight else combatant.ammunition[slot]
        combatant.ammunition[slot] = carried.shots[slot] = shots
    slots = member.ability_mask
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        extra.uses[slot] = carried.uses[slot] = carried.uses[slot] if into_fight else extra.uses[slot]
