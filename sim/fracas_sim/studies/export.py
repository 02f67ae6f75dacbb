"""A fight at the start of one of its turns, stated as a scenario."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Area, Armour, Member, MemberState, Scenario, Shield, Square, Weapon
from fracas.v1.simulator_pb2 import ExportTurnRequest, ExportTurnResponse
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.state import ARMOUR, BULLETS, SHIELD, Body, Edges, Fight
from fracas_sim.run.slices import actions_per_slice
from fracas_sim.scenario import defaults, roster
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN, Encounter
from fracas_sim.scenario.fields import FORMAT_VERSION
from fracas_sim.scenario.problems import refusal
from fracas_sim.scenario.writer import write_scenario
from fracas_sim.studies.replay import open_fight, take_actions


def export_turn(request: ExportTurnRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> ExportTurnResponse:
    turn = request.turn if request.HasField("turn") else 1
    if turn < 1:
        raise refusal("turns are numbered from 1", "turn")
    encounter, fight = open_fight(request.replay, cancel, shelf, watched=False)
    most = actions_per_slice(fight)
    while fight.now.turn < turn:
        cancel.check()
        # A turn takes at least one action, so this never runs past the start of the one asked for.
        if not take_actions(fight, min(most, turn - fight.now.turn)):
            raise refusal(f"this fight has only {fight.now.turn:,} turns", "turn")
    scenario = _snapshot(encounter, fight)
    return ExportTurnResponse(scenario=scenario, scenario_text=write_scenario(scenario))


def _snapshot(encounter: Encounter, fight: Fight) -> Scenario:
    scenario = Scenario()
    scenario.CopyFrom(encounter.scenario)
    scenario.format_version = FORMAT_VERSION
    for field in "first", "distance", "progress":
        scenario.ClearField(field)
    for side in scenario.sides:
        side.ClearField("members")
    for who, seat in enumerate(encounter.seats):
        member = scenario.sides[seat.side].members.add()
        member.CopyFrom(seat.member)
        member.ClearField("count")
        member.name, member.at.x, member.at.y = seat.name, fight.field.x[who], fight.field.y[who]
        _state_member(member, fight.bodies[who], encounter.rules)
    labels = [seat.label for seat in roster.seat_everyone(scenario)]
    progress, now = scenario.progress, fight.now
    progress.round, progress.next = now.round, labels[now.actor]
    progress.order.extend(labels[who] for who in fight.setup.orders[now.order].places[: len(labels)])
    progress.field.CopyFrom(_area(now.edges))
    return scenario


def _area(edges: Edges) -> Area:
    return Area(min=Square(x=edges.west, y=edges.south), max=Square(x=edges.east, y=edges.north))


def _state_member(member: Member, body: Body, rules: HouseRules) -> None:
    """Write only what differs from a fresh start."""
    state = MemberState(
        health_lost=defaults.health(member, rules) - body.health or None,
        down=body.health == 0 or None,
        bonus_ap=body.bonus_ap or None,
        was_hit=bool(body.used >> ARMOUR & 1) or None,
    )
    member.ClearField("state")
    if state.ByteSize():
        member.state.CopyFrom(state)
    if member.HasField("bullets"):
        member.bullets = body.ammunition[BULLETS]
    items: list[tuple[int, Armour | Shield | Weapon]] = [(ARMOUR, member.armour), (SHIELD, member.shield)]
    for slot, item in [*items, *enumerate(member.weapons.items)]:
        if item.HasField("durability"):
            item.durability = body.durability[slot]
    for slot, weapon in enumerate(member.weapons.items):
        if weapon.HasField("shots"):
            weapon.shots = body.ammunition[slot]
        if body.used >> slot & 1:
            weapon.used = True
