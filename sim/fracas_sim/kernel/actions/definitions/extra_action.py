"""Taking one more action in this turn, at a step down on the skill of them all (S9)."""

from typing import Final

from fracas_sim.kernel.accessors import group_of, uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, no_cost
from fracas_sim.kernel.ai.evaluation.damage_tables import table_of
from fracas_sim.kernel.ai.evaluation.expected_damage import payments_left
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import at
from fracas_sim.kernel.geometry.reach import in_range, metres_to_reach
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import FISTS, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.availability import ability_of, choosable_abilities
from fracas_sim.kernel.rules.gear.weapons import is_empty, weapon_of
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres
from fracas_sim.kernel.rules.turn.extra_actions import has_skill_for

MIN_GAIN_SHARE: Final = 0.05  # Of one attack. A smaller gain is not worth the ammunition.


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """Before it acts, and only if some skill of its own would stay at d2 or more."""
    return _is_open(fight) and _best_skill(fight, actor) > fight.turn.extra_actions + 1


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    actor.ap_left, fight.turn.extra_actions = actor.ap_left + 1, fight.turn.extra_actions + 1
    for slot in range(FISTS + 1):
        weapon = weapon_of(fight, actor, slot)
        fight.turn.barred |= (weapon.blast == NONE and not has_skill_for(fight, weapon.attack)) << slot


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    """What it adds to the intended attacks, after any walk and any reload."""
    intent, steps = fight.intent, fight.turn.extra_actions
    target, weapon = fight.combatants[intent.target], weapon_of(fight, actor, intent.weapon)
    gap, must_reload = metres_to_reach(fight, actor, target, weapon.range), is_empty(fight, actor, intent.weapon)
    if gap > 0 and (intent.stands_still or intent.stance > Stance.CHARGE):
        return 0.0
    actions = actor.ap_left - cost_of_metres(fight, actor, gap) - must_reload
    most = payments_left(fight, actor, intent.weapon, must_reload)
    table = table_of(fight, actor, intent.weapon, group_of(fight, target).index)
    before = at(table.per_point - steps * table.per_edge, target.index)
    after = before - at(table.per_edge, target.index)
    gain = max(0, min(most, actions + 1)) * max(0.0, after) / max(1e-6, before) - max(0, min(most, actions))
    return intent.point_value * (gain - MIN_GAIN_SHARE)


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    if not _is_open(fight) or fight.intent.weapon == NONE:
        return False
    weapon = weapon_of(fight, actor, fight.intent.weapon)
    if weapon.attack.skill <= fight.turn.extra_actions + 1 or weapon.blast != NONE:
        return False
    is_ready = in_range(fight, actor, fight.combatants[fight.intent.target], weapon.range) and not is_empty(
        fight, actor, fight.intent.weapon
    )
    return weapon.rate > actor.ap_left or not is_ready


@inline
def _is_open(fight: Fight) -> bool:
    return uses(fight, Feature.WEAPON_LIMITS) and fight.setup.has_extra_actions and not fight.turn.has_acted


@noinline
def _best_skill(fight: Fight, actor: Combatant) -> int:
    best, slots = 0, actor.usable
    while slots:
        best, slots = max(best, weapon_of(fight, actor, lowest_bit(slots)).attack.skill), slots & (slots - 1)
    slots = choosable_abilities(fight, actor)
    while slots:
        best, slots = max(best, ability_of(fight, actor, lowest_bit(slots)).roll.skill), slots & (slots - 1)
    for number in range(fight.setup.objective_count):
        task = fight.setup.objectives[number]
        best = max(best, task.test.skill * (task.side == actor.side))
    return best


DEFINITION = ActionDefinition(no_cost, is_allowed, perform, value, might_pay=might_pay)
