"""Loads the definition of every `ActionKind`, and gives kernel functions that call a part of one by its kind.

Importing this fails if an action lacks its signature, its file or a part.
"""

import importlib
import pkgutil
from collections.abc import Callable, Collection
from typing import Any, Final

from fracas_sim.kernel.actions import definitions
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.compiler.dispatch import dispatch
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.action_kinds import SIGNATURES, ActionKind
from fracas_sim.kernel.model.state import Combatant, Fight

_MODULES: Final = {
    module.name.rpartition(".")[2]: module.name
    for module in pkgutil.walk_packages(definitions.__path__, f"{definitions.__name__}.")
}


def load_definition(kind: ActionKind) -> ActionDefinition:
    name = kind.name.lower()
    definition: ActionDefinition = importlib.import_module(
        _MODULES.get(name, f"{definitions.__name__}.{name}")
    ).DEFINITION
    if bool(SIGNATURES[kind].target) != (definition.reach is not None):
        raise TypeError(f"{kind.name} must have a reach if it has a target, and not otherwise")
    return definition._replace(long_reach=definition.long_reach or definition.reach)


DEFINITIONS: Final = {kind: load_definition(kind) for kind in ActionKind}

# By kind. These are tuples because the kernel cannot read a dict.
TARGETS: Final = (0, *(SIGNATURES[kind].target.value for kind in ActionKind))
ITEMS: Final = (0, *(SIGNATURES[kind].item.value for kind in ActionKind))
LEAVES_FIGHT: Final = (False, *(SIGNATURES[kind].leaves_fight for kind in ActionKind))


def dispatch_part(part: str, without: Collection[ActionKind] = ()) -> Callable[[Fight, Combatant, Action], Any]:
    functions = {kind.value: getattr(DEFINITIONS[kind], part) for kind in ActionKind if kind not in without}
    call = dispatch({kind: function for kind, function in functions.items() if function is not None})
    return inline(lambda fight, actor, action: call(action.kind, fight, actor, action))


cost_of: Callable[[Fight, Combatant, Action], int] = dispatch_part("cost")
reach_of: Callable[[Fight, Combatant, Action], int] = dispatch_part("reach")
long_reach_of: Callable[[Fight, Combatant, Action], int] = dispatch_part("long_reach")
is_allowed: Callable[[Fight, Combatant, Action], bool] = dispatch_part("is_allowed")
