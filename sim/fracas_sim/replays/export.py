"""A fight at the start of one of its turns, written as a scenario."""

from fracas.v1.simulator_pb2 import ExportTurnRequest, ExportTurnResponse
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import invalid_input
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.execution.time_slices import actions_per_slice
from fracas_sim.formats.writer import write_scenario
from fracas_sim.replays.replay import open_fight, take_actions
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.pack.unpack import unpack_scenario
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES


def export_turn(
    request: ExportTurnRequest, pool: ThreadPool, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> ExportTurnResponse:
    turn = request.turn if request.HasField("turn") else 1
    if turn < 1:
        raise invalid_input("turns are numbered from 1", "turn")
    encounter, fight, _effort = open_fight(request.replay, pool, cancel, chain)
    slice_budget = actions_per_slice(fight)
    while fight.turn.number < turn:
        cancel.check()
        # A turn takes at least one action, so this never runs past the start of the one asked for.
        if not take_actions(fight, min(slice_budget, turn - fight.turn.number), cancel, slice_budget):
            raise invalid_input(f"this fight has only {fight.turn.number:,} turns", "turn")
    scenario = unpack_scenario(encounter, fight)
    return ExportTurnResponse(scenario=scenario, scenario_text=write_scenario(scenario, cancel))
