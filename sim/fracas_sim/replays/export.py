"""A moment of a fight, or an agent's observation of one, written as a scenario."""

from collections.abc import Iterator

from fracas.v1.simulator_pb2 import (
    ExportObservationRequest,
    ExportObservationResponse,
    ExportTurnRequest,
    ExportTurnResponse,
)
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import invalid_input
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.formats.writer import write_scenario
from fracas_sim.kernel.model.action_kinds import FURTHER_ATTACK, NO_ACTION
from fracas_sim.kernel.model.state import Fight
from fracas_sim.replays.observed_fight import observed_scenario
from fracas_sim.replays.playback import Playback, open_playback
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.pack.unpack import unpack_scenario
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES


def export_turn(
    request: ExportTurnRequest, pool: ThreadPool, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> ExportTurnResponse:
    turn, is_mid_turn = request.turn if request.HasField("turn") else 1, request.HasField("after_actions")
    if turn < 1:
        raise invalid_input("turns are numbered from 1", "turn")
    if request.after_actions < 0:
        raise invalid_input("this must be at least 0", "after_actions")
    playback = open_playback(request.replay, pool, cancel, chain)
    if not playback.skip_to_turn(turn):
        raise invalid_input(f"this fight has only {playback.fight.turn.number:,} turns", "turn")
    if is_mid_turn:
        _skip_actions(playback, request.after_actions)
    scenario = unpack_scenario(playback.encounter, playback.fight, mid_turn=is_mid_turn)
    return ExportTurnResponse(scenario=scenario, scenario_text=write_scenario(scenario, cancel))


def export_observation(request: ExportObservationRequest, cancel: Cancel) -> ExportObservationResponse:
    scenario = observed_scenario(request, cancel)
    text = write_scenario(scenario, cancel) if request.text else ""
    return ExportObservationResponse(scenario=scenario, scenario_text=text)


def each_step(playback: Playback) -> Iterator[int | None]:
    """Play on from the start of a turn, with a pause before each step.

    Where an actor is about to choose, this yields the actions that it has taken in its turn, counting any that the
    rules forced. Before any other step it yields None.
    """
    fight = playback.fight
    turn, taken = fight.turn.number, 0
    while playback.goes_on:
        yield taken if _is_about_to_choose(fight) else None
        playback.step()
        taken = taken + (fight.last_action.kind > NO_ACTION) if fight.turn.number == turn else 0
        turn = fight.turn.number


def _is_about_to_choose(fight: Fight) -> bool:
    """An attack that is paid for is forced, until its target is down or its weapon is spent (N3)."""
    turn = fight.turn
    if turn.forced_action != FURTHER_ATTACK:
        return turn.forced_action == NO_ACTION
    actor, extra = fight.combatants[turn.actor], fight.extras[turn.actor]
    has_target = turn.attack_target != turn.actor and fight.combatants[turn.attack_target].health > 0
    has_weapon = (actor.usable & ~extra.empty_clips) >> turn.attack_slot & 1
    return not (extra.fleeing or (has_target and has_weapon))


def _skip_actions(playback: Playback, count: int) -> None:
    """Pause at this turn's first decision after that many actions."""
    turn, most = playback.fight.turn.number, None
    for taken in each_step(playback):
        if playback.fight.turn.number != turn:
            break
        if taken is not None and taken >= count:
            return
        most = most if taken is None else taken
    if most is None:
        raise invalid_input(f"the actor has nothing to decide in turn {turn:,}; leave this out", "after_actions")
    raise invalid_input(f"this must be at most {most:,}, where turn {turn:,} has its last decision", "after_actions")
