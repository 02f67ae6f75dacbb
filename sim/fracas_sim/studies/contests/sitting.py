"""One table of an agent's fights, from the deal until the last has ended."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from fracas.v1.agent_pb2 import Answer, Ending
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel.codes import Style
from fracas_sim.kernel.minds import Orders
from fracas_sim.kernel.seats import Command
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.run.table import Table
from fracas_sim.scenario import defaults
from fracas_sim.scenario.pack_member import pack_orders
from fracas_sim.scenario.problems import InvalidInput, Problems, describe
from fracas_sim.studies.contests.lineups import Lineup
from fracas_sim.studies.contests.observe import Observer, Parts
from fracas_sim.studies.contests.outcomes import Ends
from fracas_sim.studies.contests.players import read_orders

_SEATS_FOR_THE_TABLE = 8  # Its own records and menu take about as much memory as this many.


class Illegal(Exception):
    """An answer that forfeits its fight."""


class Sitting:
    def __init__(self, lineup: Lineup, ends: Ends, places: range, seed: int, first_handle: int, parts: Parts) -> None:
        """It plays the fights at these places of `ends`."""
        self.lineup, self._ends, self._places, self._first_handle = lineup, ends, places, first_handle
        self.table = Table(lineup.template, lineup.agents.keys(), len(places))
        self._observer, self._seats = Observer(lineup, self.table, parts), self.table.seats
        self._choices, self._asked = self._seats["choice"], set[int]()
        self.bytes = (len(places) + _SEATS_FOR_THE_TABLE) * Table.bytes_for_a_seat(lineup.template)
        self._last_orders: tuple[tuple[int, bytes], Any] | None = None
        self.waiting = dict.fromkeys(range(len(places)))  # The seats whose fights go on, in order.
        self._seats["number"] = ends.numbers[places.start : places.stop]
        self._seats["seed"], self._seats["choice"] = seed, Command.DEAL

    def handle(self, seat: int) -> int:
        return self._first_handle + seat

    def side(self, seat: int) -> int:
        return int(self._seats["side"][seat])

    def observe(self, seat: int) -> bytes:
        self._asked.add(seat)
        return self._observer.observe(seat, self.handle(seat))

    def take(self, seat: int, answer: Answer | None) -> None:
        """Note the answer for the table's next step. Raises `Illegal`."""
        if answer is None or not answer.HasField("action"):
            raise Illegal("no answer was given" if answer is None else "the answer had no action")
        if not 0 <= answer.action < len(self.table.menu) or not self.table.masks[seat, answer.action]:
            raise Illegal(f"{answer.action} is not the id of any of the observation's actions")
        if answer.HasField("orders"):
            key = self.side(seat), answer.orders.SerializeToString()
            if self._last_orders is None or self._last_orders[0] != key:
                self._last_orders = key, self._pack(self.side(seat), answer.orders)
            self._seats["orders"][seat], self._seats["gives_orders"][seat] = self._last_orders[1], True
        self._choices[seat] = answer.action

    def forfeit(self, seat: int, cause: str) -> Ending:
        del self.waiting[seat]
        self._ends.forfeiters[self._places[seat]] = self.side(seat)
        return Ending(fight=self.handle(seat), forfeited_by=self.side(seat), cause=cause)

    def clear_away(self) -> Iterator[Ending]:
        """After a step, note the fights that it ended."""
        for seat in np.flatnonzero(self._seats["over"]).tolist():
            if seat in self.waiting:
                del self.waiting[seat]
                self._ends.winners[self._places[seat]] = winner = int(self._seats["winner"][seat])
                self._ends.out_of_time += int(self._seats["out_of_time"][seat])
                if seat in self._asked:
                    yield Ending(fight=self.handle(seat), winner=None if winner == NOBODY else winner)

    def _pack(self, side: int, given: Tactics) -> Any:
        """The orders as a seat holds them."""
        encounter, problems, orders = self.lineup.encounter, Problems(), Orders()
        try:
            changes = read_orders(given, encounter.rules, "orders", problems)
            problems.raise_faults()
        except InvalidInput as refused:
            raise Illegal(describe(refused.problems[0])) from None
        whole = Tactics()
        whole.CopyFrom(encounter.scenario.sides[side].tactics)
        whole.MergeFrom(changes)
        pack_orders(orders, defaults.with_own_orders(whole), encounter.rules)
        orders.style = Style.OUTSIDE
        return np.frombuffer(cast(Any, orders), self._seats.dtype["orders"])[0]
