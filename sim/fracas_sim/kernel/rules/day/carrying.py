"""What carries from one fight to the next (G7). All else starts each fight as the scenario has it."""

from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import lowest_bit
from fracas_sim.kernel.rules.day.party import kit_of, party_of
from fracas_sim.kernel.rules.weapons import rearm
from fracas_sim.kernel.sheets import BULLETS
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import Good, Kit, Resource, Traveller


@rule
def starting_health(fight: Fight, traveller: Traveller, kit: Kit) -> int:
    """Where full health is higher or lower than between fights, the damage taken stays. So does being down."""
    more = fight.fresh_extras[traveller.seat].full_health - traveller.full_health
    return max(0, kit.health + more) * (kit.health > 0)


@rare
def bring_harm(fight: Fight, traveller: Traveller, kit: Kit) -> None:
    body, extra = fight.bodies[traveller.seat], fight.extras[traveller.seat]
    body.health, extra.dead, extra.grit = starting_health(fight, traveller, kit), kit.dead, kit.grit
    if uses(fight, Feature.WOUNDS):
        extra.wounds, extra.shock = kit.wounds, kit.shock
        extra.stun = max(kit.stun, extra.full_health - kit.wounds - body.health)
        extra.menace.judged_with *= kit.wounds == fight.fresh_extras[traveller.seat].wounds  # The wounded roll less.


@rare
def keep_harm(fight: Fight, traveller: Traveller, kit: Kit) -> None:
    """Conditions end, and any health that they gave or took with them."""
    body, extra = fight.bodies[traveller.seat], fight.extras[traveller.seat]
    kit.health = max(0, body.health + traveller.full_health - extra.full_health) * (body.health > 0)
    kit.dead, kit.grit, kit.stun, kit.wounds, kit.shock = extra.dead, extra.grit, extra.stun, extra.wounds, extra.shock


@rare
def bring_kits(fight: Fight) -> None:
    """As a fight starts."""
    for member in range(fight.step.members):
        traveller, kit = fight.step.travellers[member], kit_of(fight, member)
        bring_harm(fight, traveller, kit)
        _move_gear(fight, traveller, kit, True)
        rearm(fight, fight.bodies[traveller.seat])


@rule
def bring_luck(fight: Fight) -> None:
    """Players know how many tokens they have spent since dawn, and still not how many they had (P7)."""
    fight.now.tokens[0], fight.now.tokens_spent[0] = party_of(fight).tokens, party_of(fight).tokens_spent


@rule
def keep_kit(fight: Fight, traveller: Traveller, kit: Kit) -> None:
    """Once it is over. A weapon that was seized comes back."""
    keep_harm(fight, traveller, kit)
    _move_gear(fight, traveller, kit, False)


@rare
def _move_gear(fight: Fight, traveller: Traveller, kit: Kit, into_fight: bool) -> None:
    body, extra = fight.bodies[traveller.seat], fight.extras[traveller.seat]
    extra.energy = kit.goods[Good.ENERGY] = kit.goods[Good.ENERGY] if into_fight else extra.energy
    if (traveller.counted >> Resource.BULLETS) & 1:
        bullets = kit.goods[Good.BULLETS] if into_fight else body.ammunition[BULLETS]
        body.ammunition[BULLETS] = kit.goods[Good.BULLETS] = bullets
    slots = traveller.wearing
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        body.durability[slot] = kit.durability[slot] = kit.durability[slot] if into_fight else body.durability[slot]
    slots = traveller.loaded
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        body.ammunition[slot] = kit.shots[slot] = kit.shots[slot] if into_fight else body.ammunition[slot]
    slots = traveller.powers
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        extra.uses[slot] = kit.uses[slot] = kit.uses[slot] if into_fight else extra.uses[slot]
