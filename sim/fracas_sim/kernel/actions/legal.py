"""The one test of whether an action is legal, and the one list of legal actions. Both come from the definitions."""

from collections.abc import Callable

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action, act, no_action
from fracas_sim.kernel.actions.registry import ITEMS, TARGETS, cost_of, is_allowed, long_reach_of
from fracas_sim.kernel.compiler.dispatch import dispatch
from fracas_sim.kernel.compiler.intrinsics import i64, lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, is_known_enemy
from fracas_sim.kernel.geometry.visibility import INDEX_BITS, INDEX_MASK
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionItem, ActionKind, ActionTarget
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import FISTS
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.availability import choosable_abilities


@inline
def is_legal_inline(fight: Fight, actor: Combatant, action: Action) -> bool:
    """For the hot loop, where the kind is a constant and so only that action's tests remain."""
    has_item = (
        ITEMS[action.kind] == ActionItem.DOOR or available_slots(fight, actor, action.kind) >> action.slot & 1 != 0
    )
    return has_item and cost_of(fight, actor, action) <= actor.ap_left and _is_possible(fight, actor, action)


@noinline
def is_legal(fight: Fight, actor: Combatant, action: Action) -> bool:
    return is_legal_inline(fight, actor, action)


@noinline
def if_legal(fight: Fight, actor: Combatant, action: Action) -> Action:
    """Otherwise no action."""
    return action if action.kind != NO_ACTION and is_legal(fight, actor, action) else no_action()


@inline
def _is_possible(fight: Fight, actor: Combatant, action: Action) -> bool:
    """Any target must be of the right kind and in reach, and the definition must allow the action."""
    target, wanted = fight.combatants[action.target], TARGETS[action.kind]
    if wanted != ActionTarget.NONE:
        if wanted == ActionTarget.ENEMY:
            fits = is_known_enemy(fight, actor, target.index)
        else:
            fits = (wanted == ActionTarget.ANY) | ((target.side == actor.side) & (target.index != actor.index))
        if not fits & in_range(fight, actor, target, long_reach_of(fight, actor, action)):
            return False
    return is_allowed(fight, actor, action)


@inline
def available_slots(fight: Fight, actor: Combatant, kind: int) -> int:
    """A bit for each slot that the kind's `ActionItem` allows. An action with no item has the one slot 0.

    Doors are too many for that, so it gives none.
    """
    item = ITEMS[kind]
    if item == ActionItem.DOOR:
        return 0
    if item == ActionItem.WEAPON:
        return actor.usable | 1 << FISTS
    if item == ActionItem.TARGET_WEAPON:
        return (1 << fight.setup.max_weapons) - 1
    if item == ActionItem.ABILITY:
        return choosable_abilities(fight, actor) if uses(fight, Feature.ABILITIES) else 0
    return (1 << fight.setup.objective_count) - 1 if item == ActionItem.TASK else 1


@inline
def _list_legal(fight: Fight, actor: Combatant, kind: int) -> int:
    count, slots, target = 0, available_slots(fight, actor, kind), TARGETS[kind]
    first, last = (actor.first_enemy, actor.last_enemy) if target == ActionTarget.ENEMY else (0, fight.setup.count - 1)
    for door in range(len(fight.map.doors) if uses(fight, Feature.MAP) and ITEMS[kind] == ActionItem.DOOR else 0):
        if is_legal_inline(fight, actor, act(kind, 0, door)):
            fight.ai.legal[count] = door << INDEX_BITS
            count += 1
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        if cost_of(fight, actor, act(kind, 0, slot)) <= actor.ap_left:
            for who in range(first, 1 if target == ActionTarget.NONE else last + 1):
                if _is_possible(fight, actor, act(kind, who, slot)):
                    fight.ai.legal[count] = slot << INDEX_BITS | who
                    count += 1
    return count


def _lister(kind: int) -> Callable[[Fight, Combatant], int]:
    """Each kind gets a copy of the loop, from which the optimiser removes the tests of all the other kinds."""
    return inline(lambda fight, actor: _list_legal(fight, actor, kind))


list_legal_inline = dispatch({kind.value: _lister(kind.value) for kind in ActionKind})


@noinline
def list_legal_actions(fight: Fight, actor: Combatant, kind: int) -> int:
    """Count the legal actions of one kind, for `listed_action` to give. Moves are too many to list, so they count 0."""
    return i64(list_legal_inline(kind, fight, actor))


@inline
def listed_action(fight: Fight, kind: int, number: int) -> Action:
    """From the last call of `list_legal_actions`."""
    return act(kind, fight.ai.legal[number] & INDEX_MASK, fight.ai.legal[number] >> INDEX_BITS)
