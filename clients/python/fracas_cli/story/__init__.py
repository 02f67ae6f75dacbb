"""A replay, told as a story."""

from collections.abc import Iterable, Iterator

from fracas.v1.replay_pb2 import Event
from fracas_cli.story.actions import Actions
from fracas_cli.story.effects import Effects
from fracas_cli.story.frame import Frame
from fracas_cli.story.rolls import Rolls
from fracas_sim.scenario.problems import plain


class _Teller(Frame, Actions, Rolls, Effects):
    """A method for each kind of event, named as in `Event`."""


def tell_story(events: Iterable[Event]) -> Iterator[str]:
    """Lines that are safe for a terminal. Events of a kind that a newer server sends are skipped."""
    teller = _Teller()
    for event in events:
        if kind := event.WhichOneof("kind"):
            teller.previous, teller.event = teller.event, event
            yield from map(plain, getattr(teller, kind)(getattr(event, kind)))
