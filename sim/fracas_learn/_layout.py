"""The meaning of each action index and of each feature in an observation."""

import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Final

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from fracas_sim import limits
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.observation_parts import split_common, split_map, split_stat_blocks
from fracas_sim.kernel.model.action_kinds import ActionItem
from fracas_sim.kernel.model.batch import CombatantFeature, GlobalFeature, MapFeature, StatBlockFeature, TurnFeature
from fracas_sim.kernel.model.enums import Susceptibility
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.menu import MoveKind, Option
from fracas_sim.kernel.model.setup import FISTS, MUTATION, UNLIMITED
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import defaults

AS_TACTICAL: Final = -1000
"""In place of an action: do what the `tactical` style would. It is not -1, which a policy may give by mistake."""

_DIRECTIONS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_OTHER_DESTINATION = re.compile(r'the edge|(ground|objective) \d+|".*"')

_MAX_DISTANCE, _MAX_VALUE = 2 * limits.COORDINATE, 1e12
_FLAGS = ("is_actor", "is_ally", "standing", "is_object", "shield", "held", "hidden", "in_cover", "in_sight")
_BOUNDS = {"distance": (0, _MAX_DISTANCE), "bullets": (UNLIMITED, _MAX_VALUE)}
_BOUNDS |= {"walk": (0, UNREACHABLE), "door": (0, DoorState.LOCKED - DoorState.OPEN)}
_BOUNDS |= dict.fromkeys(("dx", "dy"), (-_MAX_DISTANCE, _MAX_DISTANCE))
_BOUNDS |= dict.fromkeys((*_FLAGS, "own_progress", "enemy_progress", "absent", "can_react", "aimed_at"), (0, 1))
_BOUNDS |= {"loaded": (UNLIMITED, _MAX_VALUE), "susceptibility": (min(Susceptibility), max(Susceptibility))}


@dataclass(frozen=True)
class Action:
    """One action of the action space."""

    name: str  # Such as "attack Warlord with weapon 1". Unique.
    kind: str  # Such as "attack".
    target: int | None  # An index into `Layout.combatants`.
    item: str | None  # Such as "weapon 1", "fists", "ability 2", "north", "ground 1", "objective 1" or a door.


@dataclass(frozen=True)
class Layout:
    """An observation is the `clock`, and then the `columns` of each of the `combatants` in turn.

    On a map or with `blocking`, the `map_columns` of each combatant follow, and then the state of each of the `doors`.
    Where the scenario needs them, the features of the `turn` come next, and last the `stat_columns` of each combatant.
    """

    sides: tuple[str, ...]
    combatants: tuple[str, ...]
    actions: tuple[Action, ...]
    clock: tuple[str, ...]
    columns: tuple[str, ...]
    map_columns: tuple[str, ...] = ()
    doors: tuple[str, ...] = ()
    turn: tuple[str, ...] = ()
    stat_columns: tuple[str, ...] = ()

    def split(self, observations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """One observation or many, as `[..., clock]` and `[..., combatant, column]`."""
        return split_common(observations, len(self.combatants))

    def split_map(self, observations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """As `[..., combatant, map column]` and `[..., door]`. A door is 0 if open, 1 if closed and 2 if locked."""
        return split_map(observations, len(self.combatants), len(self.map_columns), len(self.doors))

    def split_stats(self, observations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """As `[..., turn]` and `[..., combatant, stat column]`."""
        return split_stat_blocks(observations, len(self.combatants), len(self.turn), len(self.stat_columns))

    def __deepcopy__(self, _memo: object) -> "Layout":
        return self


def build_layout(encounter: Encounter, fights: FightBatch) -> Layout:
    sides = tuple(defaults.side_name(side, number) for number, side in enumerate(encounter.scenario.sides))
    labels = tuple(entry.label for entry in encounter.combatants)
    clock, columns = _names(GlobalFeature), _names(CombatantFeature)
    arena = encounter.arena
    map_columns = _names(MapFeature) if arena else ()
    doors = tuple(door.name for door in arena.map.doors) if arena and arena.map else ()
    actions = tuple(_build_action(option, labels, doors) for option in fights.menu)
    turn, stat_columns = (_names(TurnFeature), _names(StatBlockFeature)) if fights.observes_stat_blocks else ((), ())
    return Layout(sides, labels, actions, clock, columns, map_columns, doors, turn, stat_columns)


def _names(features: type[IntEnum]) -> tuple[str, ...]:
    return tuple(feature.name.lower() for feature in features)


def build_observation_space(layout: Layout) -> Box[np.float32]:
    features = layout.clock + layout.columns * len(layout.combatants)
    features += layout.map_columns * len(layout.combatants) + ("door",) * len(layout.doors)
    features += layout.turn + layout.stat_columns * len(layout.combatants)
    low, high = np.array([_BOUNDS.get(feature, (0, _MAX_VALUE)) for feature in features], np.float32).T
    return Box(low, high)


def _build_action(option: Option, labels: tuple[str, ...], doors: tuple[str, ...]) -> Action:
    kind, item = option.kind.name.lower(), _item_name(option, doors)
    target = None if option.target is None else labels[option.target]
    is_ambiguous = option.kind is MoveKind.TO_DOOR and _OTHER_DESTINATION.fullmatch(item or "")
    name = option.signature.label.format(target=target, item=f'"{item}"' if is_ambiguous else item)
    return Action(name, kind, option.target, item)


def _item_name(option: Option, doors: tuple[str, ...]) -> str | None:
    """Weapons and abilities are named by position, since the actor changes from turn to turn."""
    if option.slot is None:
        return None
    match option.signature.item:
        case ActionItem.NONE:
            return f"ground {option.slot + 1}" if option.kind == MoveKind.TO_GROUND else _DIRECTIONS[option.slot]
        case ActionItem.TASK:
            return f"objective {option.slot + 1}"
        case ActionItem.DOOR:
            return doors[option.slot]
        case ActionItem.ABILITY:
            return "mutation" if option.slot == MUTATION else f"ability {option.slot + 1}"
        case _:
            return "fists" if option.slot == FISTS else f"weapon {option.slot + 1}"
