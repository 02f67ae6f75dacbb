"""Places combatants on an open field with `blocking`, and lays that field out (C1, M5)."""

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.errors import Problems
from fracas_sim.scenario.maps.build_layout import field_layout
from fracas_sim.scenario.maps.layout import Layout, Position
from fracas_sim.scenario.maps.placement import Body, Placer, stated_squares
from fracas_sim.scenario.maps.spaces import Space

MARGIN = 12  # Metres of field beyond the outermost start.


def available_space(scenario: Scenario) -> Space:
    if not scenario.progress.HasField("field"):
        return Space((-limits.COORDINATE, -limits.COORDINATE), (limits.COORDINATE, limits.COORDINATE))
    low, high = scenario.progress.field.min, scenario.progress.field.max
    return Space((low.x, low.y), (high.x, high.y))


def place_on_field(
    scenario: Scenario, bodies: list[Body], tasks: list[Position], problems: Problems
) -> tuple[Layout, dict[int, Position]] | None:
    """The field covers every distance in the range. Its size is checked first too, since that bounds the placing."""
    stated = [*tasks, *(square for body in bodies for square in stated_squares(body, scenario))]
    if _bounds(scenario, stated, problems) is None:
        return None
    squares = Placer(scenario, available_space(scenario), True, problems).place(bodies, {})
    if squares is None or (bounds := _bounds(scenario, [*stated, *squares.values()], problems)) is None:
        return None
    return field_layout(*bounds, problems.cancel), squares


def _bounds(scenario: Scenario, squares: list[Position], problems: Problems) -> tuple[int, int, int, int] | None:
    """The field's left, top, width and height. None if it is too large."""
    space, is_given = available_space(scenario), scenario.progress.HasField("field")
    (left, top), (right, bottom) = space.low, space.high
    if not is_given:
        xs, ys = zip(*squares, strict=True)
        left, top = max(left, min(xs) - MARGIN), max(top, min(ys) - MARGIN)
        right, bottom = min(right, max(xs) + MARGIN), min(bottom, max(ys) + MARGIN)
    width, height = max(0, right - left + 1), max(0, bottom - top + 1)
    if width * height <= limits.BLOCKING_SQUARES:
        return left, top, width, height
    cause = (
        f"the field is {width:,} by {height:,} m, over the limit of {limits.BLOCKING_SQUARES:,} squares with blocking"
    )
    if is_given:
        problems.add_error("progress.field", cause)
    else:
        problems.add_error("house_rules.blocking", f"{cause}; start everyone closer together")
    return None
