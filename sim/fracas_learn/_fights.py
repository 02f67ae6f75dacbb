"""The fights behind every environment: dealing them, acting in them, and judging how they ended."""

import copy
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from fracas_learn import _checks
from fracas_learn._layout import as_text, lay_out
from fracas_sim._requests import Bestiaries, Source, validate_request
from fracas_sim.kernel.seats import MOST_SEATS, Basic, Command
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.run.table import Table
from fracas_sim.scenario.encounter import prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems, refusal

MOST_BYTES = 2 << 30


class Fights:
    """Of n seats, seat k plays fights k, k + n, k + 2n... of a seed, as an estimate numbers them.

    A fight may be over as soon as it is dealt. Dealing another would bias the odds, so it stays, and takes one action
    that does nothing.
    """

    def __init__(
        self,
        scenario: Source,
        bestiaries: Bestiaries,
        sides: Iterable[int | str] | None,
        size: int,
        *,
        may_leave: bool,
        argument: str = "side",
    ) -> None:
        encounter = prepare(validate_request(scenario, bestiaries), Problems())
        sides = range(len(encounter.scenario.sides)) if sides is None else sides
        self.sides = sorted({_checks.side_of(side, encounter.scenario, argument) for side in sides})
        if not self.sides:
            raise refusal("name at least one side", argument)
        self._template, self._may_leave = pack(encounter), bool(may_leave)
        most = min(MOST_SEATS, MOST_BYTES // Table.bytes_for_a_seat(self._template))
        self.size = _checks.whole(size, "num_envs", 1, most, f" for this scenario to fit in {MOST_BYTES >> 30} GiB")
        self.first_members = {seat.side: who for who, seat in enumerate(encounter.seats) if seat.row == 0}
        self._table = self._new_table()
        self.layout = lay_out(encounter, self._table.menu)
        self._seed: int | None = None
        self._is_stepping = False  # Still true afterwards if a step was interrupted.
        self._next = np.arange(self.size)

    @property
    def seats(self) -> NDArray[Any]:
        self._check_dealt()
        return self._table.seats

    def deal(self, seed: int | None, random: np.random.Generator) -> None:
        """With no seed, go on to the next fights of the last one. If there was none, `random` gives one."""
        if self._is_stepping:
            self._table, self._is_stepping = self._new_table(), False
        if seed is not None or self._seed is None:
            self._seed = int(random.integers(2**63)) if seed is None else seed
            self._next = np.arange(self.size)
        self.act(np.zeros(self.size, np.int32), np.ones(self.size, np.bool_))

    def act(self, actions: NDArray[Any], dealing: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Returns which actions were illegal, and so ended the turn. Seats that are `dealing` start a new fight."""
        seats = self.seats
        playing = ~seats["over"] if dealing is None else ~(seats["over"] | dealing)
        illegal: NDArray[np.bool_] = playing & ~self._table.masks[np.arange(self.size), actions]
        choices = np.where(playing, np.where(illegal, Basic.END_TURN.value, actions), Command.SKIP.value)
        if dealing is not None:
            new = np.flatnonzero(dealing)
            choices[new], seats["viewer"][new] = Command.DEAL, self.first_members[self.sides[0]]
            seats["seed"][new], seats["number"][new] = self._seed, self._next[new]
            self._next[new] += self.size
        self._step(choices)
        return illegal

    def reseed(self, seed: int) -> None:
        """Fresh dice for the fights under way, and for those to come."""
        self.seats["seed"] = self._seed = seed
        self._step(Command.RESEED)

    def sights(self, viewer: int | None = None) -> NDArray[np.float32]:
        if viewer is not None and (self.seats["viewer"] != viewer).any():
            self.seats["viewer"] = viewer
            self._step(Command.LOOK)
        return self._table.sights.copy()

    def masks(self) -> NDArray[np.bool_]:
        """A fight that is over still offers to end the turn, so that a policy always has something to pick."""
        over, masks = self.seats["over"], self._table.masks.copy()
        masks[:, Basic.END_TURN] |= over
        return masks

    def render(self, seat: int) -> str:
        self._check_dealt()
        field = self._table.load(seat)[0].field
        squares = [(field.x[who], field.y[who]) for who in range(len(self.layout.combatants))]
        return as_text(self.layout, self._table.sights[seat], squares)

    def results(self, side: int) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """The side's reward in each fight, whether that is settled for it, and whether time ran out unsettled."""
        seats = self.seats
        winner, standing, out_of_time = seats["winner"], seats["sides_standing"], seats["out_of_time"]
        won = winner == side
        is_beaten = (winner != NOBODY) | ((standing != 0) & (standing >> side & 1 == 0))
        lost = ~won & (is_beaten | (out_of_time & (side == self._template.setup.attacker)))
        truncated = out_of_time & ~won & ~lost
        return won.astype(np.float64) - lost, lost | (seats["over"] & ~truncated), truncated

    def __deepcopy__(self, _memo: object) -> "Fights":
        twin = object.__new__(Fights)
        vars(twin).update(vars(self), _table=copy.deepcopy(self._table), _next=self._next.copy())
        return twin

    def __reduce__(self) -> NoReturn:
        """A table holds addresses, which mean nothing in another process."""
        raise TypeError("a Fracas environment cannot be pickled: use copy.deepcopy, or make one in each process")

    def _check_dealt(self) -> None:
        if self._seed is None or self._is_stepping:
            raise ResetNeeded("a step was interrupted: call reset()" if self._is_stepping else "call reset() first")

    def _new_table(self) -> Table:
        return Table(self._template, self.sides, self.size, may_leave=self._may_leave)

    def _step(self, choices: NDArray[Any] | Command) -> None:
        self._table.seats["choice"], self._is_stepping = choices, True
        self._table.step()
        self._is_stepping = False
