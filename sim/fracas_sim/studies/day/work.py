"""Days as work for a `Runner`. The kernel takes a batch of about a thousand days through each step in turn."""

import hashlib
from collections.abc import Generator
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
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.studies.day.pack import DayPacker
from fracas_sim.studies.day.totals import DaySums, take_sums

_PAYMENT_NANOSECONDS, _MEMBER_NANOSECONDS = 600, 10  # Rough cost of an action at a stop, with 100 dice of healing.


@dataclass(frozen=True)
class DayWork:
    day: bytes  # A `Day` in which each fight is only a complete scenario.
    dawn: bytes  # The `Scenario` for dawn and the stops.
    seed: int
    weight: int

    def open(self, cancel: Cancel) -> "PreparedDay":
        prepared = PreparedDay(Day.FromString(self.day), Scenario.FromString(self.dawn), cancel)
        prepared.set_seed(self.seed)
        return prepared

    def from_bytes(self, data: bytes) -> DaySums:
        return DaySums.from_bytes(data)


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
        loader.load()
        packer, self._batch = DayPacker(day, validate_resolved(dawn, cancel), cancel), allocate(DayBatch)
        self._steps: list[tuple[Fight, int]] = []
        self._kinds, self.fights = list[str](), list[tuple[Encounter, Fight]]()
        self._add("dawn", packer.dawn())
        for step in day.steps:
            if step.HasField("stop"):
                self._add("stop", packer.stop(step.stop))
            else:
                encounter = validate_resolved(step.fight.scenario.scenario, cancel)
                self.fights.append((encounter, packer.fight(encounter)))
                self._add("fight", self.fights[-1][1])
        last = self._steps[-1][0].step
        last.is_last, self._batch_size = True, min(MAX_BATCH_DAYS, MAX_BATCH_MEMBERS // last.member_count)

    def set_seed(self, seed: int) -> None:
        for index, (kind, (record, _budget)) in enumerate(zip(self._kinds, self._steps, strict=True)):
            record.now.seed = _step_seed(seed, kind, self._kinds[:index].count(kind))

    def _add(self, kind: str, record: Fight) -> None:
        record.step.day_batch = address_of(self._batch)
        self._kinds.append(kind)
        stop_budget = SLICE_NANOSECONDS // (_PAYMENT_NANOSECONDS + _MEMBER_NANOSECONDS * record.step.member_count)
        self._steps.append((record, actions_per_slice(record) if kind == "fight" else stop_budget))

    def play(self, start: int, stop: int) -> Generator[None, None, DaySums]:
        total: DaySums | None = None
        for first in range(start, stop, self._batch_size):
            sums = DaySums([])
            for record, budget in self._steps:
                now, status = record.now, Status.PAUSED
                record.step.first_day, now.number, now.last_number = first, first, min(stop, first + self._batch_size)
                while status != Status.DONE:
                    now.budget = budget
                    status = loader.play(record)
                    yield
                sums.steps.append(take_sums(record.step.sums, record.step.member_count))
            total = sums if total is None else total.followed_by(sums)
        assert total is not None
        return total
