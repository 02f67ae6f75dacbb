"""The fights of a match or a tournament that are worth replaying."""

from collections.abc import Iterator

from fracas.v1.agent_pb2 import Match
from fracas.v1.record_pb2 import NotableFight
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.model import Heading, Note, Part, Table
from fracas_sim.formats.scalars import enum_word


def describe_notable_fights(result: Match | Tournament) -> Iterator[Part]:
    """A row for each player, with the number of each kind of fight."""
    numbers = {(notable.player, notable.kind): notable.fight for notable in result.notable_fights}
    if not (kinds := [kind for kind in NotableFight.Kind.values() if kind and any(kind == k for _, k in numbers)]):
        return
    names = [player.name for player in result.players] if isinstance(result, Tournament) else [agent_name(result)]
    rows = [[name, *(str(numbers.get((n, kind), "")) for kind in kinds)] for n, name in enumerate(names)]
    headings = [enum_word(NotableFight.Kind.DESCRIPTOR, kind).replace("_", " ") for kind in kinds]
    yield Heading("Fights worth replaying")
    yield Table(["", *headings], [row for row in rows if any(row[1:])])
    yield Note("To see one, save this result with --json, and run: fracas replay FILE --fight N")


def agent_name(match: Match) -> str:
    return next((player.name for player in match.recording.players if player.name), "agent")
