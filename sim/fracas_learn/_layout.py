"""What each action and each figure of an observation stands for."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from fracas_sim import limits
from fracas_sim.kernel.seats import CLOCK, COLUMNS, Clock, Column
from fracas_sim.kernel.sheets import ENDLESS, FISTS, MUTATION
from fracas_sim.run.table import Kind, Option
from fracas_sim.scenario import defaults
from fracas_sim.scenario.encounter import Encounter

_WAYS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_WORDING = {
    "step": "step {item}",
    "long_step": "long step {item}",
    "to_ground": "go to {item}",
    "to_task": "go to {item}",
    "work": "work on {item}",
    "attack": "attack {target} with {item}",
    "approach": "approach {target} for {item}",
    "seize": "seize {item} from {target}",
    "use": "use {item} on {target}",
    "grapple": "grapple {target}",
    "assist": "assist {target}",
    "end_turn": "end turn",
    "to_edge": "go to the edge",
}

_FAR, _HUGE = 2 * limits.COORDINATE, 1e12
_SHARES = ("own_progress", "enemy_progress", "is_actor", "is_ally", "standing", "is_object", "shield", "held", "hidden")
_BOUNDS = {"dx": (-_FAR, _FAR), "dy": (-_FAR, _FAR), "distance": (0, _FAR), "bullets": (ENDLESS, _HUGE)}
_BOUNDS |= dict.fromkeys((*_SHARES, "in_cover"), (0, 1))


@dataclass(frozen=True)
class Action:
    """One entry of the menu."""

    name: str  # Such as "attack Warlord with weapon 1". No two are alike.
    kind: str  # Such as "attack".
    target: int | None  # A place in `Layout.combatants`.
    item: str | None  # Such as "weapon 1", "fists", "ability 2", "north", "ground 1" or "objective 1".


@dataclass(frozen=True)
class Layout:
    """An observation is the `clock`, and then the `columns` of each of the `combatants` in turn."""

    sides: tuple[str, ...]
    combatants: tuple[str, ...]
    actions: tuple[Action, ...]
    clock: tuple[str, ...]
    columns: tuple[str, ...]

    def split(self, observations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """One observation or many, as `[..., clock]` and `[..., combatant, column]`."""
        rows = observations[..., CLOCK:].reshape(*observations.shape[:-1], len(self.combatants), COLUMNS)
        return observations[..., :CLOCK], rows

    def __deepcopy__(self, _memo: object) -> "Layout":
        return self


def lay_out(encounter: Encounter, menu: Iterable[Option]) -> Layout:
    sides = tuple(defaults.side_name(side, number) for number, side in enumerate(encounter.scenario.sides))
    labels = tuple(seat.label for seat in encounter.seats)
    clock, columns = (tuple(figure.name.lower() for figure in part) for part in (Clock, Column))
    return Layout(sides, labels, tuple(_action(option, labels) for option in menu), clock, columns)


def sight_space(layout: Layout) -> Box[np.float32]:
    figures = layout.clock + layout.columns * len(layout.combatants)
    low, high = np.array([_BOUNDS.get(figure, (0, _HUGE)) for figure in figures], np.float32).T
    return Box(low, high)


def as_text(layout: Layout, observation: NDArray[np.float32], squares: Iterable[tuple[int, int]]) -> str:
    """The round, and a line for each combatant. The actor is marked. An observation has only relative positions."""
    clock, rows = layout.split(observation)
    lines = [f"Round {clock[Clock.ROUND]:.0f}, {clock[Clock.POINTS]:.0f} to spend"]
    for label, row, (x, y) in zip(layout.combatants, rows, squares, strict=True):
        health = f"{row[Column.HEALTH]:.0f}/{row[Column.FULL_HEALTH]:.0f}"
        lines.append(f"{'>' if row[Column.IS_ACTOR] else ' '} {label}: health {health} at ({x}, {y})")
    return "\n".join(lines)


def _action(option: Option, labels: tuple[str, ...]) -> Action:
    kind, item = option.kind.name.lower(), _item(option)
    target = None if option.target is None else labels[option.target]
    return Action(_WORDING.get(kind, kind).format(target=target, item=item), kind, option.target, item)


def _item(option: Option) -> str | None:
    """Weapons and abilities go by their place in a member's list, since the actor changes from turn to turn."""
    if option.slot is None:
        return None
    match option.kind:
        case Kind.STEP | Kind.LONG_STEP:
            return _WAYS[option.slot]
        case Kind.TO_GROUND:
            return f"ground {option.slot + 1}"
        case Kind.TO_TASK | Kind.WORK:
            return f"objective {option.slot + 1}"
        case Kind.USE:
            return "mutation" if option.slot == MUTATION else f"ability {option.slot + 1}"
        case _:
            return "fists" if option.slot == FISTS else f"weapon {option.slot + 1}"
