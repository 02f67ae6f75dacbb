"""Days as work for a `Runner`. The kernel takes a batch of about a thousand days through each step in turn."""

import hashlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from fracas.v1.day_pb2 import Day
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.execution.time_slices import SLICE_NANOSECONDS, actions_per_slice
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.compiler.structs import address_of, allocate
from fracas_sim.kernel.model.day import MAX_BATCH_DAYS, MAX_BATCH_MEMBERS, DayBatch
from fracas_sim.kernel.model.enums import Status
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.tally import MEASURE_COUNT
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.studies.analysis.measures import Moments
from fracas_sim.studies.analysis.rows import add_rows, take_row_sums
from fracas_sim.studies.day.pack import DayPacker
from fracas_sim.studies.day.ranking import Ranking, rank_days
from fracas_sim.studies.day.totals import DaySums, DayTotals, take_sums

_PAYMENT_NANOSECONDS, _MEMBER_NANOSECONDS = 600, 10  # Rough cost of an action at a stop, with 100 dice of healing.


@dataclass(frozen=True)
class DayRows:
    day: bytes  # A `Day` in which each fight is only a complete scenario.
    dawn: bytes  # The `Scenario` for dawn and the stops.
    fights: int

    def open(self, seed: int, cancel: Cancel) -> "PreparedDay":
        prepared = PreparedDay(Day.FromString(self.day), Scenario.FromString(self.dawn), cancel)
        prepared.set_seed(seed)
        return prepared


@dataclass(frozen=True)
class DayWork:
    rows: DayRows
    seed: int

    @property
    def weight(self) -> int:
        return self.rows.fights

    def open(self, cancel: Cancel) -> "_PreparedDayWork":
        return _PreparedDayWork(self.rows.open(self.seed, cancel))

    def from_bytes(self, data: bytes) -> DayTotals:
        return DayTotals.from_bytes(data)


def _step_seed(seed: int, kind: str, number: int) -> int:
    """The seed of one step, which the kernel hashes with the day's number.

    Fights and stops are numbered separately, so that adding a stop does not change any fight's dice. The first fight
    has the same dice as an estimate.
    """
    if (kind, number) == ("fight", 0):
        return seed
    return int.from_bytes(hashlib.blake2b(f"{seed} {kind} {number}".encode(), digest_size=8).digest(), "little")


class PreparedDay:
    def __init__(self, day: Day, dawn: Scenario, cancel: Cancel) -> None:
        self._packer = packer = DayPacker(day, validate_resolved(dawn, cancel, warns=False), cancel)
        self.batch, self._out_of_time = allocate(DayBatch), 0
        self._steps: list[tuple[Fight, int]] = []
        self._kinds, self.fights = list[str](), list[tuple[Encounter, Fight]]()
        self._add("dawn", packer.dawn())
        for step in day.steps:
            if step.HasField("stop"):
                self._add("stop", packer.stop(step.stop))
            else:
                encounter = validate_resolved(step.fight.scenario.scenario, cancel, warns=False)
                self.fights.append((encounter, packer.fight(encounter)))
                self._add("fight", self.fights[-1][1])
        last = self._steps[-1][0].step
        last.is_last, self._batch_size = True, min(MAX_BATCH_DAYS, MAX_BATCH_MEMBERS // last.member_count)

    def set_seed(self, seed: int) -> None:
        for index, (kind, (record, _budget)) in enumerate(zip(self._kinds, self._steps, strict=True)):
            record.now.seed = _step_seed(seed, kind, self._kinds[:index].count(kind))

    def _add(self, kind: str, record: Fight) -> None:
        record.step.day_batch = address_of(self.batch)
        loader.load_for(record)  # So that a compile is not timed as fights.
        self._kinds.append(kind)
        stop_budget = SLICE_NANOSECONDS // (_PAYMENT_NANOSECONDS + _MEMBER_NANOSECONDS * record.step.member_count)
        self._steps.append((record, actions_per_slice(record) if kind == "fight" else stop_budget))

    def pack_fight(self, encounter: Encounter) -> Fight:
        """A further record of one of its fights, which starts from what the party carries."""
        record = self._packer.fight(encounter)
        record.step.day_batch = address_of(self.batch)
        return record

    @property
    def record(self) -> Fight:
        return self._steps[-1][0]

    def play_step(self, index: int, first: int, stop: int) -> Generator[None, None, list[int]]:
        """Take one batch of days through a step, of which dawn is 0. Returns the words of its sums."""
        (record, budget), status = self._steps[index], Status.PAUSED
        record.step.first_day, record.now.number, record.now.last_number = first, first, stop
        while status != Status.DONE:
            record.now.budget = budget
            status = loader.play(record)
            yield
        self._out_of_time += record.step.sums.out_of_time
        return take_sums(record.step.sums, record.step.member_count)

    def play_batch(self, first: int, stop: int) -> Generator[None, None, DaySums]:
        sums = DaySums([])
        for index in range(len(self._steps)):
            sums.steps.append((yield from self.play_step(index, first, stop)))
        return sums

    def batches(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        return ((first, min(stop, first + self._batch_size)) for first in range(start, stop, self._batch_size))

    def slices(self, start: int, stop: int) -> Iterator[None]:
        for first, end in self.batches(start, stop):
            yield from self.play_batch(first, end)

    def take_out_of_time(self) -> int:
        out_of_time, self._out_of_time = self._out_of_time, 0
        return out_of_time


class _PreparedDayWork:
    def __init__(self, day: PreparedDay) -> None:
        self._day, self._rows = day, add_rows(day.record)

    def play(self, start: int, stop: int) -> Generator[None, None, DayTotals]:
        total: tuple[DaySums, Ranking] | None = None
        for first, end in self._day.batches(start, stop):
            sums = yield from self._day.play_batch(first, end)
            ranking = rank_days(self._rows, first, end)
            total = (total[0].followed_by(sums), total[1].followed_by(ranking)) if total else (sums, ranking)
        assert total is not None
        measures = *take_row_sums(self._day.record), *[0] * MEASURE_COUNT, self._day.take_out_of_time()
        return DayTotals(total[0], Moments(stop - start, measures), total[1])
