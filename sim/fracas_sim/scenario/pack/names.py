"""Maps the kernel's indices back to the scenario's names."""

from fracas.v1.replay_pb2 import CombatantRef, ItemRef
from fracas_sim.kernel.model.setup import ARMOUR, FISTS, SHIELD
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, conditions, defaults


class Names:
    def __init__(self, encounter: Encounter) -> None:
        scenario, self._rules, self._combatants = encounter.scenario, encounter.rules, encounter.combatants
        self.combatants = [CombatantRef(index=n, id=s.member.id, label=s.label) for n, s in enumerate(self._combatants)]
        self.mutations = [abilities.name(mutation, n) for n, mutation in enumerate(scenario.chaos.mutations)]
        self.objectives = [defaults.objective_name(o, n) for s in scenario.sides for n, o in enumerate(s.objectives)]
        self.doors = (
            [door.name for door in encounter.arena.map.doors] if encounter.arena and encounter.arena.map else []
        )
        self.conditions: dict[int, str] = {}  # By source, in the first spelling used.
        for _path, condition in conditions.conditions_of(scenario):
            self.conditions.setdefault(encounter.conditions.sources[conditions.source_of(condition)], condition.name)

    def ability(self, who: int, slot: int) -> str:
        return abilities.name(self._combatants[who].member.abilities.items[slot], slot)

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
