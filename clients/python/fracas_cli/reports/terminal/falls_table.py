"""The squares on which each side most often fell."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from fracas.v1.estimate_pb2 import Estimate, Falls
from fracas.v1.scenario_pb2 import Ground, NamedArea, Square
from fracas_cli.reports.terminal.estimate_tables import new_table
from fracas_sim.errors import escape_unprintable

SQUARES_PER_SIDE = 3


def format_rate(count: int, falls: Falls) -> str:
    """Falls in 100 fights. It is not a chance, since several can fall on one square in one fight."""
    return f"{100 * count / falls.fights:.1f}"


def format_sample(falls: Falls) -> str:
    return "the first fight" if falls.fights == 1 else f"the first {falls.fights:,} fights"


def falls_table(estimate: Estimate) -> Iterator[RenderableType]:
    if not estimate.HasField("falls"):
        return
    falls = estimate.falls
    if not falls.squares:
        yield Text(f"Nobody fell in {format_sample(falls)}.")
        return
    table = new_table(f"Where most fell, in {format_sample(falls)}", "falls in\n100 fights")
    for number, side in enumerate(estimate.sides):
        for square in [square for square in falls.squares if square.side == number][:SQUARES_PER_SIDE]:
            where = f"{side.name} at [{square.at.x}, {square.at.y}]{_place_name(falls, square.at)}"
            table.add_row(Text(escape_unprintable(where)), format_rate(square.count, falls))
    yield table


def _place_name(falls: Falls, at: Square) -> str:
    places: list[Ground | NamedArea] = [*falls.ground, *falls.map.areas]
    return next((f" ({place.name})" for place in places if place.name and _contains(place, at)), "")


def _contains(place: Ground | NamedArea, at: Square) -> bool:
    """Ground may be given by any two opposite corners."""
    low, high = place.min, place.max
    return (low.x - at.x) * (high.x - at.x) <= 0 and (low.y - at.y) * (high.y - at.y) <= 0
