"""Runs a script: before each action, the first line whose condition holds and whose action is possible fires.

If none does, the turn ends. No script can make a turn endless, because every action is paid for or limited (C12).
"""

from fracas_sim.kernel.accessors import extra_of, stat_block_of, uses
from fracas_sim.kernel.actions.action import Action, act, attack_or_reload, end_turn, no_action
from fracas_sim.kernel.actions.legal import available_slots, if_legal
from fracas_sim.kernel.actions.moves import approach, move_or_door, move_to, reroute, retreat
from fracas_sim.kernel.actions.registry import ITEMS, long_reach_of, reach_of
from fracas_sim.kernel.ai.script.places import go_to_place, use_door
from fracas_sim.kernel.ai.script.targets import first_allowed, pick_target
from fracas_sim.kernel.ai.simple import choose_simple
from fracas_sim.kernel.ai.tactical.policy import call_tactical
from fracas_sim.kernel.ai.targeting import needs_target
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import nearest_square
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.action_kinds import LAST_KIND, NO_ACTION, ActionItem, ActionKind
from fracas_sim.kernel.model.enums import Feature, TargetOrder
from fracas_sim.kernel.model.script import ScriptCommand, ScriptLine, TargetGroup
from fracas_sim.kernel.model.setup import FISTS, MUTATION, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import is_empty, is_usable, weapon_of
from fracas_sim.kernel.rules.predicates import failed_groups


@noinline
def follow_script(fight: Fight, actor: Combatant) -> Action:
    intent, number = fight.intent, actor.orders.script
    while True:
        line = fight.lines[number]
        groups = line.when.groups & ~failed_groups(fight, actor, line.when, NONE)
        if groups and (line.action == ScriptCommand.SIMPLE or line.action == ScriptCommand.TACTICAL):
            if intent.line != number:
                intent.target = intent.weapon = NONE
            action = _delegate(fight, actor, line)
            break
        if groups:
            if line.target_group == TargetGroup.NONE:
                action, target = _untargeted_action(fight, actor, line), NONE
            else:
                action, target = _targeted_action(
                    fight, actor, line, groups, intent.target if intent.line == number else NONE
                )
            if action.kind != NO_ACTION:
                intent.target, intent.weapon = target, NONE
                break
        if line.is_last:
            return end_turn()
        number += 1
    intent.line = number
    fight.firings[line.counter] += (action.kind != ActionKind.MOVE) | (action.metres > 0)  # `simple` may move 0 m.
    return action


@inline
def _delegate(fight: Fight, actor: Combatant, line: ScriptLine) -> Action:
    if line.action == ScriptCommand.TACTICAL:
        return call_tactical(fight, actor)
    if needs_target(fight) and actor.orders.target == TargetOrder.BEST:  # `simple` cannot score targets.
        fight.intent.target = nearest_enemy(fight, actor)
    return choose_simple(fight, actor)


@inline
def _targeted_action(fight: Fight, actor: Combatant, line: ScriptLine, groups: int, kept: int) -> tuple[Action, int]:
    """Walk into reach, and then act. Returns the target too."""
    is_action, slot, reach = line.action <= LAST_KIND, line.slot, line.metres
    if is_action:
        if ITEMS[line.action] == ActionItem.WEAPON and slot == NONE:
            slot = _first_plain_weapon(fight, actor)
        is_owned = slot != MUTATION or extra_of(fight, actor).mutation == line.mutation
        if not is_owned or (available_slots(fight, actor, line.action) >> max(0, slot)) & 1 == 0:
            return no_action(), NONE
        unaimed = act(line.action, 0, max(0, slot))
        reach = long_reach_of(fight, actor, unaimed) if line.at_long_range else reach_of(fight, actor, unaimed)
    who = pick_target(fight, actor, line, groups, reach, kept)
    if who == NONE:
        return no_action(), who
    target = fight.combatants[who]
    if line.action == ScriptCommand.RETREAT:
        return if_legal(fight, actor, retreat(fight, actor, target, reach)), who
    if line.action == ActionKind.ATTACK and is_empty(fight, actor, slot):
        return if_legal(fight, actor, attack_or_reload(fight, actor, who, slot)), who
    if not (is_action and in_range(fight, actor, target, reach)):
        return _walk(fight, actor, approach(fight, actor, target, reach), reach), who
    return if_legal(fight, actor, first_allowed(fight, actor, line.action, who, slot)), who


@inline
def _first_plain_weapon(fight: Fight, actor: Combatant) -> int:
    """A blast catches allies too, so a line must name one to use it."""
    for slot in range(stat_block_of(fight, actor).weapon_count):
        if is_usable(actor, slot) and weapon_of(fight, actor, slot).blast == NONE:
            return slot
    return FISTS


@inline
def _untargeted_action(fight: Fight, actor: Combatant, line: ScriptLine) -> Action:
    """Act, or else walk to where the action can be taken, if it has such a place."""
    if line.action > LAST_KIND:
        return _walk(fight, actor, go_to_place(fight, actor, line.action), 0)
    if ITEMS[line.action] == ActionItem.DOOR:
        return if_legal(fight, actor, use_door(fight, actor, line.action, line.slot))
    action = if_legal(fight, actor, first_allowed(fight, actor, line.action, 0, line.slot))
    if action.kind == NO_ACTION and line.action == ActionKind.FLEE:
        return _walk(fight, actor, go_to_place(fight, actor, line.action), 0)
    if action.kind == NO_ACTION and (line.action == ActionKind.MOVE or ITEMS[line.action] == ActionItem.TASK):
        x, y = nearest_square(fight.now.bounds, line.x, line.y)
        return _walk(fight, actor, move_to(fight, actor, x, y, line.metres), line.metres)
    return action


@noinline
def _walk(fight: Fight, actor: Combatant, step: Action, within: int) -> Action:
    """That move, round difficult ground where that costs less, or the opening of a door in its way."""
    if uses(fight, Feature.GROUND) and step.metres > 0:
        step = reroute(fight, actor, step, within)
    return if_legal(fight, actor, move_or_door(fight, actor, step))
