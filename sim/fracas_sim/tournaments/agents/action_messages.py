"""Builds the `Action` messages that an agent chooses from."""

from fracas.v1.agent_pb2 import Action
from fracas_sim.kernel.model import batch
from fracas_sim.kernel.model.action_kinds import ActionItem, ActionKind
from fracas_sim.kernel.model.menu import MoveKind, Option
from fracas_sim.kernel.model.setup import FISTS, MUTATION

_PROTO_KINDS = {
    kind.value: Action.Kind.Value("KIND_USE_ABILITY" if kind == ActionKind.USE else f"KIND_{kind.name}")
    for kind in ActionKind
}
_PROTO_MOVES = {kind: Action.Move.ValueType(Action.Move.Value(f"MOVE_{kind.name}")) for kind in MoveKind}


def build_action(action_id: int, option: Option, decoded: batch.DecodedAction) -> Action:
    slot, item = option.slot, option.signature.item
    action = Action(id=action_id, target=option.target)
    update_action(action, option, decoded)
    if isinstance(option.kind, MoveKind):
        action.move = _PROTO_MOVES[option.kind]
    if slot is None:
        return action
    if item in (ActionItem.WEAPON, ActionItem.TARGET_WEAPON):
        action.weapon = -1 if slot == FISTS else slot
    elif item == ActionItem.ABILITY:
        action.ability = -1 if slot == MUTATION else slot
    elif item == ActionItem.TASK:
        action.objective = slot
    elif item == ActionItem.DOOR:
        action.door = slot
    elif option.kind is MoveKind.TO_GROUND:
        action.ground = slot
    return action


def update_action(action: Action, option: Option, decoded: batch.DecodedAction) -> None:
    """Sets the fields of an option's action that can differ from one decision to the next, but for its odds."""
    decision, action.cost = decoded.action, decoded.cost
    action.kind = Action.KIND_APPROACH if option.kind is MoveKind.APPROACH else _PROTO_KINDS[decision.kind]
    if option.kind in _PROTO_MOVES:
        toward = action.toward
        toward.x, toward.y, action.metres = decision.x, decision.y, decision.metres
