"""Chooses the target of a script's line."""

import math

from fracas_sim.kernel.actions.action import Action, act, no_action
from fracas_sim.kernel.actions.legal import available_slots
from fracas_sim.kernel.actions.registry import ITEMS, is_allowed
from fracas_sim.kernel.ai.evaluation.damage_rating import damage_rating
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, is_known_enemy, metres_to_reach
from fracas_sim.kernel.model.action_kinds import LAST_KIND, NO_ACTION, ActionItem, ActionKind
from fracas_sim.kernel.model.script import ScriptLine, TargetGroup, TargetSelector
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.abilities.abilities import affects
from fracas_sim.kernel.rules.abilities.availability import ability_of
from fracas_sim.kernel.rules.predicates import failed_groups, holds
from fracas_sim.kernel.rules.terrain.movement import metres_left


@noinline
def pick_target(fight: Fight, actor: Combatant, line: ScriptLine, groups: int, reach: int, kept: int) -> int:
    """The best target that the line fits, or NONE. Ties go to the nearest, and then to the first listed.

    `kept`, the line's last target in this turn, stays while it fits. Otherwise a walk to the farthest would not arrive.
    """
    chosen, best, shortest, found = NONE, -math.inf, 0, 0
    can_walk = metres_left(fight, actor) > 0
    for index in range(fight.setup.count):
        combatant = fight.combatants[index]
        if not (can_walk or in_range(fight, actor, combatant, reach)) or not _fits_line(fight, actor, line, combatant):
            continue
        distance = metres_to_reach(fight, actor, combatant, 0)
        if groups & ~failed_groups(fight, actor, line.when, index) == 0:
            continue
        if index == kept and line.selector != TargetSelector.NEAREST:
            return index
        score, found = 0.0, found + 1
        if line.selector == TargetSelector.FARTHEST:
            score = float(distance)
        elif line.selector == TargetSelector.DEADLIEST:
            score = damage_rating(fight, combatant).damage
        elif line.selector == TargetSelector.RANDOM:
            score = float(found) if random_below(fight, found) == 0 else -1.0  # Reservoir sampling.
        elif line.selector != TargetSelector.NEAREST:
            score = float(combatant.health if line.selector == TargetSelector.STRONGEST else -combatant.health)
        if score > best or (score == best and distance < shortest):
            chosen, best, shortest = index, score, distance
    return chosen


@inline
def _fits_line(fight: Fight, actor: Combatant, line: ScriptLine, combatant: Combatant) -> bool:
    """Whether the line could act on it, ignoring range. An object must be named."""
    is_self, is_ally = combatant.index == actor.index, combatant.side == actor.side
    if line.target_group == TargetGroup.SELF:
        return is_self
    if combatant.is_object if line.named == NONE else line.named != combatant.index:
        return False
    if not (is_known_enemy(fight, actor, combatant.index) if line.target_group == TargetGroup.ENEMIES else is_ally):
        return False
    if is_self and line.target_group == TargetGroup.ALLIES:
        return False
    if line.action > LAST_KIND or line.action == ActionKind.ATTACK:
        return combatant.health > 0
    if ITEMS[line.action] == ActionItem.ABILITY:  # The target itself must be affected, and not only those near it.
        ability = ability_of(fight, actor, line.slot)
        return affects(fight, actor, ability, combatant, combatant) and holds(
            fight, actor, ability.test, combatant.index
        )
    return first_allowed(fight, actor, line.action, combatant.index, line.slot).kind != NO_ACTION


@noinline
def first_allowed(fight: Fight, actor: Combatant, kind: int, target: int, slot: int) -> Action:
    """The action with that slot, or for NONE the first slot, if its definition allows it, at any range or cost."""
    slots = available_slots(fight, actor, kind) & (-1 if slot == NONE else 1 << slot)
    while slots:
        action = act(kind, target, lowest_bit(slots))
        slots &= slots - 1
        if is_allowed(fight, actor, action):
            return action
    return no_action()
