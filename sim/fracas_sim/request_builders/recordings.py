"""Reads the recording of a match or a tournament, on the caller's side."""

from collections.abc import Iterator

from fracas.v1.agent_pb2 import Match
from fracas.v1.record_pb2 import FightResult, Recording
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tournament_pb2 import Tournament
from fracas_sim.errors import invalid_input
from fracas_sim.replays.recordings.answers import pages_with
from fracas_sim.replays.recordings.numbering import fight_result, numbering_of
from fracas_sim.scenario.random_parties import generated_match


def list_fights(result: Match | Tournament) -> Iterator[FightResult]:
    """The scenario, players and winner of each fight, up to the first 100,000. Raises `InvalidInput`."""
    recording = _recording_of(result)
    numbering = numbering_of(recording)
    return (fight_result(numbering, fight, outcome) for fight, outcome in enumerate(recording.outcomes))


def recording_for(result: Match | Tournament, fight: int) -> Recording:
    """Without the pages that the fight does not need, so that it fits in a request. The last says where they end."""
    whole = _recording_of(result)
    fields = {field.name: value for field, value in whole.ListFields()}
    fields["answer_pages"] = pages_with(whole.answer_pages, fight) or whole.answer_pages[-1:]
    return Recording(**fields)


def scenario_of(result: Match | Tournament, fight: int) -> Scenario:
    """With its bestiary entries filled in. The fight is one that has been replayed, so the recording is valid."""
    recorded = result.recording.scenarios[numbering_of(result.recording).locate(fight)[0]]
    return generated_match(recorded.party) if recorded.HasField("party") else recorded.scenario


def _recording_of(result: Match | Tournament) -> Recording:
    if not isinstance(result, Match | Tournament):
        raise TypeError(f"a result is a Match or a Tournament, not {type(result).__name__}")
    if not result.HasField("recording"):
        raise invalid_input("this result has no recording of its fights; an earlier Fracas kept none, so play it again")
    return result.recording
