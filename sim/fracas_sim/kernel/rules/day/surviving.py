"""Whether the day goes on after a fight, and what the fight cost."""

from fracas_sim.kernel.codes import Feature, Left
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.day.carrying import keep_kit, starting_health
from fracas_sim.kernel.rules.day.party import kit_of, party_of
from fracas_sim.kernel.rules.day.value import spent_gear, value_of_gear
from fracas_sim.kernel.sheets import BULLETS, ENDLESS
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import Good, Part, Resource


@rule
def can_take_the_field(fight: Fight) -> bool:
    """A party with nobody standing loses the fight unfought."""
    health = 0
    for member in range(fight.step.members):
        health += starting_health(fight, fight.step.travellers[member], kit_of(fight, member))
    return health > 0


@rare
def leave_the_field(fight: Fight) -> None:
    """The party survives if someone is standing or has fled. Then all who are not dead go on together."""
    step, party = fight.step, party_of(fight)
    party.goes_on, party.may_loot = False, fight.now.winner == 0
    if uses(fight, Feature.LUCK):
        party.tokens, party.tokens_spent = fight.now.tokens[0], fight.now.tokens_spent[0]
    for member in range(step.members):
        traveller, kit = step.travellers[member], kit_of(fight, member)
        body, extra = fight.bodies[traveller.seat], fight.extras[traveller.seat]
        party.goes_on |= (body.health > 0) & (extra.left != Left.SURRENDERED)
        party.has_dead |= extra.dead & (not kit.dead)
        bullets = kit.goods[Good.BULLETS] if (traveller.counted >> Resource.BULLETS) & 1 else ENDLESS
        party.profit[Part.BULLETS] -= (bullets - body.ammunition[BULLETS]) * step.worth[Good.BULLETS]
        party.profit[Part.CONSUMABLES] -= (
            extra.stims + (kit.goods[Good.ENERGY] - extra.energy) * step.worth[Good.ENERGY]
        )
        before = spent_gear(traveller, kit) if uses(fight, Feature.VALUES) else 0
        keep_kit(fight, traveller, kit)
        if uses(fight, Feature.VALUES):
            party.profit[Part.GEAR] -= value_of_gear(fight, traveller, spent_gear(traveller, kit) & ~before)
