"""A scenario's fights as work for a `Runner`."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.kernel.state import Fight
from fracas_sim.run.slices import actions_per_slice
from fracas_sim.run.totals import Collector, Totals
from fracas_sim.scenario.encounter import Encounter, check_scenario
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems, refusal

FILLED_BYTES = limits.SCENARIO_BYTES + limits.REQUEST_BYTES  # A scenario and what it inherits: all that a record holds.


def checked(scenario: Scenario, cancel: Cancel, *, warns: bool = True) -> Encounter:
    """For a scenario whose bestiary entries are filled in. Raises `InvalidInput`."""
    if scenario.ByteSize() > FILLED_BYTES:
        raise refusal(f"with its entries and changes, the scenario is over the limit of {FILLED_BYTES:,} bytes")
    return check_scenario(scenario, Problems(cancel), warns=warns)


class Table:
    """A record that is ready to play a scenario."""

    def __init__(self, scenario: bytes, seed: int, cancel: Cancel) -> None:
        engine.load()
        self.fight: Fight = pack(checked(Scenario.FromString(scenario), cancel, warns=False), cancel)
        self.fight.now.seed, self._budget = seed, actions_per_slice(self.fight)

    def slices(self, start: int, stop: int) -> Iterator[int]:
        """Play those fights. After each slice, it yields the number of the first that has not ended."""
        now = self.fight.now
        now.number, now.last_number = start, stop
        while now.number < stop:
            now.budget = self._budget
            engine.play(self.fight)
            yield now.number


@dataclass(frozen=True)
class Fights:
    """The whole tally, as an estimate needs it."""

    scenario: bytes
    seed: int
    weight = 1

    def open(self, cancel: Cancel) -> "_Tallier":
        return _Tallier(Table(self.scenario, self.seed, cancel))

    def from_bytes(self, data: bytes) -> Totals:
        return Totals.from_bytes(data)


class _Tallier:
    def __init__(self, table: Table) -> None:
        self._table, self._collector = table, Collector(table.fight)

    def play(self, start: int, stop: int) -> Generator[None, None, Totals]:
        totals: Totals | None = None
        for reached in self._table.slices(start, stop):
            if reached > start:
                more, start = self._collector.collect(start, reached), reached
                totals = more if totals is None else totals.followed_by(more)
            yield
        assert totals is not None
        return totals
