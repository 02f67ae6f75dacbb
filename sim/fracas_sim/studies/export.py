"""A fight at the start of one of its turns, stated as a scenario."""

from fracas.v1.simulator_pb2 import ExportTurnRequest, ExportTurnResponse
from fracas_sim.cancelling import Cancel
from fracas_sim.run.slices import actions_per_slice
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN
from fracas_sim.scenario.problems import refusal
from fracas_sim.scenario.writer import write_scenario
from fracas_sim.studies.replay import open_fight, take_actions
from fracas_sim.studies.snapshot import snapshot


def export_turn(request: ExportTurnRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> ExportTurnResponse:
    turn = request.turn if request.HasField("turn") else 1
    if turn < 1:
        raise refusal("turns are numbered from 1", "turn")
    encounter, fight = open_fight(request.replay, cancel, shelf)
    most = actions_per_slice(fight)
    while fight.now.turn < turn:
        cancel.check()
        # A turn takes at least one action, so this never runs past the start of the one asked for.
        if not take_actions(fight, min(most, turn - fight.now.turn), cancel, most):
            raise refusal(f"this fight has only {fight.now.turn:,} turns", "turn")
    scenario = snapshot(encounter, fight)
    return ExportTurnResponse(scenario=scenario, scenario_text=write_scenario(scenario, cancel))
