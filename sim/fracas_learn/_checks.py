"""Refuses bad arguments. The kernel checks no bounds, so nothing reaches it unchecked."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.scenario import roster
from fracas_sim.scenario.problems import Unreadable, refusal


def whole(value: object, name: str, least: int, most: int, why: str = "") -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not least <= value <= most:
        raise refusal(f"this must be a whole number from {least:,} to {most:,}{why}, not {value!r}", name)
    return int(value)


def seed_of(seed: object) -> int | None:
    return None if seed is None else whole(seed, "seed", 0, 2**64 - 1)


def side_of(side: int | str, scenario: Scenario, name: str) -> int:
    if not isinstance(side, str):
        return whole(side, name, 0, len(scenario.sides) - 1, " or a side's name")
    try:
        return roster.side_directory(scenario).find(side)
    except Unreadable as cause:
        raise refusal(str(cause), name) from None


def render_mode_of(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise refusal(f'this must be "ansi" or None, not {mode!r}', "render_mode")
    return mode


def actions_of(given: ArrayLike | None, shape: tuple[int, ...], options: int) -> NDArray[Any]:
    """As a row, with one for each fight."""
    actions, name = np.asarray(given), "actions" if shape else "action"
    if actions.dtype.kind not in "iu":
        raise refusal(f"give whole numbers, not {actions.dtype if shape else repr(given)}", name)
    if actions.shape != shape:
        raise refusal(f"this must have the shape {shape}, not {actions.shape}", name)
    row = actions.reshape(-1)
    if (outside := (row < 0) | (row >= options)).any():
        first = int(outside.argmax())
        raise refusal(f"the menu goes from 0 to {options - 1}, not {row[first]}", f"{name}[{first}]" if shape else name)
    return row.astype(np.int32)
