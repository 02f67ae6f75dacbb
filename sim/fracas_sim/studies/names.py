"""What a scenario calls the things that the kernel knows by number."""

from fracas.v1.replay_pb2 import CombatantRef, ItemRef
from fracas_sim.kernel.sheets import ARMOUR, FISTS, SHIELD
from fracas_sim.scenario import abilities, conditions, defaults
from fracas_sim.scenario.encounter import Encounter


class Names:
    def __init__(self, encounter: Encounter) -> None:
        scenario, self._rules, self._seats = encounter.scenario, encounter.rules, encounter.seats
        self.combatants = [CombatantRef(index=n, id=s.member.id, label=s.label) for n, s in enumerate(self._seats)]
        self.mutations = [abilities.name(mutation, n) for n, mutation in enumerate(scenario.chaos.mutations)]
        self.objectives = [
            defaults.objective_name(o, n) for side in scenario.sides for n, o in enumerate(side.objectives)
        ]
        self.conditions: dict[int, str] = {}  # By source, as it was first spelt.
        for _path, condition in conditions.conditions_of(scenario):
            self.conditions.setdefault(encounter.glossary.sources[conditions.source_of(condition)], condition.name)

    def ability(self, who: int, slot: int) -> str:
        return abilities.name(self._seats[who].member.abilities.items[slot], slot)

    def item(self, who: int, item: int) -> ItemRef:
        member = self._seats[who].member
        if item == FISTS:
            return ItemRef(kind=ItemRef.KIND_FISTS, name=defaults.fists(self._rules).name)
        if item == ARMOUR:
            return ItemRef(kind=ItemRef.KIND_ARMOUR, name=member.armour.name or "armour")
        if item == SHIELD:
            return ItemRef(kind=ItemRef.KIND_SHIELD, name=member.shield.name or "shield")
        return ItemRef(
            kind=ItemRef.KIND_WEAPON, index=item, name=defaults.weapon_name(member.weapons.items[item], item)
        )
