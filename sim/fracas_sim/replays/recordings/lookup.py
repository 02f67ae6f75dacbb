"""Finds one fight in a recording, which may come from anyone, and prepares its encounter."""

from typing import NamedTuple

from fracas.v1.record_pb2 import FightResult, RecordedPlayer, RecordedScenario, Recording
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.simulator_pb2 import ReplayRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits, rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, Problems, WrongEngineVersion, invalid_input, join_path
from fracas_sim.formats.source import strict_copy
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.replays.recordings.answers import MAX_FIGHT_BYTES, find_answers
from fracas_sim.replays.recordings.numbering import fight_result, numbering_of
from fracas_sim.scenario.players import prepare_with_tactics, read_orders
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.random_parties import generated_match


class FightSetup(NamedTuple):
    encounter: Encounter
    players: list[str]  # The name of each side's, or an empty one.
    agent_sides: list[int]
    seed: int
    dice_number: int
    effort: int
    answers: bytes
    result: FightResult | None  # If the recording has it.


def find_fight(request: ReplayRequest, cancel: Cancel) -> FightSetup:
    """Raises `InvalidInput`."""
    recording, fight = request.recording, request.fight
    _check_request(request)
    numbering = numbering_of(recording)
    if fight >= recording.fights:
        raise invalid_input(f"this result's fights are numbered from 0 to {recording.fights - 1:,}", "fight")
    index, seated, dice_number = numbering.locate(fight)
    path, players = f"recording.scenarios[{index}]", dict(enumerate(seated)) or {recording.agent_side: 0}
    scenario = _read_scenario(recording.scenarios[index], path)
    if not all(0 <= side < len(scenario.sides) for side in players) or len(seated) not in (0, len(scenario.sides)):
        raise invalid_input("its sides do not fit the recording's players", path)
    tactics = {side: _read_tactics(recording.players[n], f"recording.players[{n}]") for side, n in players.items()}
    agent_sides = [side for side, player in players.items() if recording.players[player].HasField("agent_orders")]
    answers = _find_answers(recording, fight) if agent_sides else b""
    try:
        encounter = prepare_with_tactics(scenario, tactics, Problems(cancel))
    except InvalidInput as error:
        errors = (Problem(field=join_path(f"{path}.scenario", p.field), message=p.message) for p in error.problems)
        raise InvalidInput(errors) from None
    names = [recording.players[players[side]].name if side in players else "" for side in range(len(scenario.sides))]
    outcome = recording.outcomes[fight : fight + 1]
    result = fight_result(numbering, fight, outcome) if outcome else None
    return FightSetup(encounter, names, agent_sides, recording.seed, dice_number, recording.effort, answers, result)


def _check_request(request: ReplayRequest) -> None:
    recording = request.recording
    if recording.engine_version != ENGINE_VERSION and recording.ByteSize():
        cause = f"version {recording.engine_version} played these fights, and this is engine version {ENGINE_VERSION}"
        raise WrongEngineVersion([Problem(field="recording.engine_version", message=f"{cause}, whose fights differ")])
    for name in "seed", "effort":
        if request.HasField(name) and getattr(request, name) != getattr(recording, name):
            cause = f"these fights were played with {name} {getattr(recording, name)}; leave this out"
            raise invalid_input(cause, name)
    if recording.effort > limits.EFFORT:
        raise invalid_input(f"this is over the limit of {limits.EFFORT:,}", "recording.effort")


def _read_scenario(recorded: RecordedScenario, path: str) -> Scenario:
    if recorded.HasField("scenario"):
        return recorded.scenario
    if not recorded.HasField("party"):
        raise invalid_input("the result had no room for this fight's scenario; put it here to replay the fight", path)
    if recorded.party.rules not in rulesets.PRESETS:
        raise invalid_input(f"this version does not know the value {recorded.party.rules}", f"{path}.party.rules")
    if not 1 <= recorded.party.size <= limits.PARTY_SIZE:
        raise invalid_input(f"this must be from 1 to the limit of {limits.PARTY_SIZE}", f"{path}.party.size")
    return generated_match(recorded.party)


def _read_tactics(player: RecordedPlayer, path: str) -> Tactics:
    problems = Problems()
    if len(player.name) > 2 * limits.NAME_LENGTH:  # A name that was taken has had a number added.
        problems.add_error(f"{path}.name", f"this is over the limit of {limits.NAME_LENGTH} characters")
    if player.HasField("agent_orders"):
        tactics = read_orders(player.agent_orders, None, f"{path}.agent_orders", problems)
    elif player.HasField("tactics"):
        tactics = strict_copy(player.tactics, f"{path}.tactics", problems)
    else:
        raise invalid_input("the result had no room for this player's tactics; put them here to replay the fight", path)
    problems.raise_errors()
    return tactics


def _find_answers(recording: Recording, fight: int) -> bytes:
    if (answers := find_answers(recording.answer_pages, fight)) is not None:
        return answers
    last = max((page.last_fight for page in recording.answer_pages), default=-1)
    cause = "every page is missing, and a large result's come before it in the stream"
    if last >= 0:
        cause = f"it has them up to fight {last:,}, but for any fight with over {MAX_FIGHT_BYTES >> 10} KiB of them"
    raise invalid_input(f"the recording does not have the agent's answers in fight {fight:,}: {cause}", "fight")
