"""The combatants as a fight starts: what its first event says of them, and what only the scenario says."""

from dataclasses import dataclass
from typing import Any

from fracas.v1.replay_pb2 import AbilityUsed, Combatant, FightStarted
from fracas.v1.scenario_pb2 import Member, MemberState, Scenario
from fracas_cli.reports.html.maps.scene import Scene, scene_of
from fracas_cli.reports.html.markup import printable
from fracas_sim.formats.scalars import enum_word
from fracas_sim.scenario.resolve import abilities, defaults, roster


@dataclass
class Token:
    """All about a combatant that the page shows and that can change."""

    x: int
    y: int
    health: int
    status: str  # standing, hidden, down, dead, fled, surrendered or absent.


class Cast:
    """`scenario` has its bestiary entries filled in, as `validate` returns it."""

    def __init__(self, start: FightStarted, scenario: Scenario) -> None:
        self.start, self._scenario, self._roster = start, scenario, roster.build_roster(scenario)
        self.members = [entry.member for entry in self._roster]

    def scene(self) -> Scene:
        return scene_of(self.start, roster.tasks_of(self._scenario))

    def tokens(self) -> list[Token]:
        pairs = zip(self.start.combatants, self.members, strict=True)
        return [Token(one.at.x, one.at.y, one.health, _first_status(one, member)) for one, member in pairs]

    def describe(self) -> list[dict[str, Any]]:
        """What never changes, for the script."""
        return [
            {
                "label": printable(combatant.ref.label),
                "side": combatant.side,
                "size": max(1, combatant.size),
                "fullHealth": max(1, combatant.health, defaults.health(member, self.start.switches)),
                "isObject": combatant.object,
                "door": combatant.door if combatant.HasField("door") else None,
            }
            for combatant, member in zip(self.start.combatants, self.members, strict=True)
        ]

    def ground_objects(self) -> list[int | None]:
        """For each rectangle of ground, the object that it lasts as long as."""
        index = roster.combatant_index(self._roster)
        return [index.find(ground.object) if ground.HasField("object") else None for ground in self.start.ground]

    def ability_radius(self, who: int, use: AbilityUsed) -> int | None:
        """None if it has no area."""
        member = self.members[who]
        if use.HasField("index"):
            candidates = [(use.index, member.abilities.items[use.index])]
        elif use.HasField("weapon"):
            owned = enumerate(abilities.owned(member))
            candidates = [(slot, one.ability) for slot, one in owned if one.weapon_slot == use.weapon.index]
        else:
            candidates = [] if use.free_attack else list(enumerate(self._scenario.chaos.mutations))
        ability = next((one for slot, one in candidates if abilities.name(one, slot) == use.name), None)
        return ability.radius if ability is not None and ability.HasField("radius") else None


def _first_status(combatant: Combatant, member: Member) -> str:
    if combatant.absent:
        return "absent"
    if combatant.left:
        return enum_word(MemberState.Left.DESCRIPTOR, combatant.left)
    if not combatant.health:
        return "dead" if member.state.dead else "down"
    return "hidden" if member.state.hidden else "standing"
