"""A party member's health as a fight of a day starts. It is a plain function, so that a replay can call it too."""

from fracas_sim.kernel.model.day import CarriedState, PartyMember
from fracas_sim.kernel.model.state import Fight


def starting_health(fight: Fight, member: PartyMember, carried: CarriedState) -> int:
    """Where full health is higher or lower than between fights, the damage taken stays. So does being down."""
    difference = fight.fresh_extras[member.combatant].full_health - member.full_health
    return max(0, carried.health + difference) * (carried.health > 0)
