"""Whether the day goes on after a fight, and what the fight cost."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.day import CarriedState, Currency, PartyMember, ProfitPart, Resource
from fracas_sim.kernel.model.enums import ExitKind, Feature
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, NONE, UNLIMITED
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.tally import Measure
from fracas_sim.kernel.rules.day.carry_over import save_carried_state, starting_health
from fracas_sim.kernel.rules.day.gear_value import spent_gear, value_of_gear
from fracas_sim.kernel.rules.day.party import carried_by, party_of


@inline
def party_can_fight(fight: Fight) -> bool:
    """A party with nobody standing loses the fight without playing it."""
    health = 0
    for index in range(fight.step.member_count):
        health += starting_health(fight, fight.step.party_members[index], carried_by(fight, index))
    return health > 0


@noinline
def record_fight_result(fight: Fight) -> None:
    """The party survives if someone is standing or has fled. Then all who are not dead go on together."""
    step, party, measures = fight.step, party_of(fight), party_of(fight).measures.values
    party.continues, party.may_loot, measures[Measure.WIPE] = False, fight.now.winner == 0, 1
    measures[Measure.DRAW] |= fight.now.winner == NONE
    measures[Measure.ROUNDS] += fight.now.round
    if uses(fight, Feature.LUCK):
        party.tokens, party.tokens_spent = fight.now.tokens[0], fight.now.tokens_spent[0]
    for index in range(step.member_count):
        member, carried = step.party_members[index], carried_by(fight, index)
        combatant, extra = fight.combatants[member.combatant], fight.extras[member.combatant]
        party.continues |= (combatant.health > 0) & (extra.left != ExitKind.SURRENDERED)
        party.has_dead |= extra.dead & (not carried.dead)
        _count_losses(fight, member, carried)
        bullets = carried.goods[Currency.BULLETS] if (member.resource_mask >> Resource.BULLETS) & 1 else UNLIMITED
        measures[Measure.BULLETS] += bullets - combatant.ammunition[BULLETS]
        party.profit[ProfitPart.BULLETS] -= (bullets - combatant.ammunition[BULLETS]) * step.worth[Currency.BULLETS]
        energy_spent = carried.goods[Currency.ENERGY] - extra.energy
        party.profit[ProfitPart.CONSUMABLES] -= extra.stims + energy_spent * step.worth[Currency.ENERGY]
        before = spent_gear(member, carried) if uses(fight, Feature.VALUES) else 0
        save_carried_state(fight, member, carried)
        if uses(fight, Feature.VALUES):
            chips = value_of_gear(fight, member, spent_gear(member, carried) & ~before)
            party.profit[ProfitPart.GEAR] -= chips
            measures[Measure.CHIPS_LOST] += chips + extra.stims


@inline
def _count_losses(fight: Fight, member: PartyMember, before: CarriedState) -> None:
    combatant, extra = fight.combatants[member.combatant], fight.extras[member.combatant]
    measures, health = party_of(fight).measures.values, starting_health(fight, member, before)
    measures[Measure.WIPE] &= combatant.health == 0
    measures[Measure.DOWN] += (health > 0) & (combatant.health == 0)
    measures[Measure.DEAD] += extra.dead & (not before.dead)
    measures[Measure.HEALTH_LOST] += max(0, health - combatant.health)
    if member.durability_mask >> ARMOUR & 1:
        measures[Measure.ARMOUR_LOST] += before.durability[ARMOUR] - combatant.durability[ARMOUR]
    measures[Measure.GRIT_SPENT] += before.grit - extra.grit
