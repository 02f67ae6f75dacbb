"""The batch of fights behind every environment: resetting, stepping and rewards."""

import copy
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas_learn import _checks
from fracas_learn._layout import build_layout
from fracas_learn._render import render_text
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel.model.batch import MAX_BATCH_SIZE, Command
from fracas_sim.kernel.model.menu import END_TURN_OPTION
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.planning.encounters import plan_lineups
from fracas_sim.request_builders.estimate import Bestiaries, Source, validate_request
from fracas_sim.request_options import DEFAULT_EFFORT
from fracas_sim.scenario.pack.unpack import unpack_scenario
from fracas_sim.scenario.prepare import prepare

MAX_BYTES = 2 << 30
_MAX_TRIM_BLOCK = 31 << 20  # glibc does not adapt its thresholds to a block of 32 MiB or more.


class EnvCore:
    """Of n slots, slot k plays fights k, k + n, k + 2n... of a seed, as an estimate numbers them.

    A fight may be over before the first decision. Skipping it would bias the odds, so it stays, and takes one action
    that does nothing.
    """

    def __init__(
        self,
        scenario: Source,
        bestiaries: Bestiaries,
        sides: Iterable[int | str] | int | None,
        size: int,
        *,
        may_leave: bool,
        argument: str = "side",
    ) -> None:
        encounter = prepare(validate_request(scenario, bestiaries), Problems())
        sides = [sides] if isinstance(sides, str) or not isinstance(sides, Iterable | None) else sides
        sides = range(len(encounter.scenario.sides)) if sides is None else sides
        self.sides = sorted({_checks.resolve_side(side, encounter.scenario, argument) for side in sides})
        if not self.sides:
            raise invalid_input("name at least one side", argument)
        with ThreadPool(1) as pool:
            (planned,) = plan_lineups([(encounter, self.sides)], DEFAULT_EFFORT, pool, Cancel())
        self._template, self._encounter, self._may_leave = planned.template, encounter, bool(may_leave)
        max_size = min(MAX_BATCH_SIZE, MAX_BYTES // FightBatch.bytes_per_slot(self._template))
        why = f" for this scenario to fit in {MAX_BYTES >> 30} GiB"
        self.size = _checks.validate_integer(size, "num_envs", 1, max_size, why)
        self.first_members = {entry.side: who for who, entry in enumerate(encounter.combatants) if entry.row == 0}
        self._side_of = np.array([entry.side for entry in encounter.combatants], np.int64)
        self._batch = self._new_batch()
        self.layout = build_layout(encounter, self._batch)
        _raise_trim_threshold(4 * self._batch.observations.nbytes)
        self._seed: int | None = None
        self._is_stepping = False  # Still true afterwards if a step was interrupted.
        self.rows, self._next = np.arange(self.size), np.arange(self.size)

    @property
    def slots(self) -> NDArray[Any]:
        self._require_reset()
        return self._batch.slots

    def reset(self, seed: int | None, random: np.random.Generator) -> None:
        """With no seed, start the next fights of the previous seed. If there was none, draw one from `random`."""
        if self._is_stepping:
            self._batch, self._is_stepping = self._new_batch(), False
        if seed is not None or self._seed is None:
            self._seed = int(random.integers(2**63)) if seed is None else seed
            self._next = np.arange(self.size)
        self.act(np.zeros(self.size, np.int32), np.ones(self.size, np.bool_))

    def act(self, actions: NDArray[Any], resetting: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Returns which actions were illegal, and so ended the turn. Slots that are `resetting` start a new fight."""
        slots = self.slots
        playing = ~slots["over"] if resetting is None else ~(slots["over"] | resetting)
        options = np.maximum(actions, END_TURN_OPTION)  # A command is legal whenever ending the turn is.
        illegal: NDArray[np.bool_] = playing & ~self._batch.masks[self.rows, options]
        choices = np.where(playing, np.where(illegal, END_TURN_OPTION, actions), Command.SKIP.value)
        if resetting is not None and resetting.any():
            new = np.flatnonzero(resetting)
            choices[new], slots["viewer"][new] = Command.START, self.first_members[self.sides[0]]
            slots["seed"][new], slots["number"][new] = self._seed, self._next[new]
            self._next[new] += self.size
        self._step(choices)
        return illegal

    def reseed(self, seed: int) -> None:
        """New dice for the current fights, and for later ones."""
        self.slots["seed"] = self._seed = seed
        self._step(Command.RESEED)

    def observations(self, viewer: int | None = None) -> NDArray[np.float32]:
        if viewer is not None and (self.slots["viewer"] != viewer).any():
            self.slots["viewer"] = viewer
            self._step(Command.OBSERVE)
        return self._batch.observations.copy()

    def viewing_sides(self) -> NDArray[np.int64]:
        """The side that is to act in each fight, or once that is over, the side that acted last."""
        return self._side_of.take(self.slots["viewer"])

    def masks(self) -> NDArray[np.bool_]:
        """A fight that is over still offers to end the turn, so that a policy always has something to pick."""
        over, masks = self.slots["over"], self._batch.masks.copy()
        masks[:, END_TURN_OPTION] |= over
        return masks

    def render(self, slot: int) -> str:
        self._require_reset()
        positions = self._batch.load(slot)[0].positions
        squares = [(positions.x[who], positions.y[who]) for who in range(len(self.layout.combatants))]
        return render_text(self.layout, self._encounter.arena, self._batch.observations[slot], squares)

    def export(self, slot: int) -> Scenario:
        if self.slots["over"][slot]:
            raise invalid_input("this fight is over, so it has no turn to export")
        return unpack_scenario(self._encounter, self._batch.load(slot)[0], mid_turn=True, hides_luck=True)

    def results(self, side: int) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """The side's reward in each fight, and whether its episode is terminated or truncated."""
        slots = self.slots
        winner, standing, out_of_time = slots["winner"], slots["sides_standing"], slots["out_of_time"]
        won = winner == side
        is_beaten = (winner != NONE) | ((standing != 0) & (standing >> side & 1 == 0))
        lost = ~won & (is_beaten | (out_of_time & (side == self._template.setup.attacker)))
        truncated = out_of_time & ~won & ~lost
        return won.astype(np.float64) - lost, lost | (slots["over"] & ~truncated), truncated

    def __deepcopy__(self, _memo: object) -> "EnvCore":
        clone = object.__new__(EnvCore)
        vars(clone).update(vars(self), _batch=copy.deepcopy(self._batch), _next=self._next.copy())
        return clone

    def __reduce__(self) -> NoReturn:
        """A batch holds addresses, which mean nothing in another process."""
        raise TypeError("a Fracas environment cannot be pickled: use copy.deepcopy, or make one in each process")

    def _require_reset(self) -> None:
        if self._seed is None or self._is_stepping:
            raise ResetNeeded("a step was interrupted: call reset()" if self._is_stepping else "call reset() first")

    def _new_batch(self) -> FightBatch:
        return FightBatch(self._template, self.sides, self.size, may_leave=self._may_leave)

    def _step(self, choices: NDArray[Any] | Command) -> None:
        self._batch.slots["choice"], self._is_stepping = choices, True
        self._batch.step()
        self._is_stepping = False


def _raise_trim_threshold(size: int) -> None:
    """glibc keeps free memory up to twice the largest block that it has freed, so allocate and free a large one.

    Otherwise it may return each step's observations to the system, and the page faults make a step a third slower.
    """
    np.empty(min(size, _MAX_TRIM_BLOCK), np.uint8)
