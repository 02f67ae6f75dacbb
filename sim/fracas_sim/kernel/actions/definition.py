"""The parts of an action's definition, and the kernel functions that several actions use for them."""

from collections.abc import Callable
from typing import NamedTuple

from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import FISTS
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.action_points import action_cost, usual_cost


@inline
def always(fight: Fight, actor: Combatant) -> bool:
    return True


class ActionDefinition(NamedTuple):
    """Each part is a kernel function of the fight, the actor and the action. `value` also takes a group."""

    cost: Callable[[Fight, Combatant, Action], int]
    """In AP or actions, whoever the target is. `apply` takes it from the actor."""

    is_allowed: Callable[[Fight, Combatant, Action], bool]
    """The action's own conditions. `legal.py` adds those of its signature, its reach and its cost."""

    perform: Callable[[Fight, Combatant, Action], Combatant | None]
    """Its effect, once it is legal and paid for. Only `END_TURN` returns anything: the next actor."""

    value: Callable[[Fight, Combatant, Action, Group], Vector | float]
    """The damage that the AI expects it to spare the actor's side, with each of a group as its target.

    An action with no target is given the actor's group, and returns a number. The estimates are up to date.
    """

    reach: Callable[[Fight, Combatant, Action], int] | None = None
    """Only for an action with a target: the range at which it works, whoever the target is."""

    might_pay: Callable[[Fight, Combatant], bool] = always
    """A quick test that lets the AI skip the action, when its value could not reach `fight.ai.price` for each AP."""

    long_reach: Callable[[Fight, Combatant, Action], int] | None = None
    """The range at which it still works with a penalty, if that can be more than `reach`, which is where walks end."""


@inline
def default_cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return usual_cost(fight, actor)


@inline
def door_cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return action_cost(fight, actor, fight.map.door_cost)


@inline
def no_cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return 0


@inline
def always_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return True


@inline
def not_valued(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    """For an action that the styles choose by rules of their own, or never."""
    return 0.0


@inline
def unarmed_reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return weapon_of(fight, actor, FISTS).range
