"""What the teller knows of the fight so far, and the words that its rules call for."""

from collections.abc import Iterator

from fracas.v1 import replay_pb2 as pb
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Square


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def square(at: Square) -> str:
    return f"[{at.x}, {at.y}]"


def aside(*notes: str) -> str:
    """The notes that are not empty, in brackets."""
    return f" ({', '.join(filter(None, notes))})" if any(notes) else ""


def cost(ap: int, actions: int) -> str:
    return f"{ap} AP" if ap else counted(actions, "action") if actions else ""


class Scene:
    def __init__(self) -> None:
        self.start = pb.FightStarted()  # Our own copy, in which health is kept up to date.
        self.event = self.previous = pb.Event()
        self._heading = ""

    @property
    def who(self) -> str:
        return self.event.combatant.label

    @property
    def combatant(self) -> pb.Combatant:
        return self.start.combatants[self.event.combatant.index]

    @property
    def rules(self) -> HouseRules:
        return self.start.switches

    def health(self, points: int) -> str:
        if self.rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
            return counted(points, "Life Point")
        return f"{points} health"

    def under(self, heading: str) -> Iterator[str]:
        """The heading, unless the story is under it already."""
        if heading != self._heading:
            self._heading = heading
            yield ""
            yield heading

    def effect(self, text: str) -> str:
        """A line about what befell the event's combatant. Within a round it stands under the action that caused it."""
        return f"{'      ' if self._heading.startswith('Round') else '  '}{self.who} {text}"
