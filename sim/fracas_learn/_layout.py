"""The meaning of each action index and of each feature in an observation."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from fracas_sim import limits
from fracas_sim.kernel.model.action_kinds import ActionItem
from fracas_sim.kernel.model.batch import COMBATANT_FEATURES, GLOBAL_FEATURES, CombatantFeature, GlobalFeature
from fracas_sim.kernel.model.menu import MoveKind, Option
from fracas_sim.kernel.model.setup import FISTS, MUTATION, UNLIMITED
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import defaults

_DIRECTIONS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")

_MAX_DISTANCE, _MAX_VALUE = 2 * limits.COORDINATE, 1e12
_FLAGS = ("is_actor", "is_ally", "standing", "is_object", "shield", "held", "hidden", "in_cover")
_BOUNDS = {"distance": (0, _MAX_DISTANCE), "bullets": (UNLIMITED, _MAX_VALUE)}
_BOUNDS |= dict.fromkeys(("dx", "dy"), (-_MAX_DISTANCE, _MAX_DISTANCE))
_BOUNDS |= dict.fromkeys((*_FLAGS, "own_progress", "enemy_progress"), (0, 1))


@dataclass(frozen=True)
class Action:
    """One action of the action space."""

    name: str  # Such as "attack Warlord with weapon 1". Unique.
    kind: str  # Such as "attack".
    target: int | None  # An index into `Layout.combatants`.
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
        shape = *observations.shape[:-1], len(self.combatants), COMBATANT_FEATURES
        return observations[..., :GLOBAL_FEATURES], observations[..., GLOBAL_FEATURES:].reshape(shape)

    def __deepcopy__(self, _memo: object) -> "Layout":
        return self


def build_layout(encounter: Encounter, menu: Iterable[Option]) -> Layout:
    sides = tuple(defaults.side_name(side, number) for number, side in enumerate(encounter.scenario.sides))
    labels = tuple(entry.label for entry in encounter.combatants)
    clock, columns = (tuple(feature.name.lower() for feature in part) for part in (GlobalFeature, CombatantFeature))
    return Layout(sides, labels, tuple(_build_action(option, labels) for option in menu), clock, columns)


def build_observation_space(layout: Layout) -> Box[np.float32]:
    features = layout.clock + layout.columns * len(layout.combatants)
    low, high = np.array([_BOUNDS.get(feature, (0, _MAX_VALUE)) for feature in features], np.float32).T
    return Box(low, high)


def render_text(layout: Layout, observation: NDArray[np.float32], squares: Iterable[tuple[int, int]]) -> str:
    """The round, and a line for each combatant. The actor is marked. An observation has only relative positions."""
    clock, rows = layout.split(observation)
    lines = [f"Round {clock[GlobalFeature.ROUND]:.0f}, {clock[GlobalFeature.POINTS]:.0f} to spend"]
    for label, row, (x, y) in zip(layout.combatants, rows, squares, strict=True):
        health = f"{row[CombatantFeature.HEALTH]:.0f}/{row[CombatantFeature.FULL_HEALTH]:.0f}"
        lines.append(f"{'>' if row[CombatantFeature.IS_ACTOR] else ' '} {label}: health {health} at ({x}, {y})")
    return "\n".join(lines)


def _build_action(option: Option, labels: tuple[str, ...]) -> Action:
    kind, item = option.kind.name.lower(), _item_name(option)
    target = None if option.target is None else labels[option.target]
    return Action(option.signature.label.format(target=target, item=item), kind, option.target, item)


def _item_name(option: Option) -> str | None:
    """Weapons and abilities are named by position, since the actor changes from turn to turn."""
    if option.slot is None:
        return None
    match option.signature.item:
        case ActionItem.NONE:
            return f"ground {option.slot + 1}" if option.kind == MoveKind.TO_GROUND else _DIRECTIONS[option.slot]
        case ActionItem.TASK:
            return f"objective {option.slot + 1}"
        case ActionItem.ABILITY:
            return "mutation" if option.slot == MUTATION else f"ability {option.slot + 1}"
        case _:
            return "fists" if option.slot == FISTS else f"weapon {option.slot + 1}"
