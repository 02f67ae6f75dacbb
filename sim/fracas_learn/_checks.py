"""Validates arguments. The kernel has no bounds checks, so nothing may reach it unchecked."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas_learn._layout import AS_TACTICAL
from fracas_sim.errors import ParseError, invalid_input
from fracas_sim.kernel.model.batch import Command
from fracas_sim.scenario.resolve import roster


def validate_integer(value: object, name: str, low: int, high: int, why: str = "") -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not low <= value <= high:
        raise invalid_input(f"this must be a whole number from {low:,} to {high:,}{why}, not {value!r}", name)
    return int(value)


def validate_seed(seed: object) -> int | None:
    return None if seed is None else validate_integer(seed, "seed", 0, 2**64 - 1)


def resolve_side(side: int | str, scenario: Scenario, name: str) -> int:
    if not isinstance(side, str):
        return validate_integer(side, name, 0, len(scenario.sides) - 1, " or a side's name")
    try:
        return roster.side_index(scenario).find(side)
    except ParseError as cause:
        raise invalid_input(str(cause), name) from None


def validate_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise invalid_input(f'this must be "ansi" or None, not {mode!r}', "render_mode")
    return mode


def validate_actions(given: ArrayLike | None, shape: tuple[int, ...], options: int) -> NDArray[Any]:
    """Returns a flat array, with an option of the menu or `Command.TACTICAL` for each fight."""
    actions, name = np.asarray(given), "actions" if shape else "action"
    if actions.dtype.kind not in "iu":
        raise invalid_input(f"give whole numbers, not {actions.dtype if shape else repr(given)}", name)
    if actions.shape != shape:
        raise invalid_input(f"this must have the shape {shape}, not {actions.shape}", name)
    row = actions.reshape(-1)
    outside = (row < 0) | (row >= options)
    if not outside.any():
        return row.astype(np.int32)
    if (invalid := outside & (row != AS_TACTICAL)).any():
        first = int(invalid.argmax())
        cause = f"actions are numbered from 0 to {options - 1}, not {row[first]}"
        raise invalid_input(cause, f"{name}[{first}]" if shape else name)
    return np.where(outside, Command.TACTICAL.value, row).astype(np.int32)
