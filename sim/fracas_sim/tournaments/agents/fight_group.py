"""A fixed group of an agent's fights, played in one `FightBatch` until the last has ended."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from fracas.v1.agent_pb2 import Answer, Ending
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import InvalidInput, Problems, format_problem
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.kernel.model.ai_state import Orders
from fracas_sim.kernel.model.batch import Command
from fracas_sim.kernel.model.enums import Style
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.scenario.pack.member import pack_orders
from fracas_sim.scenario.resolve import defaults
from fracas_sim.tournaments.agents.observation import FragmentCache, ObservationEncoder
from fracas_sim.tournaments.lineups import Lineup
from fracas_sim.tournaments.outcomes import FightOutcomes
from fracas_sim.tournaments.players import read_orders

_OVERHEAD_SLOTS = 8  # A batch's own records and menu take about as much memory as this many slots.


class IllegalAnswer(Exception):
    """An answer that forfeits its fight."""


class FightGroup:
    def __init__(
        self, lineup: Lineup, outcomes: FightOutcomes, indices: range, seed: int, first_id: int, cache: FragmentCache
    ) -> None:
        """Plays the fights at these `indices` of `outcomes`. The agent knows them by ids that count from `first_id`."""
        self.lineup, self._outcomes, self._indices, self._first_id = lineup, outcomes, indices, first_id
        self.batch = FightBatch(lineup.template, lineup.agents.keys(), len(indices))
        self._encoder, self._slots = ObservationEncoder(lineup, self.batch, cache), self.batch.slots
        self._choices, self._observed = self._slots["choice"], set[int]()
        self.bytes = (len(indices) + _OVERHEAD_SLOTS) * FightBatch.bytes_per_slot(lineup.template)
        self.bytes += self.batch.pathfinding_bytes()
        self._last_orders: tuple[tuple[int, bytes], Any] | None = None
        self.waiting = dict.fromkeys(range(len(indices)))  # The slots of the unfinished fights, as an ordered set.
        self._slots["number"] = outcomes.numbers[indices.start : indices.stop]
        self._slots["seed"], self._slots["choice"] = seed, Command.START

    def fight_id(self, slot: int) -> int:
        return self._first_id + slot

    def side(self, slot: int) -> int:
        return int(self._slots["side"][slot])

    def observe(self, slot: int) -> bytes:
        self._observed.add(slot)
        return self._encoder.encode(slot, self.fight_id(slot))

    def submit_answer(self, slot: int, answer: Answer | None) -> None:
        """Stores the answer for the batch's next step. Raises `IllegalAnswer`."""
        if answer is None or not answer.HasField("action"):
            raise IllegalAnswer("no answer was given" if answer is None else "the answer had no action")
        if not 0 <= answer.action < len(self.batch.menu) or not self.batch.masks[slot, answer.action]:
            raise IllegalAnswer(f"{answer.action} is not the id of any of the observation's actions")
        if answer.HasField("orders"):
            key = self.side(slot), answer.orders.SerializeToString()
            if self._last_orders is None or self._last_orders[0] != key:
                self._last_orders = key, self._pack_orders(self.side(slot), answer.orders)
            self._slots["orders"][slot], self._slots["gives_orders"][slot] = self._last_orders[1], True
        self._choices[slot] = answer.action

    def forfeit(self, slot: int, cause: str) -> Ending:
        del self.waiting[slot]
        self._outcomes.forfeiters[self._indices[slot]] = self.side(slot)
        return Ending(fight=self.fight_id(slot), forfeited_by=self.side(slot), cause=cause)

    def collect_endings(self) -> Iterator[Ending]:
        """Records the fights that the last step ended. Yields an `Ending` for each that the agent has observed."""
        for slot in np.flatnonzero(self._slots["over"]).tolist():
            if slot in self.waiting:
                del self.waiting[slot]
                self._outcomes.winners[self._indices[slot]] = winner = int(self._slots["winner"][slot])
                self._outcomes.out_of_time += int(self._slots["out_of_time"][slot])
                if slot in self._observed:
                    yield Ending(fight=self.fight_id(slot), winner=None if winner == NONE else winner)

    def _pack_orders(self, side: int, given: Tactics) -> Any:
        """The side's initial orders with these changes, as a slot's NumPy record."""
        encounter, problems, orders = self.lineup.encounter, Problems(), Orders()
        try:
            changes = read_orders(given, encounter.rules, "orders", problems)
            problems.raise_errors()
        except InvalidInput as error:
            raise IllegalAnswer(format_problem(error.problems[0])) from None
        merged = Tactics()
        merged.CopyFrom(encounter.scenario.sides[side].tactics)
        merged.MergeFrom(changes)
        pack_orders(orders, defaults.with_default_orders(merged), encounter.rules)
        orders.style = Style.EXTERNAL
        return np.frombuffer(cast(Any, orders), self._slots.dtype["orders"])[0]
