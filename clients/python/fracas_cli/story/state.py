"""The narrator's state, such as each combatant's health, and formatting helpers."""

from collections.abc import Iterator

from fracas.v1 import replay_pb2 as pb
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Square


def pluralise(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def format_square(at: Square) -> str:
    return f"[{at.x}, {at.y}]"


def in_brackets(*notes: str) -> str:
    """The notes that are not empty, in brackets."""
    return f" ({', '.join(filter(None, notes))})" if any(notes) else ""


def format_cost(ap: int, actions: int) -> str:
    return f"{ap} AP" if ap else pluralise(actions, "action") if actions else ""


class StoryState:
    def __init__(self) -> None:
        self.start = pb.FightStarted()  # Our own copy, in which health and doors are kept up to date.
        self.event = self.previous = pb.Event()
        self.actor: int | None = None  # Whose turn it is.
        self.has_paid_for_test = False  # If so, the actor's next attack has no cost, but is not a further attack.
        self._heading = ""

    @property
    def label(self) -> str:
        return self.event.combatant.label

    @property
    def combatant(self) -> pb.Combatant:
        return self.start.combatants[self.event.combatant.index]

    @property
    def is_actor(self) -> bool:
        return self.actor in (None, self.event.combatant.index)

    @property
    def rules(self) -> HouseRules:
        return self.start.switches

    def format_health(self, points: int) -> str:
        if self.rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
            return pluralise(points, "Life Point")
        return f"{points} health"

    def section(self, heading: str) -> Iterator[str]:
        """The lines that start a section, unless it is already the current one."""
        if heading != self._heading:
            self._heading = heading
            yield ""
            yield heading

    def round_section(self) -> Iterator[str]:
        return self.section(f"Round {self.event.round}")

    def action_line(self, text: str) -> str:
        """A line about something that the event's combatant does. It is named only outside its own turn."""
        return f"    {text[0].upper()}{text[1:]}" if self.is_actor else self.effect_line(text)

    def effect_line(self, text: str) -> str:
        """A line about the event's combatant. Within a round it is indented under the action that caused it."""
        return f"{'      ' if self._heading.startswith('Round') else '  '}{self.label} {text}"
