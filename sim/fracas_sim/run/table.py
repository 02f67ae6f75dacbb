"""Many fights of one scenario side by side, each waiting for a decision from an agent or an environment."""

import copy
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.kernel.codes import Feature, Status, Style
from fracas_sim.kernel.records import address_of, allocate, resize
from fracas_sim.kernel.seats import BASICS, CLOCK, COLUMNS, STEPS, Basic, Command, Seat, Spelling
from fracas_sim.kernel.sheets import FISTS, MUTATION
from fracas_sim.kernel.state import Fight, copy_setup, snapshot_bytes
from fracas_sim.run.slices import actions_per_slice


class Kind(Enum):
    """The kinds of option that are not `Basic`."""

    STEP = auto()
    LONG_STEP = auto()
    TO_GROUND = auto()
    TO_TASK = auto()
    WORK = auto()
    ATTACK = auto()
    APPROACH = auto()
    SEIZE = auto()
    USE = auto()
    GRAPPLE = auto()
    ASSIST = auto()


class Option(NamedTuple):
    kind: Basic | Kind
    target: int | None = None  # A combatant.
    slot: int | None = None  # A weapon, an ability, a direction, a rectangle or an objective, as the kernel numbers it.


class Table:
    """Write each seat's `choice`, and call `step`. One thread at a time may use a table.

    A choice is a number in `menu` or a `Command`. After a step, a seat that was played says who is to act or how its
    fight ended, `masks` say which options are legal, and `sights` hold what that actor sees.
    """

    def __init__(self, template: Fight, outside: Collection[int], size: int, *, may_leave: bool = True) -> None:
        """The sides in `outside` are decided from outside. They start with the standing orders of the template."""
        self._template, self._outside, self._may_leave = template, outside, may_leave
        self._fight = fight = copy_setup(template)
        fight.setup.features |= Feature.MANOEUVRES
        for body in fight.fresh[: fight.setup.count]:
            if body.side in outside:
                body.orders.style = Style.OUTSIDE
        self._budget, self._spelling = actions_per_slice(fight), allocate(Spelling)
        self.menu = _lay_out_menu(fight)
        resize(self._spelling, options=len(self.menu))
        self.seats: NDArray[Any] = np.zeros(size, np.dtype(cast(Any, Seat)))
        self.masks = np.zeros((size, len(self.menu)), np.bool_)
        self.sights = np.zeros((size, CLOCK + fight.setup.count * COLUMNS), np.float32)
        self._snapshots = np.zeros((size, snapshot_bytes(fight.setup)), np.uint8)
        self.seats["choice"], self.seats["over"] = Command.SKIP, True
        batch = fight.batch
        batch.may_leave, batch.snapshot_bytes, batch.spelling = (
            may_leave,
            self._snapshots.shape[1],
            address_of(self._spelling),
        )
        batch.seats, batch.masks, batch.sights, batch.snapshots = (part.ctypes.data for part in self._arrays())

    @staticmethod
    def bytes_for_a_seat(template: Fight) -> int:
        """Roughly, so that callers can bound a table's memory."""
        return 2 * snapshot_bytes(template.setup)

    def step(self, cancel: Cancel | None = None) -> None:
        """Carry out every seat's choice. Each is then SKIP again. After a cancel the table is of no more use."""
        for _pause in self.step_in_slices():
            if cancel is not None:
                cancel.check()

    def step_in_slices(self) -> Iterator[None]:
        """As `step`, with a pause every few milliseconds. Nothing else may use the table until it has ended."""
        yield from self._play(0, len(self.seats))
        self.seats["choice"], self.seats["gives_orders"] = Command.SKIP, False

    def load(self, seat: int) -> tuple[Fight, Spelling]:
        """The fight of a seat that has been dealt, and its legal options as actions. Both last until the next call."""
        choices = self.seats["choice"]
        waiting, choices[seat] = choices[seat], Command.LOAD
        for _pause in self._play(seat, seat + 1):
            pass
        choices[seat] = waiting
        return self._fight, self._spelling

    def __deepcopy__(self, _memo: object) -> "Table":
        """A table whose fights go on from the same point, with the same dice to come."""
        twin = Table(self._template, copy.copy(self._outside), len(self.seats), may_leave=self._may_leave)
        for theirs, ours in zip(twin._arrays(), self._arrays(), strict=True):
            theirs[...] = ours
        return twin

    def _arrays(self) -> tuple[NDArray[Any], ...]:
        return self.seats, self.masks, self.sights, self._snapshots

    def _play(self, first: int, last: int) -> Iterator[None]:
        fight = self._fight
        fight.batch.next, fight.batch.last, fight.now.budget = first, last, self._budget
        while engine.play(fight) != Status.DONE:
            yield
            fight.now.budget = self._budget


def _lay_out_menu(fight: Fight) -> list[Option]:
    """As `kernel.menu` reads it."""
    setup, batch, sheets = fight.setup, fight.batch, fight.sheets[: fight.setup.count]
    weapons = [*range(max(sheet.weapon_count for sheet in sheets)), FISTS]
    abilities = [*range(max(sheet.ability_count for sheet in sheets)), *[MUTATION] * (setup.mutation_count > 0)]
    counts = {Kind.STEP: STEPS // 2, Kind.LONG_STEP: STEPS // 2, Kind.TO_GROUND: setup.patch_count}
    counts |= {Kind.TO_TASK: setup.objective_count, Kind.WORK: setup.objective_count}
    menu = [Option(Basic(number)) for number in range(BASICS)]
    menu += [Option(kind, None, slot) for kind, count in counts.items() for slot in range(count)]
    columns: list[tuple[Kind, int | None]] = [(k, w) for k in (Kind.ATTACK, Kind.APPROACH, Kind.SEIZE) for w in weapons]
    columns += [*((Kind.USE, slot) for slot in abilities), (Kind.GRAPPLE, None), (Kind.ASSIST, None)]
    batch.weapons, batch.abilities, batch.first_target, batch.per_target = (
        len(weapons),
        len(abilities),
        len(menu),
        len(columns),
    )
    menu += [Option(kind, who, slot) for who in range(setup.count) for kind, slot in columns]
    batch.options = len(menu)
    return menu
