"""Maps the kernel's indices back to the scenario's names."""

from fracas.v1.replay_pb2 import CombatantRef, ItemRef
from fracas_sim.kernel.model.setup import ARMOUR, FISTS, FREE_ATTACK, SHIELD
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, attributes, conditions, defaults
from fracas_sim.scenario.resolve.owned import OwnedAbility


class Names:
    def __init__(self, encounter: Encounter) -> None:
        scenario, self._rules, self._combatants = encounter.scenario, encounter.rules, encounter.combatants
        self.combatants = [CombatantRef(index=n, id=s.member.id, label=s.label) for n, s in enumerate(self._combatants)]
        self.mutations = [abilities.name(mutation, n) for n, mutation in enumerate(scenario.chaos.mutations)]
        self.objectives = [defaults.objective_name(o, n) for s in scenario.sides for n, o in enumerate(s.objectives)]
        self.doors = (
            [door.name for door in encounter.arena.map.doors] if encounter.arena and encounter.arena.map else []
        )
        self.types = ["", *encounter.damage_types.values()]
        self.attributes = attributes.NAMES[self._rules.rolls]
        self._owned: dict[int, list[OwnedAbility]] = {}
        self.conditions: dict[int, str] = {}  # By source, in the first spelling used.
        for _path, condition in encounter.conditions.written:
            self.conditions.setdefault(encounter.conditions.sources[conditions.source_of(condition)], condition.name)

    def ability(self, who: int, slot: int) -> str:
        """A listed one, an effect of a weapon, or the free attack."""
        return abilities.name(abilities.FREE_ATTACK if slot == FREE_ATTACK else self.owned(who)[slot].ability, slot)

    def owned(self, who: int) -> list[OwnedAbility]:
        if who not in self._owned:
            self._owned[who] = abilities.owned(self._combatants[who].member)
        return self._owned[who]

    def item(self, who: int, item: int) -> ItemRef:
        member = self._combatants[who].member
        if item == FISTS:
            return ItemRef(kind=ItemRef.KIND_FISTS, name=defaults.fists(self._rules).name)
        if item == ARMOUR:
            return ItemRef(kind=ItemRef.KIND_ARMOUR, name=member.armour.name or "armour")
        if item == SHIELD:
            return ItemRef(kind=ItemRef.KIND_SHIELD, name=member.shield.name or "shield")
        name = defaults.weapon_name(member.weapons.items[item], item)
        return ItemRef(kind=ItemRef.KIND_WEAPON, index=item, name=name)
