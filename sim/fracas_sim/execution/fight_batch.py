"""Many fights of one scenario side by side, each waiting for a decision from an agent or an environment."""

import copy
from collections.abc import Collection, Iterator
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fracas_sim.cancellation import Cancel
from fracas_sim.execution.time_slices import actions_per_slice
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.compiler.structs import address_of, allocate, bytes_of, resize
from fracas_sim.kernel.model.batch import (
    COMBATANT_FEATURES,
    GLOBAL_FEATURES,
    MAP_FEATURES,
    STAT_BLOCK_FEATURES,
    BatchSlot,
    Command,
    DecodedActions,
    StatBlockFeature,
    TurnFeature,
)
from fracas_sim.kernel.model.enums import Feature, Status, Style
from fracas_sim.kernel.model.menu import lay_out_menu
from fracas_sim.kernel.model.snapshot import prepare_snapshots, snapshot_bytes
from fracas_sim.kernel.model.state import Fight, copy_setup

_LOAD = Command.LOAD.value


class FightBatch:
    """One `BatchSlot` for each fight: write each slot's `choice`, and call `step`. Not thread-safe.

    A choice is an index into `menu` or a `Command`. After a step, a slot that was played says who is to act or how its
    fight ended, its mask says which options are legal, and its observation holds what that actor sees.
    """

    def __init__(self, template: Fight, agent_sides: Collection[int], size: int, *, may_leave: bool = True) -> None:
        """The caller decides for the sides in `agent_sides`. They start with the template's standing orders."""
        self._template, self._agent_sides, self._may_leave = template, agent_sides, may_leave
        self.fight = fight = copy_setup(template)
        fight.setup.features |= Feature.MANOEUVRES
        for combatant in fight.fresh[: fight.setup.count]:
            if combatant.side in agent_sides:
                combatant.orders.style = Style.EXTERNAL
        self._budget, self.decoded = actions_per_slice(fight), allocate(DecodedActions)
        doors = len(fight.map.doors)
        self.menu = lay_out_menu(fight.batch.menu, fight.setup, fight.stat_blocks, doors) if agent_sides else []
        resize(self.decoded, options=len(self.menu))
        self.slots: NDArray[Any] = np.zeros(size, np.dtype(cast(Any, BatchSlot)))
        self._choices = self.slots["choice"]
        self._slot_bytes = self.slots.view(np.uint8).reshape(size, self.slots.itemsize)  # Far quicker to copy.
        self.masks = np.zeros((size, len(self.menu)), np.bool_)
        per_combatant = COMBATANT_FEATURES + MAP_FEATURES * bool(fight.setup.features & Feature.MAP)
        features = GLOBAL_FEATURES + fight.setup.count * per_combatant + doors
        self.observes_stat_blocks = bool(fight.setup.features & STAT_BLOCK_FEATURES)
        if self.observes_stat_blocks:
            features += len(TurnFeature) + fight.setup.count * len(StatBlockFeature)
        self.observations = np.zeros((size, features), np.float32)
        self._snapshots = np.zeros((size, prepare_snapshots(fight)), np.uint8)
        self.slots["choice"], self.slots["over"] = Command.SKIP, True
        batch = fight.batch
        batch.may_leave, batch.decoded = may_leave, address_of(self.decoded)
        batch.snapshot_bytes, batch.observation_bytes = self._snapshots.shape[1], 4 * features
        batch.slots, batch.masks, batch.observations, batch.snapshots = (part.ctypes.data for part in self._arrays())

    @staticmethod
    def bytes_per_slot(template: Fight) -> int:
        """Roughly, so that callers can bound a batch's memory."""
        return 2 * snapshot_bytes(template)

    def pathfinding_bytes(self) -> int:
        """The memory that a map takes, however many slots there are."""
        paths, search = self.fight.paths, self.fight.paths.search
        arrays = paths.occupants, paths.occupied, paths.surveys, paths.route.steps
        return sum(len(bytes_of(array)) for array in (*arrays, search.nodes, search.settled, search.entries))

    def step(self, cancel: Cancel | None = None) -> None:
        """Apply every slot's choice, and reset it to SKIP. A cancelled step leaves the batch unusable."""
        for _pause in self.step_in_slices():
            if cancel is not None:
                cancel.check()

    def step_in_slices(self) -> Iterator[None]:
        """As `step`, with a pause every few milliseconds. Nothing else may use the batch until it has ended."""
        fight = self.fight
        fight.batch.next, fight.batch.last, fight.now.budget = 0, len(self.slots), self._budget
        while loader.play(fight) != Status.DONE:
            yield
            fight.now.budget = self._budget
        self.clear_choices()

    def clear_choices(self) -> None:
        self.slots["choice"], self.slots["gives_orders"] = Command.SKIP, False

    def play_slot(self, slot: int, actions: int) -> bool:
        """Begin or continue one slot's step, for up to that many actions. Returns whether the step has ended.

        Meanwhile `fight` is that slot's fight, and nothing else may use the batch. The slot keeps its choice.
        """
        fight, batch = self.fight, self.fight.batch
        fight.now.budget = actions + fight.setup.count * (not batch.slot_loaded)  # Loading costs that much.
        batch.next, batch.last, fight.search.budget = slot, slot + 1, self._budget
        return loader.play(fight) == Status.DONE

    def save_slot(self, slot: int) -> list[NDArray[Any]]:
        return [array[slot : slot + 1].copy() for array in self._arrays()]

    def restore_slot(self, slot: int, saved: list[NDArray[Any]]) -> None:
        for array, row in zip(self._arrays(), saved, strict=True):
            array[slot : slot + 1] = row

    def load(self, slot: int) -> tuple[Fight, DecodedActions]:
        """A started slot's fight, and its legal options as actions. Both are valid until the next call."""
        fight, choices = self.fight, self._choices
        pending, choices[slot] = choices.item(slot), _LOAD
        fight.batch.next, fight.batch.last, fight.now.budget = slot, slot + 1, self._budget
        loader.play(fight)  # It plays nothing, so it never pauses.
        choices[slot] = pending
        return fight, self.decoded

    def __deepcopy__(self, _memo: object) -> "FightBatch":
        """The copy's fights continue from the same point, with the same future dice."""
        clone = FightBatch(self._template, copy.copy(self._agent_sides), len(self.slots), may_leave=self._may_leave)
        for target, source in zip(clone._arrays(), self._arrays(), strict=True):
            target[...] = source
        return clone

    def _arrays(self) -> tuple[NDArray[Any], ...]:
        return self._slot_bytes, self.masks, self.observations, self._snapshots
