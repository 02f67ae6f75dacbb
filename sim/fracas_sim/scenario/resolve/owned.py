"""The abilities that a member has: those that it lists, and then the effects of its weapons (N9)."""

from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.scenario_pb2 import Member


class OwnedAbility(NamedTuple):
    path_suffix: str  # After its member's path.
    ability: Ability  # For an effect, a copy with its `when` and its name filled in.
    weapon_slot: int | None
    written: Ability  # The message in the member itself.


def owned(member: Member) -> list[OwnedAbility]:
    listed = member.abilities.items[:] if member.HasField("abilities") else ()  # A slice is quicker to loop over.
    found = [OwnedAbility(f".abilities.items[{n}]", one, None, one) for n, one in enumerate(listed)] if listed else []
    for slot, weapon in enumerate(member.weapons.items[:]):
        for n, effect in enumerate(weapon.effects.items) if weapon.HasField("effects") else ():
            filled = Ability(name=f"effect {n + 1}")
            filled.MergeFrom(effect)
            filled.when, filled.use = effect.when or Ability.WHEN_HITS, effect.use or Ability.USE_PASSIVE
            found.append(OwnedAbility(f".weapons.items[{slot}].effects.items[{n}]", filled, slot, effect))
    return found
