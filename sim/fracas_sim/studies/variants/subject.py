"""What a study plays: one fight, or a day of them. Every kind of study sees both through `Subject`."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.model.state import Fight
from fracas_sim.planning.games import Game
from fracas_sim.planning.search import SearchState
from fracas_sim.scenario.plans.choices import searching_styles
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.studies.variants.paths import Match

if TYPE_CHECKING:
    from fracas_sim.studies.variants.changes import AxisValue, Edit


class Validated(NamedTuple):
    fights: Sequence[Encounter]
    warnings: Sequence[str] = ()  # Besides those of the fights.


class PreparedRows(Protocol):
    @property
    def record(self) -> Fight:
        """The one that gets a row of measures for each fight or day, if it has `rows`."""

    def slices(self, start: int, stop: int) -> Iterator[object]:
        """Play those fights or days, yielding after each time slice."""

    def take_out_of_time(self) -> int:
        """How many fights have run out of time since the last call."""


class RowSource(Hashable, Protocol):
    """A frozen dataclass of bytes, as `Work` is."""

    @property
    def fights(self) -> int:
        """In each row."""

    def open(self, seed: int, cancel: Cancel) -> PreparedRows:
        """Raises `InvalidInput` if it cannot be played."""


class Subject(Protocol):
    """It is immutable, and equal to any other that plays the same."""

    @property
    def scenario(self) -> Scenario:
        """The study's scenario, with every change to the party and to the rules."""

    @property
    def fights(self) -> Sequence[Scenario]: ...

    def changed(self, edits: Iterable["AxisValue"]) -> "Subject":
        """Not yet validated. Raises `ParseError`."""

    def count_changes(self, edit: "Edit") -> int:
        """As `Edit.apply` counts them. Raises `ParseError`."""

    def find(self, path: str) -> list[Match]:
        """What the path matches, to be read and not changed. Raises `ParseError` if that is nothing."""

    def validate(self, cancel: Cancel, *, warns: bool = True) -> Validated:
        """Raises `InvalidInput`. It is quicker if its fights need no warnings."""

    def game(self) -> Game: ...
    def with_plans(self, state: SearchState | None) -> "Subject": ...
    def rows(self) -> RowSource: ...


def styles_to_search(subject: Subject) -> set[int]:
    return set[int]().union(*map(searching_styles, subject.fights))
