"""Plays the actor's turn action by action, in the slots of a batch, with dice that allow those actions."""

import itertools
from typing import Final, NamedTuple

import numpy as np

from fracas_sim.advice.options import END_TURN, Option, Step
from fracas_sim.advice.position import Position
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.batch import Command
from fracas_sim.kernel.model.enums import Style, TargetOrder
from fracas_sim.kernel.model.state import copy_setup

SAMPLES: Final = 6  # Sets of dice.

_MAX_SLOTS, _MAX_BATCH_BYTES = 64 * SAMPLES, 8 << 20
_MAX_TRIED_SAMPLES = 96  # To find those in which the actor gets to decide.


class Choice(NamedTuple):
    """For a slot of a batch: an option of the menu or a `Command`, and what that needs to know."""

    number: int
    step: Step = END_TURN


class TurnRunner:
    def __init__(self, position: Position, seed: int, cancel: Cancel, *, may_leave: bool = False) -> None:
        """With `may_leave` the actor can flee or surrender."""
        self.position, self._seed, self._cancel, template = position, seed, cancel, copy_setup(position.template)
        if (orders := template.fresh[position.actor].orders).style < Style.TACTICAL:  # As in the kernel's opening.
            orders.target = TargetOrder.BEST
        starts = min(_MAX_SLOTS, _MAX_BATCH_BYTES // FightBatch.bytes_per_slot(template)) // SAMPLES
        self.batch = FightBatch(template, range(template.setup.sides), max(1, starts) * SAMPLES, may_leave=may_leave)
        self.menu_numbers = {(int(o.kind), o.target or 0, o.slot or 0): n for n, o in enumerate(self.batch.menu)}
        self.dice, self.may_lose_turn = self._find_dice()
        self._samples: dict[Option, int] = {(): self.dice[0]}  # For each option, dice with which all of it is legal.

    def start(self, option: Option) -> bool:
        """Start the batch's first slot with dice that allow that option. Returns whether the actor is to decide."""
        self.batch.slots["seed"][0], self.batch.slots["number"][0] = self._seed, self.sample_for(option)
        self.step({0: Choice(Command.START)})
        return self.is_deciding()

    def take(self, step: Step) -> bool:
        """In the first slot. Returns whether it was legal, and the actor has more to decide."""
        self.step({0: self.choice_for(step)})
        return not self.batch.slots["rejected"][0] and self.is_deciding()

    def is_deciding(self) -> bool:
        return self.still_deciding()[0]

    def choice_for(self, step: Step) -> Choice:
        return Choice(Command.MOVE if step.kind == ActionKind.MOVE else self.menu_numbers[step[:3]], step)

    def remember(self, option: Option, sample: int) -> Option:
        """Note dice with which all of the option is legal."""
        self._samples.setdefault(option, sample)
        return option

    def sample_for(self, option: Option) -> int:
        samples = (sample for known, sample in self._samples.items() if known[: len(option)] == option)
        return next(samples, self.dice[0])

    def start_slots(self, count: int) -> None:
        """Start that many slots, which take the sets of dice in turn."""
        slots = self.batch.slots
        slots["seed"], slots["number"] = self._seed, np.resize(self.dice, len(slots))
        self.step(dict.fromkeys(range(count), Choice(Command.START)))

    def step(self, choices: dict[int, Choice]) -> None:
        slots, numbers = self.batch.slots, list(choices)
        slots["choice"][numbers] = [choice.number for choice in choices.values()]
        slots["action"][numbers] = [(*choice.step, 0) for choice in choices.values()]
        self.batch.step(self._cancel)

    def still_deciding(self) -> list[bool]:
        slots = self.batch.slots
        return list(((slots["turn"] == 1) & (slots["actor"] == self.position.actor) & ~slots["over"]).tolist())

    def _find_dice(self) -> tuple[list[int], bool]:
        """The numbers of fights in which the actor gets to decide, and whether the dice can take its turn."""
        slots, deciding = self.batch.slots, list[bool]()
        count = max(SAMPLES, len(slots) // 8)  # A large fight has few slots, and each is slow to start.
        while sum(deciding) < SAMPLES and len(deciding) < _MAX_TRIED_SAMPLES:
            slots["seed"], slots["number"] = self._seed, len(deciding) + np.arange(len(slots))
            self.step(dict.fromkeys(range(count), Choice(Command.START)))
            deciding += self.still_deciding()[:count]
        numbers = itertools.cycle(np.flatnonzero(deciding).tolist() or [0])
        return list(itertools.islice(numbers, SAMPLES)), any(deciding) and not all(deciding)
