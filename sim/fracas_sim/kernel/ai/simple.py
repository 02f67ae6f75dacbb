"""The `simple` style (T). Exact answers and the speed benchmark depend on it, so it never changes."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action, act, approach, attack, end_turn
from fracas_sim.kernel.actions.legal import is_legal_inline
from fracas_sim.kernel.actions.registry import cost_of
from fracas_sim.kernel.ai.targeting import nearest_hidden, needs_target, ordered_target
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import Feature, TurnKind
from fracas_sim.kernel.model.setup import FISTS, NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.blast import is_in_blast
from fracas_sim.kernel.rules.gear.weapons import first_usable, weapon_of
from fracas_sim.kernel.rules.terrain.hiding import NOTICED_WITHIN


@inline
def choose_simple(fight: Fight, actor: Combatant) -> Action:
    """With each new target or weapon, close in. Then attack while it can pay."""
    intent, slot = fight.intent, first_usable(actor)
    if uses(fight, Feature.ACTIONS) and actor.ap_left == 0 and fight.setup.turn_kind == TurnKind.MOVE_AND_ACTION:
        return end_turn()
    if uses(fight, Feature.GROUND | Feature.BLASTS):
        if needs_target(fight):
            intent.target = ordered_target(fight, actor)
        if needs_target(fight):
            return approach_hidden(fight, actor)
        slot = _first_safe_weapon(fight, actor)
    weapon = weapon_of(fight, actor, slot)
    if intent.weapon != slot:
        if needs_target(fight):
            intent.target = ordered_target(fight, actor)
        intent.weapon = slot
        step = approach(fight, actor, fight.combatants[intent.target], weapon.range)
        if step.metres > 0 or uses(fight, Feature.SCRIPTS):  # After a move of 0 m, a script is read from the top.
            return step
    action = attack(intent.target, slot)
    if uses(fight, Feature.ANY) and not is_legal_inline(fight, actor, action):
        return escape_or_approach(fight, actor, fight.combatants[intent.target], weapon.range)
    if cost_of(fight, actor, action) <= actor.ap_left:
        return attack(intent.target, slot)  # Returning `action` compiles to a conditional move, which is slower.
    return end_turn()


@noinline
def escape_or_approach(fight: Fight, actor: Combatant, target: Combatant, within: int) -> Action:
    """For when it cannot attack: try to escape a hold, or else get nearer, or else end the turn."""
    escape, step = act(ActionKind.ESCAPE.value, 0, 0), approach(fight, actor, target, within)
    return escape if is_legal_inline(fight, actor, escape) else step if step.metres > 0 else end_turn()


@noinline
def approach_hidden(fight: Fight, actor: Combatant) -> Action:
    """For when it sees no enemy: walk toward the nearest hidden one."""
    return escape_or_approach(fight, actor, nearest_hidden(fight, actor), NOTICED_WITHIN)


@noinline
def _first_safe_weapon(fight: Fight, actor: Combatant) -> int:
    """The first usable weapon with no blast that would catch its own side."""
    slots = actor.usable
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        if not _catches_own_side(fight, actor, fight.combatants[fight.intent.target], weapon_of(fight, actor, slot)):
            return slot
    return FISTS


@inline
def _catches_own_side(fight: Fight, actor: Combatant, target: Combatant, weapon: Weapon) -> bool:
    for who in range(fight.setup.count if weapon.blast != NONE else 0):
        if fight.combatants[who].side == actor.side and is_in_blast(fight, fight.combatants[who], target, weapon.blast):
            return True
    return weapon.range <= weapon.blast  # It would have to walk into the blast itself.
