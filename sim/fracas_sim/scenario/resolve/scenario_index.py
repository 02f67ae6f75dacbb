"""Lists the parts of a filled-in scenario once, for the many checks that go through them."""

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.formats import scalars
from fracas_sim.scenario.resolve.owned import OwnedAbility, owned
from fracas_sim.scenario.resolve.roster import members_of


class ScenarioIndex:
    """Each part comes with its path."""

    def __init__(self, scenario: Scenario) -> None:
        self.members = members_of(scenario)
        # Every ability, effect of a weapon and mutation.
        self.abilities = [(path + one.path_suffix, one) for path, _, member in self.members for one in owned(member)]
        for slot, mutation in enumerate(scenario.chaos.mutations[:]):
            self.abilities.append((f"chaos.mutations[{slot}]", OwnedAbility("", mutation, None, mutation)))
        # Every condition, as it was written.
        givers = [(path, one.written) for path, one in self.abilities if one.written.HasField("condition")]
        self.conditions = [(f"{path}.condition", ability.condition) for path, ability in givers]
        # The words that anyone resists, or is vulnerable or immune to, in their first spelling, by their folded form.
        self.damage_types: dict[str, str] = {}
        for path, _side, member in self.members:
            if stated := member.state.conditions:
                self.conditions += [(f"{path}.state.conditions[{slot}]", one) for slot, one in enumerate(stated)]
            if member.resists or member.vulnerable or member.immune:
                for word in *member.resists, *member.vulnerable, *member.immune:
                    self.damage_types.setdefault(scalars.fold(word), word)
