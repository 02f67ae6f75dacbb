"""The list of actions, and what each is aimed at. What each costs and does is in `actions/definitions/`.

The list is apart from the definitions so that scripts can be parsed, and menus laid out, without loading numba.
"""

from enum import IntEnum, auto
from typing import Final, NamedTuple

NO_ACTION: Final = 0  # In place of a kind: nothing has been chosen.
OPEN_TURN: Final = -1  # In place of a kind: what the rules do at the start of a turn, before the actor chooses.
OPEN_ROUND: Final = -2  # The same, at the start of a round.
FURTHER_ATTACK: Final = -3  # The same: the next of the attacks that one payment bought (N3).
RUN_AWAY: Final = -4  # The same: whatever gets it off the field, once its morale has broken (N10).


class ActionKind(IntEnum):
    """Scripts, environments and the protos use these names. The agents' menu keeps this order."""

    END_TURN = auto()
    AIM = auto()
    DODGE = auto()
    ESCAPE = auto()
    HIDE = auto()
    RECOVER = auto()
    FLEE = auto()
    SURRENDER = auto()
    MOVE = auto()
    WORK = auto()
    ATTACK = auto()
    SEIZE = auto()
    USE = auto()
    GRAPPLE = auto()
    ASSIST = auto()
    OPEN = auto()
    CLOSE = auto()
    RELOAD = auto()
    WITHDRAW = auto()
    EXTRA_ACTION = auto()
    AIM_AT = auto()


class ActionTarget(IntEnum):
    """Who may be the `target` of an action."""

    NONE = 0
    ENEMY = 1  # One that is standing, and that the actor can see.
    ALLY = 2  # Anyone else on the actor's side.
    ANY = 3


class ActionItem(IntEnum):
    """What the `slot` of an action stands for."""

    NONE = 0
    WEAPON = 1  # One that the actor can use, or its fists.
    TARGET_WEAPON = 2
    ABILITY = 3  # One that the actor has ready.
    TASK = 4
    DOOR = 5


class Signature(NamedTuple):
    label: str  # Its name in an environment's layout.
    target: ActionTarget = ActionTarget.NONE
    item: ActionItem = ActionItem.NONE
    leaves_fight: bool = False  # No built-in style takes it, and an environment can leave it out.


SIGNATURES: Final = {
    ActionKind.END_TURN: Signature("end turn"),
    ActionKind.AIM: Signature("aim"),
    ActionKind.DODGE: Signature("dodge"),
    ActionKind.ESCAPE: Signature("escape"),
    ActionKind.HIDE: Signature("hide"),
    ActionKind.RECOVER: Signature("recover"),
    ActionKind.FLEE: Signature("flee", leaves_fight=True),
    ActionKind.SURRENDER: Signature("surrender", leaves_fight=True),
    ActionKind.MOVE: Signature("move"),
    ActionKind.WORK: Signature("work on {item}", item=ActionItem.TASK),
    ActionKind.ATTACK: Signature("attack {target} with {item}", ActionTarget.ENEMY, ActionItem.WEAPON),
    ActionKind.SEIZE: Signature("seize {item} from {target}", ActionTarget.ENEMY, ActionItem.TARGET_WEAPON),
    ActionKind.USE: Signature("use {item} on {target}", ActionTarget.ANY, ActionItem.ABILITY),
    ActionKind.GRAPPLE: Signature("grapple {target}", ActionTarget.ENEMY),
    ActionKind.ASSIST: Signature("assist {target}", ActionTarget.ALLY),
    ActionKind.OPEN: Signature("open {item}", item=ActionItem.DOOR),
    ActionKind.CLOSE: Signature("close {item}", item=ActionItem.DOOR),
    ActionKind.RELOAD: Signature("reload {item}", item=ActionItem.WEAPON),
    ActionKind.WITHDRAW: Signature("withdraw"),
    ActionKind.EXTRA_ACTION: Signature("extra action"),
    ActionKind.AIM_AT: Signature("aim at {target}", ActionTarget.ENEMY),
}
LAST_KIND: Final = len(ActionKind)
