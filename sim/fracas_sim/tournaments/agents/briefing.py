"""Builds an agent's briefing. It must not reveal the seed, luck pools or anyone's orders."""

from fracas.v1.agent_pb2 import Briefing, CombatantSheet
from fracas_sim import rulesets
from fracas_sim.tournaments.agents.sheets import build_ability_sheet, fill_sheet
from fracas_sim.tournaments.lineups import Lineup

MAX_SHEET_BYTES = 1 << 20  # Of all the sheets of one briefing.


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
        sheet = briefing.combatants.add()
        if who and (entry.side, index) == (encounter.combatants[who - 1].side, indices[who - 1]):
            sheet.CopyFrom(briefing.combatants[who - 1])
        else:
            fill_sheet(sheet, who, encounter, lineup.template)
        size = arena.sizes[who] if arena else 1
        sheet.ClearField("door")
        sheet.MergeFrom(
            CombatantSheet(label=entry.label, side=entry.side, member=index, size=size, door=doors.get(who))
        )
    counts_actions = not rulesets.has_ap(encounter.rules)
    for slot, mutation in enumerate(encounter.scenario.chaos.mutations):
        packed = lineup.template.abilities[slot]
        briefing.mutations.append(build_ability_sheet(mutation, slot, packed, counts_actions, encounter.rules))
    if sum(sheet.ByteSize() for sheet in briefing.combatants) > MAX_SHEET_BYTES:
        _remove_text(briefing)
    return briefing


def _remove_text(briefing: Briefing) -> None:
    """Every copy of a member repeats its names and dice, which could make a response too large for gRPC."""
    for sheet in briefing.combatants:
        for weapon in sheet.weapons:
            weapon.name = weapon.damage = weapon.type = weapon.to_hit = ""
        for ability in sheet.abilities:
            ability.name = ability.damage = ability.type = ability.heal = ""
