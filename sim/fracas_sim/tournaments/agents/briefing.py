"""Builds an agent's briefing. It must not reveal the seed, luck pools or anyone's orders."""

from fracas.v1.agent_pb2 import Briefing, CombatantSheet
from fracas_sim.tournaments.lineups import Lineup


def build_briefing(lineup: Lineup) -> Briefing:
    encounter, arena = lineup.encounter, lineup.encounter.arena
    briefing = Briefing(
        index=lineup.scenario_index, scenario=encounter.scenario, rules=encounter.rules, map=arena and arena.map
    )
    for side in briefing.scenario.sides:
        side.ClearField("luck_tokens")
        for part in side, *side.members:
            part.ClearField("tactics")
            part.ClearField("plan")
    sides = encounter.scenario.sides
    indices = [index for side in sides for index, member in enumerate(side.members) for _ in range(member.count or 1)]
    doors = {who: door for door, who in enumerate(arena.door_objects if arena else ())}
    for who, (entry, index) in enumerate(zip(encounter.combatants, indices, strict=True)):
        size = arena.sizes[who] if arena else 1
        sheet = CombatantSheet(label=entry.label, side=entry.side, member=index, size=size, door=doors.get(who))
        briefing.combatants.append(sheet)
    return briefing
