"""Checks an agent's answers, and stores them in a `FightBatch` for its next step."""

from typing import Any, cast

import numpy as np

from fracas.v1.agent_pb2 import Answer
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits
from fracas_sim.errors import InvalidInput, Problems, format_problem
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.kernel.model.ai_state import Orders
from fracas_sim.kernel.model.batch import Command
from fracas_sim.kernel.model.enums import Style
from fracas_sim.scenario.pack.stat_block import pack_orders
from fracas_sim.scenario.players import read_orders
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import defaults

_MAX_COORDINATE = 100 * limits.COORDINATE  # Far outside any field. The kernel knows where its edges are.


class IllegalAnswer(Exception):
    """An answer that forfeits its fight."""


class AnswerSubmitter:
    def __init__(self, encounter: Encounter, batch: FightBatch) -> None:
        self._encounter, self._batch, self._slots, self._choices = encounter, batch, batch.slots, batch.slots["choice"]
        self._last_orders: tuple[tuple[int, bytes], Any] | None = None

    def submit(self, slot: int, answer: Answer) -> int:
        """Returns the slot's choice. Raises `IllegalAnswer`, but only the step can reject a `Command`."""
        has_action, has_square = answer.HasField("action"), answer.HasField("to")
        if has_action + has_square + answer.as_tactical != 1:
            count = "more than one of action, to and as_tactical" if has_action or has_square else "no action"
            raise IllegalAnswer(f"the answer had {count}")
        if has_action:
            choice = answer.action
            if not 0 <= choice < len(self._batch.menu) or not self._batch.masks[slot, choice]:
                raise IllegalAnswer(f"{choice} is not the id of any of the observation's actions")
        elif has_square:
            choice, action = Command.MOVE, self._slots["action"]
            if max(abs(answer.to.x), abs(answer.to.y)) > _MAX_COORDINATE:
                raise IllegalAnswer(self.rejection(answer))
            action["x"][slot], action["y"][slot] = answer.to.x, answer.to.y
        else:
            choice = Command.TACTICAL
        if answer.HasField("orders"):
            key = int(self._slots["side"][slot]), answer.orders.SerializeToString()
            if self._last_orders is None or self._last_orders[0] != key:
                self._last_orders = key, self._pack_orders(key[0], answer.orders)
            self._slots["orders"][slot], self._slots["gives_orders"][slot] = self._last_orders[1], True
        self._choices[slot] = choice
        return choice

    @staticmethod
    def rejection(answer: Answer) -> str:
        """Why a step rejected a move."""
        return f"({answer.to.x}, {answer.to.y}) is off the field, or the actor cannot move toward it"

    def _pack_orders(self, side: int, given: Tactics) -> Any:
        """The side's initial orders with these changes, as a slot's NumPy record."""
        encounter, problems, orders = self._encounter, Problems(), Orders()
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
