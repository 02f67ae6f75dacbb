"""Turns a replay's events into readable text. The golden files in the tests hold its exact output."""

from collections.abc import Iterable, Iterator

from fracas.v1.replay_pb2 import Event
from fracas_cli.story.abilities import Abilities
from fracas_cli.story.actions import Actions
from fracas_cli.story.attacks import Attacks
from fracas_cli.story.effects import Effects
from fracas_cli.story.phases import Phases
from fracas_cli.story.rolls import Rolls
from fracas_sim.errors import escape_unprintable


class Narrator(Phases, Actions, Attacks, Abilities, Rolls, Effects):
    """A method for each kind of event, named as in `Event`."""

    def tell(self, event: Event) -> Iterator[str]:
        """The next event's lines, which are safe for a terminal. A kind that a newer server sends has none."""
        if kind := event.WhichOneof("kind"):
            self.previous, self.event = self.event, event
            yield from map(escape_unprintable, getattr(self, kind)(getattr(event, kind)))


def narrate(events: Iterable[Event]) -> Iterator[str]:
    narrator = Narrator()
    for event in events:
        yield from narrator.tell(event)
