"""Days as work for a `Runner`. The kernel takes about a thousand at a time through each step in turn."""

import hashlib
from collections.abc import Generator
from dataclasses import dataclass

from fracas.v1.day_pb2 import Day
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.kernel.codes import Status
from fracas_sim.kernel.records import address_of, allocate
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import MOST_DAYS, MOST_KITS, March
from fracas_sim.run.slices import SLICE_NANOSECONDS, actions_per_slice
from fracas_sim.studies.day.pack import Packer
from fracas_sim.studies.day.sums import DaySums, collect
from fracas_sim.studies.playing import checked

_A_PAYMENT, _FOR_EACH_MEMBER = 600, 10  # Nanoseconds, roughly: it covers a hundred dice of healing.


@dataclass(frozen=True)
class Days:
    day: bytes  # Each of its fights has a whole scenario, and nothing else.
    camp: bytes
    seed: int
    weight: int

    def open(self, cancel: Cancel) -> "_Marcher":
        return _Marcher(Day.FromString(self.day), Scenario.FromString(self.camp), self.seed, cancel)

    def from_bytes(self, data: bytes) -> DaySums:
        return DaySums.from_bytes(data)


def _seed_of(seed: int, kind: str, number: int) -> int:
    """The kernel hashes this with the day's number.

    Fights and stops are numbered apart, so that adding a stop leaves the fights their dice. The first fight has the
    dice of an estimate.
    """
    if (kind, number) == ("fight", 0):
        return seed
    return int.from_bytes(hashlib.blake2b(f"{seed} {kind} {number}".encode(), digest_size=8).digest(), "little")


class _Marcher:
    def __init__(self, day: Day, camp: Scenario, seed: int, cancel: Cancel) -> None:
        engine.load()
        packer, self._march = Packer(day, checked(camp, cancel), cancel), allocate(March)
        self._steps: list[tuple[Fight, int]] = []
        self._seed, self._numbers = seed, {"dawn": 0, "fight": 0, "stop": 0}
        self._add("dawn", packer.dawn())
        for step in day.steps:
            if step.HasField("stop"):
                self._add("stop", packer.stop(step.stop))
            else:
                self._add("fight", packer.fight(checked(step.fight.scenario.scenario, cancel)))
        last = self._steps[-1][0].step
        last.is_last, self._at_once = True, min(MOST_DAYS, MOST_KITS // last.members)

    def _add(self, kind: str, record: Fight) -> None:
        record.step.march, record.now.seed = address_of(self._march), _seed_of(self._seed, kind, self._numbers[kind])
        self._numbers[kind] += 1
        at_a_stop = SLICE_NANOSECONDS // (_A_PAYMENT + _FOR_EACH_MEMBER * record.step.members)
        self._steps.append((record, actions_per_slice(record) if kind == "fight" else at_a_stop))

    def play(self, start: int, stop: int) -> Generator[None, None, DaySums]:
        total: DaySums | None = None
        for first in range(start, stop, self._at_once):
            sums = DaySums([])
            for record, budget in self._steps:
                now, status = record.now, Status.PAUSED
                record.step.first_day, now.number, now.last_number = first, first, min(stop, first + self._at_once)
                while status != Status.DONE:
                    now.budget = budget
                    status = engine.play(record)
                    yield
                sums.steps.append(collect(record.step.sums, record.step.members))
            total = sums if total is None else total.followed_by(sums)
        assert total is not None
        return total
