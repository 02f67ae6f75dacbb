"""Gives each combatant its starting square (C1, M5)."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim.errors import Problems, quote
from fracas_sim.scenario.maps import start_areas
from fracas_sim.scenario.maps.layout import Position
from fracas_sim.scenario.maps.spaces import MapSpace, Space
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.resolve.roster import RosterEntry


class Body(NamedTuple):
    """A combatant that needs a square."""

    who: int
    entry: RosterEntry
    size: int
    blocks: bool  # Whether nobody else may start on its squares.
    row: int  # Its y in its side's column.
    start: str  # The area that it starts in, if it has a `start_path`.
    start_path: str  # The `start` that applies to it, or empty if none does.

    @property
    def is_in_column(self) -> bool:
        return not self.start_path and not self.entry.member.HasField("at")


def stands_where_summoned(member: Member) -> bool:
    """Whether it has yet to be summoned and has no place of its own, so that it needs no square until then (N6)."""
    has_place = member.HasField("at") or member.HasField("start")
    return member.HasField("summoned_by") and not member.state.summoned and not has_place


def stated_squares(body: Body, scenario: Scenario) -> list[Position]:
    """Its `at`, or its square in its side's column at the least and the greatest distance."""
    if body.is_in_column:
        return [(body.entry.side * distance, body.row) for distance in defaults.distance(scenario)]
    return [] if body.start_path else [(body.entry.member.at.x, body.entry.member.at.y)]


class Placer:
    """Places those with one exact square first, then the members with a `count` and an `at`, then those in areas."""

    def __init__(self, scenario: Scenario, space: Space, is_blocking: bool, problems: Problems) -> None:
        self._scenario, self._space, self._is_blocking, self._problems = scenario, space, is_blocking, problems
        self._occupants: dict[Position, Body] = {}
        self._squares: dict[int, Position] = {}

    def place(self, bodies: list[Body], areas: start_areas.Areas) -> dict[int, Position] | None:
        """Each square by combatant, with the columns at the least distance. None if anyone has no place."""
        usable = [body for body in bodies if self._has_usable_square(body)]
        with_at = [body for body in usable if body.entry.member.HasField("at")]
        counted = [body for body in with_at if self._is_blocking and body.entry.member.HasField("count")]
        in_columns, flexible = [body for body in usable if body.is_in_column], {body.who for body in counted}
        exact = [body for body in with_at if body.who not in flexible] + in_columns
        for body in exact:
            self._place_exactly(body)
        is_clear = len(self._squares) == len(exact) and self._reserve_greater_distances(in_columns)
        self._fill_around(counted)
        if isinstance(self._space, MapSpace):
            self._fill_areas([body for body in usable if body.start_path], areas, self._space)
        return self._squares if is_clear and len(self._squares) == len(bodies) else None

    def _has_usable_square(self, body: Body) -> bool:
        for x, y in stated_squares(body, self._scenario):
            if why := self._space.why_unusable(x, y):
                self._add_error(body, x, y, f"is {why}")
                return False
        return True

    def _add_error(self, body: Body, x: int, y: int, what: str) -> None:
        path, label = body.entry.path, quote(body.entry.label)
        if not body.is_in_column:
            self._problems.add_error(f"{path}.at", f"{label} stands at [{x}, {y}], which {what}")
            return
        advice = (
            "give it at, or its side a start" if isinstance(self._space, MapSpace) else "give it at, or more distance"
        )
        self._problems.add_error(path, f"by default {label} stands at [{x}, {y}], which {what}; {advice}")

    def _occupant(self, body: Body, square: Position) -> Body | None:
        """Whoever is in the way, if the body were there."""
        found = self._occupants.get(square)
        return found or next(filter(None, map(self._occupants.get, self._space.body(*square, body.size))), None)

    def _put(self, body: Body, square: Position, *, occupies: bool = True) -> None:
        self._squares[body.who] = square
        if occupies:
            self._occupants.update(dict.fromkeys(self._space.body(*square, body.size), body))

    def _place_exactly(self, body: Body) -> None:
        square = stated_squares(body, self._scenario)[0]
        if body.blocks and (other := self._occupant(body, square)):
            self._add_overlap_error(body, square, other)
        else:
            self._put(body, square, occupies=body.blocks)

    def _add_overlap_error(self, body: Body, square: Position, other: Body) -> None:
        label = quote(other.entry.label)
        what = f"is taken by {label}" if body.size == 1 else f"at a size of {body.size} overlaps {label}"
        self._add_error(body, *square, f"{what}, and with blocking two cannot share a square")

    def _reserve_greater_distances(self, in_columns: list[Body]) -> bool:
        """The columns move apart as the distance grows, so they can meet only those who have an `at`."""
        for body in in_columns:
            (least, y), (greatest, _) = stated_squares(body, self._scenario)
            for x in range(least, greatest + 1, body.entry.side) if body.blocks and greatest > least else ():
                self._problems.cancel.check()
                for square in self._space.body(x, y, body.size):
                    if not (other := self._occupants.setdefault(square, body)).is_in_column:
                        self._add_overlap_error(body, (x, y), other)
                        return False
        return True

    def _put_on_first_free(self, body: Body, squares: Iterable[Position]) -> bool:
        for tried, square in enumerate(squares):
            if tried % 256 == 0:
                self._problems.cancel.check()
            if not self._occupant(body, square):
                self._put(body, square)
                return True
        return False

    def _fill_around(self, counted: list[Body]) -> None:
        """Each `at` goes to its own member before any other member spreads over it."""
        for body in counted:
            (square,) = stated_squares(body, self._scenario)
            if body.blocks:
                self._put_on_first_free(body, [square])
            else:
                self._put(body, square, occupies=False)
        searches: dict[tuple[Position, int], Iterator[Position]] = {}
        for body in (body for body in counted if body.who not in self._squares):
            (square,) = stated_squares(body, self._scenario)
            if (square, body.size) not in searches:
                searches = {(square, body.size): self._space.nearest_first(*square, self._problems.cancel)}
            if not self._put_on_first_free(body, searches[square, body.size]):
                cause = f"there is no room for {quote(body.entry.label)}: every square that can be walked to from"
                self._problems.add_error(f"{body.entry.path}.at", f"{cause} {list(square)} is taken")

    def _fill_areas(self, bodies: list[Body], areas: start_areas.Areas, space: MapSpace) -> None:
        """The largest go first. Those who block nobody go last, and share squares only once their area is full."""
        ordered = sorted(bodies, key=lambda body: (not body.blocks, -body.size))
        for (name, size), run in itertools.groupby(ordered, lambda body: (body.start, body.size)):
            group, usable = list(run), start_areas.usable_squares(areas[name], space.layout)
            is_tiled = sum(body.size > 1 and body.start == name for body in bodies) > 1
            order = start_areas.middle_first(usable, space.layout, size, is_tiled)
            free, shared = start_areas.positions(order, space.layout), start_areas.positions(order, space.layout)
            for body, fallback in zip(group, itertools.cycle(shared), strict=False):
                if not self._put_on_first_free(body, free) and not body.blocks:
                    self._put(body, fallback, occupies=False)
            if left_out := next((body for body in group if body.who not in self._squares), None):
                room = f"{len(usable):,} square{'s' * (len(usable) != 1)} outside walls"
                cause = f"it has {room}, and no room is left for {quote(left_out.entry.label)}"
                self._problems.add_error(left_out.start_path, f"the area {quote(name)} is too small: {cause}")
