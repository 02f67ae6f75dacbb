"""Aiming the next attack of this turn (D2)."""

from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost
from fracas_sim.kernel.ai.evaluation.expected_damage import attacks_for, damage_per_attack
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import TurnKind
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.aim_dodge import AIM
from fracas_sim.kernel.rules.gear.weapons import weapon_of


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return (fight.setup.turn_kind == TurnKind.TWO_ACTIONS) & (actor.aim == 0)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    actor.aim = AIM


@noinline
def value(fight: Fight, actor: Combatant, action: Action) -> float:
    """The damage by which one aimed attack, as planned, beats the plain attacks that it could make instead."""
    if fight.plan.weapon == NONE:
        return 0.0
    target, weapon = fight.combatants[fight.plan.target], weapon_of(fight, actor, fight.plan.weapon)
    is_last_shot_with_a_spare = actor.ammunition[weapon.stock] == 1 and actor.usable & (actor.usable - 1) != 0
    if actor.ap_left <= weapon.cost or weapon.blast != NONE or is_last_shot_with_a_spare:
        return 0.0
    plain = attacks_for(actor, weapon, actor.ap_left) * damage_per_attack(fight, actor, target, weapon, 0)
    return damage_per_attack(fight, actor, target, weapon, AIM) - plain


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value)
