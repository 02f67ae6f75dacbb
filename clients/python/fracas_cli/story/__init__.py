"""Turns a replay's events into readable text. The golden files in the tests hold its exact output."""

from collections.abc import Iterable, Iterator

from fracas.v1.replay_pb2 import Event
from fracas_cli.story.actions import Actions
from fracas_cli.story.effects import Effects
from fracas_cli.story.phases import Phases
from fracas_cli.story.rolls import Rolls
from fracas_sim.errors import escape_unprintable


class _Narrator(Phases, Actions, Rolls, Effects):
    """A method for each kind of event, named as in `Event`."""


def narrate(events: Iterable[Event]) -> Iterator[str]:
    """Lines that are safe for a terminal. Events of a kind that a newer server sends are skipped."""
    narrator = _Narrator()
    for event in events:
        if kind := event.WhichOneof("kind"):
            narrator.previous, narrator.event = narrator.event, event
            yield from map(escape_unprintable, getattr(narrator, kind)(getattr(event, kind)))
