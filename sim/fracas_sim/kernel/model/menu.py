"""The menu that agents and environments choose from. An option keeps its number for a whole scenario.

First come the actions with no target, in the order of `ActionKind`, with the moves among them. Then, for each
combatant, come the actions that have a target. An action with an item has an option for each. The last weapon is fists,
and in a chaos zone the last ability is the mutation. The kinds from `RELOAD` on follow all that, laid out in the same
way, each only if the scenario's rules and weapons allow it.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Annotated, Final, NamedTuple

from fracas_sim.kernel.compiler.structs import Int32, record, resize
from fracas_sim.kernel.model.action_kinds import LAST_KIND, SIGNATURES, ActionItem, ActionKind, ActionTarget, Signature
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.maps.segments import DIRECTIONS
from fracas_sim.kernel.model.setup import FISTS, MUTATION, NONE, Setup, StatBlock

END_TURN_OPTION: Final = 0


class MoveKind(IntEnum):
    """The moves that the menu offers. Their numbers follow those of `ActionKind`."""

    STEP = LAST_KIND + 1  # 1 m in a direction.
    LONG_STEP = auto()
    TO_EDGE = auto()
    TO_GROUND = auto()
    TO_TASK = auto()
    APPROACH = auto()  # Toward a target, until a weapon reaches it.
    TO_DOOR = auto()  # This and the rest are only for a map.
    OUT_OF_SIGHT = auto()
    TO_DOORWAY = auto()
    RETREAT = auto()


MOVE_SIGNATURES: Final = {
    MoveKind.STEP: Signature("step {item}"),
    MoveKind.LONG_STEP: Signature("long step {item}"),
    MoveKind.TO_EDGE: Signature("go to the edge"),
    MoveKind.TO_GROUND: Signature("go to {item}"),
    MoveKind.TO_TASK: Signature("go to {item}", item=ActionItem.TASK),
    MoveKind.APPROACH: Signature("approach {target} for {item}", ActionTarget.ANY, ActionItem.WEAPON),
    MoveKind.TO_DOOR: Signature("go to {item}", item=ActionItem.DOOR),
    MoveKind.OUT_OF_SIGHT: Signature("break sight"),
    MoveKind.TO_DOORWAY: Signature("hold a doorway"),
    MoveKind.RETREAT: Signature("retreat"),
}
MAP_MOVES: Final = (MoveKind.OUT_OF_SIGHT, MoveKind.TO_DOORWAY, MoveKind.RETREAT)


class Option(NamedTuple):
    kind: ActionKind | MoveKind
    target: int | None  # A combatant.
    slot: int | None  # A weapon, an ability, a task, a door, a direction or a rectangle of ground.

    @property
    def signature(self) -> Signature:
        return MOVE_SIGNATURES[self.kind] if isinstance(self.kind, MoveKind) else SIGNATURES[self.kind]


@record(fixed=True)
class PackedOption:
    kind: Int32
    target: Int32
    slot: Int32


@record(fixed=True)
class OptionBlock:
    """The options of one kind. For a kind with a target, those of the first combatant."""

    first: Int32
    count: Int32
    stride: Int32  # From one combatant's options to the next's.


@record(fixed=True)
class Menu:
    options: list[PackedOption]
    blocks: Annotated[list[OptionBlock], max(MoveKind) + 1]  # By kind.


def lay_out_menu(menu: Menu, setup: Setup, stat_blocks: list[StatBlock], doors: int) -> list[Option]:
    """Fill in the kernel's menu, and return its options."""
    weapons = [*range(setup.max_weapons), FISTS]
    abilities = [*range(max(stats.ability_count for stats in stat_blocks)), *[MUTATION] * (setup.mutation_count > 0)]
    items: dict[ActionItem, Sequence[int | None]] = {
        ActionItem.NONE: [None],
        ActionItem.WEAPON: weapons,
        ActionItem.TARGET_WEAPON: weapons,
        ActionItem.ABILITY: abilities,
        ActionItem.TASK: range(setup.objective_count),
        ActionItem.DOOR: range(doors),
    }
    counts = {MoveKind.STEP: DIRECTIONS, MoveKind.LONG_STEP: DIRECTIONS, MoveKind.TO_GROUND: setup.ground_count}
    unused = _unused_kinds(setup, stat_blocks)

    def options_of(kind: ActionKind | MoveKind) -> list[Option]:
        slots = range(counts[MoveKind(kind)]) if kind in counts else items[Option(kind, None, None).signature.item]
        return [Option(kind, None, slot) for slot in slots if kind not in unused]

    kinds, options = _kinds_in_order(), list[Option]()
    for part in kinds[: kinds.index(ActionKind.RELOAD)], kinds[kinds.index(ActionKind.RELOAD) :]:
        for targets in [None], range(setup.count):
            section = list[Option]()
            blocks = [kind for kind in part if (None in targets) != bool(Option(kind, None, None).signature.target)]
            for kind in blocks:
                menu.blocks[kind].first, menu.blocks[kind].count = len(options) + len(section), len(options_of(kind))
                section += options_of(kind)
            for kind in blocks:
                menu.blocks[kind].stride = len(section)
            options += [option._replace(target=who) for who in targets for option in section]
    resize(menu, options=len(options))
    for packed, option in zip(menu.options, options, strict=True):
        packed.kind, packed.target, packed.slot = option.kind, option.target or 0, option.slot or 0
    return options


def _unused_kinds(setup: Setup, stat_blocks: list[StatBlock]) -> set[ActionKind | MoveKind]:
    is_used: dict[ActionKind | MoveKind, bool] = {
        ActionKind.RELOAD: any(weapon.clip for stats in stat_blocks for weapon in stats.weapons),
        ActionKind.WITHDRAW: setup.free_attack != NONE,
        ActionKind.EXTRA_ACTION: setup.has_extra_actions,
        ActionKind.AIM_AT: bool(setup.features & Feature.ACTION_POINTS),
        **dict.fromkeys(MAP_MOVES, bool(setup.features & Feature.MAP)),
    }
    return {kind for kind, used in is_used.items() if not used}


def _kinds_in_order() -> list[ActionKind | MoveKind]:
    """Trained policies depend on this order."""
    expansions: dict[ActionKind, list[ActionKind | MoveKind]] = {
        ActionKind.FLEE: [MoveKind.TO_EDGE, ActionKind.FLEE],
        ActionKind.MOVE: [MoveKind.STEP, MoveKind.LONG_STEP, MoveKind.TO_GROUND, MoveKind.TO_TASK],
        ActionKind.ATTACK: [ActionKind.ATTACK, MoveKind.APPROACH],
        ActionKind.CLOSE: [ActionKind.CLOSE, MoveKind.TO_DOOR, *MAP_MOVES],
    }
    return [each for kind in ActionKind for each in expansions.get(kind, [kind])]
