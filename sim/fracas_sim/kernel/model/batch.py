"""The records through which Python plays many fights at once, with some sides decided from outside."""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim.kernel.compiler.structs import Bool, Float32, Int32, Int64, UInt64, record
from fracas_sim.kernel.model.ai_state import Orders, StoredAction
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.menu import Menu

MAX_BATCH_SIZE: Final = 1 << 20
MAX_OPTIONS: Final = 1 << 14


class Command(IntEnum):
    """What a slot's `choice` can be, besides an option of the menu."""

    SKIP = -1
    START = -2  # Start the fight of its `seed` and `number`.
    LOAD = -3  # Leave its fight in the record, and decode its legal options.
    OBSERVE = -4  # Write its observation, as its `viewer` sees the fight.
    RESEED = -5  # Keep all that players can see, and draw future dice and any rolled luck pool from its `seed`.
    MOVE = -6  # Move toward the square in its `action`, as far as the turn allows.
    TACTICAL = -7  # Take the action that `tactical` would.
    CANDIDATE = -8  # Take the candidate of `lookahead` whose number is the `slot` of its `action`, with its intent.


class GlobalFeature(IntEnum):
    """The values that an observation starts with."""

    ROUND = 0
    ROUNDS_LEFT = 1
    POINTS = 2
    FREE_METRES = 3
    AIM = 4
    QUIET_ROUNDS = 5
    OWN_PROGRESS = 6
    ENEMY_PROGRESS = 7


class CombatantFeature(IntEnum):
    """The values that follow for each combatant."""

    IS_ACTOR = 0
    IS_ALLY = 1
    STANDING = 2
    IS_OBJECT = 3
    DX = 4
    DY = 5
    DISTANCE = 6
    HEALTH = 7
    FULL_HEALTH = 8
    THRESHOLD = 9
    CARRIED = 10
    REDUCTION = 11
    ARMOUR = 12
    SHIELD = 13
    BULLETS = 14
    BONUS_AP = 15
    THREAT = 16
    RANGE = 17
    HELD = 18
    HIDDEN = 19
    IN_COVER = 20
    CONDITIONS = 21


class MapFeature(IntEnum):
    """On a map, these follow for each combatant, after all the others. Then comes each door's `DoorState`, less 1."""

    IN_SIGHT = 0
    WALK = 1


class TurnFeature(IntEnum):
    """With any of `STAT_BLOCK_FEATURES`, these come last but for the next."""

    ATTACKS_LEFT = 0
    EXTRA_ACTIONS = 1
    SAFE_METRES = 2


class StatBlockFeature(IntEnum):
    """These follow for each combatant."""

    ABSENT = 0
    LOADED = 1  # Of its best weapon, or -1 if that has no clip.
    CAN_REACT = 2  # It has not used its reaction.
    AP_OWED = 3
    PLOT_POINTS = 4
    AIMED_AT = 5  # By the viewer.
    SUSCEPTIBILITY = 6  # To the viewer's best weapon.


STAT_BLOCK_FEATURES: Final = (
    Feature.WEAPON_LIMITS | Feature.DAMAGE_TYPES | Feature.ARRIVALS | Feature.REACTIONS | Feature.PLOT_POINTS
)
MAP_FEATURES: Final = len(MapFeature)
GLOBAL_FEATURES: Final = len(GlobalFeature)
COMBATANT_FEATURES: Final = len(CombatantFeature)


@record()
class BatchSlot:
    """One fight of a batch."""

    seed: UInt64
    number: Int64
    choice: Int32
    gives_orders: Bool  # `orders` replace the actor's standing orders before it acts.
    rejected: Bool  # The choice was not legal, so nothing happened.
    over: Bool
    actor: Int32
    side: Int32
    viewer: Int32  # Whom the observation is for: the actor, or once the fight is over, whoever decided last.
    round: Int32
    turn: Int32
    winner: Int32
    sides_standing: Int32  # A bit for each.
    out_of_time: Bool
    orders: Orders
    action: StoredAction  # After a step, the one that its choice stood for, with a move's last square in `x` and `y`.
    log_end: Int64  # `Fight.logged` as its step ended.


@record()
class BatchSlots:
    slots: Annotated[list[BatchSlot], MAX_BATCH_SIZE]


@record()
class ActionMask:
    legal: Annotated[list[Bool], MAX_OPTIONS]


@record()
class FeatureValues:
    values: Annotated[list[Float32], max(GLOBAL_FEATURES, COMBATANT_FEATURES)]  # One part of an observation.


@record()
class DecodedAction:
    action: StoredAction
    cost: Int32


@record()
class DecodedActions:
    options: list[DecodedAction]


@record()
class Batch:
    """Where Python's arrays are, how the menu is laid out, and how far a step has got."""

    slots: Int64  # An address, or 0 for an ordinary run.
    snapshots: Int64
    masks: Int64
    observations: Int64
    decoded: Int64
    snapshot_bytes: Int64
    observation_bytes: Int64
    next: Int64
    last: Int64
    slot_loaded: Bool  # The fight of slot `next` is in the record.
    may_leave: Bool  # Fleeing and surrendering are legal.
    menu: Menu
