"""The `random` style: the weakest, which still attacks often enough for fights to end."""

from typing import Final

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action, attack_or_reload, end_turn, move, no_action
from fracas_sim.kernel.actions.legal import is_legal_inline, list_legal_actions, listed_action
from fracas_sim.kernel.actions.moves import move_along_route, move_to
from fracas_sim.kernel.actions.registry import LEAVES_FIGHT
from fracas_sim.kernel.ai.simple import approach_hidden, escape_or_approach
from fracas_sim.kernel.ai.targeting import needs_target, ordered_target
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.action_kinds import LAST_KIND, NO_ACTION, ActionKind
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.gear.weapons import first_usable, weapon_of

ONE_IN: Final = 8  # One action in this many ends the turn, one wanders, and one tries another kind.
WANDER_METRES: Final = 3
KINDS_TRIED: Final = 6


@noinline
def choose_random(fight: Fight, actor: Combatant) -> Action:
    intent, roll = fight.intent, random_below(fight, ONE_IN)
    if roll == 0:
        return end_turn()
    if roll == 1:
        return _wander(fight, actor)
    action = _other_action(fight, actor) if roll == 2 else no_action()
    if action.kind != NO_ACTION:
        return action
    if needs_target(fight):
        intent.target = ordered_target(fight, actor)
    if needs_target(fight):
        return approach_hidden(fight, actor)
    slot = _random_weapon(fight, actor)
    action = attack_or_reload(fight, actor, intent.target, slot)
    if is_legal_inline(fight, actor, action):
        return action
    return escape_or_approach(fight, actor, fight.combatants[intent.target], weapon_of(fight, actor, slot).range)


@inline
def _other_action(fight: Fight, actor: Combatant) -> Action:
    """Try a few kinds at random, other than attacking and ending the turn, and take any legal action of one."""
    for _ in range(KINDS_TRIED):
        kind = 1 + random_below(fight, LAST_KIND)
        if not (LEAVES_FIGHT[kind] or kind == ActionKind.ATTACK or kind == ActionKind.END_TURN):
            count = list_legal_actions(fight, actor, kind)
            if count > 0:
                return listed_action(fight, kind, random_below(fight, count))
    return no_action()


@inline
def _random_weapon(fight: Fight, actor: Combatant) -> int:
    chosen, slots, seen = first_usable(actor), actor.usable & (actor.usable - 1), 1
    while slots:  # Reservoir sampling.
        seen += 1
        chosen = lowest_bit(slots) if random_below(fight, seen) == 0 else chosen
        slots &= slots - 1
    return chosen


@inline
def _wander(fight: Fight, actor: Combatant) -> Action:
    """A few steps toward any square of the field."""
    bounds = fight.now.bounds
    x = bounds.west + random_below(fight, bounds.east - bounds.west + 1)
    y = bounds.south + random_below(fight, bounds.north - bounds.south + 1)
    step = move_to(fight, actor, x, y, 0)
    metres = min(WANDER_METRES, step.metres)
    step = move_along_route(fight, actor, metres) if uses(fight, Feature.MAP) else move(x, y, metres)
    return step if is_legal_inline(fight, actor, step) else end_turn()
