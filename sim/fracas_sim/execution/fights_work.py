"""The `Work` that plays one scenario's fights and returns their whole tally."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.execution.time_slices import MIN_SLICE_SECONDS, cached_actions_per_slice
from fracas_sim.execution.totals import TallyCollector, Totals
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Fight, copy_setup
from fracas_sim.kernel.model.tally import MAX_TALLY_FIGHTS
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import Encounter, prepare_scenario

MAX_RESOLVED_BYTES = limits.SCENARIO_BYTES + limits.REQUEST_BYTES  # A scenario and all that it inherits.

_ACTIONS_PER_COMBATANT = 16  # In a fairly long fight: 8 rounds, with 2 actions a turn.


def validate_resolved(scenario: Scenario, cancel: Cancel, *, warns: bool = True) -> Encounter:
    """Validate a scenario whose bestiary entries are filled in. Raises `InvalidInput`."""
    if scenario.ByteSize() > MAX_RESOLVED_BYTES:
        cause = f"with its entries and changes, the scenario is over the limit of {MAX_RESOLVED_BYTES:,} bytes"
        raise invalid_input(cause)
    return prepare_scenario(scenario, Problems(cancel), warns=warns)


class PreparedFight:
    """A `Fight` record that is ready to play a scenario. `template` is that scenario, if it is already packed.

    With `in_place` the template itself is played, and so must not be shared.
    """

    def __init__(
        self, scenario: bytes, seed: int, cancel: Cancel, template: Fight | None = None, *, in_place: bool = False
    ) -> None:
        if template is None:
            self.fight = pack(
                validate_resolved(Scenario.FromString(scenario), cancel, warns=False), cancel, is_short_lived=True
            )
        else:
            self.fight = template if in_place else copy_setup(template, is_short_lived=True)
        self.fight.now.seed, self._budget = seed, cached_actions_per_slice(scenario, self.fight)
        loader.load_for(self.fight)  # So that a compile is not timed as fights.

    def slices(self, start: int, stop: int) -> Iterator[int]:
        """Play those fights. After each time slice, yield the number of the first unfinished one."""
        now = self.fight.now
        now.number, now.last_number = start, stop
        while now.number < stop:
            until = time.perf_counter() + MIN_SLICE_SECONDS
            while now.number < stop and time.perf_counter() < until:
                now.budget = self._budget
                loader.play(self.fight)
            yield now.number


@dataclass(frozen=True)
class FightsWork:
    scenario: bytes
    seed: int
    template: Fight | None = field(default=None, compare=False, repr=False)  # Saves packing again in this process.
    weight = 1

    def open(self, cancel: Cancel, *, in_place: bool = False) -> "_PreparedFightsWork":
        return _PreparedFightsWork(PreparedFight(self.scenario, self.seed, cancel, self.template, in_place=in_place))

    def from_bytes(self, data: bytes) -> Totals:
        return Totals.from_bytes(data)

    def fights_per_slice(self) -> int:
        """A low guess. Rollouts spend actions too, so with `lookahead` it is 0."""
        if (fight := self.template) is None or fight.setup.features & Feature.LOOKAHEAD:
            return 0
        return cached_actions_per_slice(self.scenario, fight) // (_ACTIONS_PER_COMBATANT * fight.setup.count)

    def __reduce__(self) -> tuple[object, ...]:
        """The template holds addresses, which mean nothing in another process."""
        return FightsWork, (self.scenario, self.seed)


class _PreparedFightsWork:
    def __init__(self, prepared: PreparedFight) -> None:
        self._prepared, self._collector = prepared, TallyCollector(prepared.fight)

    def play(self, start: int, stop: int) -> Generator[None, None, Totals]:
        totals: Totals | None = None
        for first in range(start, stop, MAX_TALLY_FIGHTS):
            last = min(stop, first + MAX_TALLY_FIGHTS)
            yield from (None for reached in self._prepared.slices(first, last) if reached < stop)
            more = self._collector.collect(first, last)
            totals = more if totals is None else totals.followed_by(more)
        assert totals is not None
        return totals
