"""Seizing an enemy's weapon (G1)."""

from fracas_sim.kernel.accessors import weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost, unarmed_reach
from fracas_sim.kernel.ai.evaluation.expected_damage import chance_of
from fracas_sim.kernel.ai.evaluation.threat import rounds_to_live, threat_profile
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.gear.weapons import is_usable, update_usable
from fracas_sim.kernel.rules.terrain.hiding import reveal


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """Claws and the like, which have no durability, cannot be taken."""
    target = fight.combatants[action.target]
    return not target.is_object and is_usable(target, action.slot) and target.durability[action.slot] > 0


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    target = fight.combatants[action.target]
    reveal(fight, actor)
    if make_check(fight, actor, fight.setup.grapple, target, CheckPurpose.GRAPPLE):
        target.seized |= 1 << action.slot
        update_usable(fight, target)
        log_event(fight, Event.GRAPPLED, target, actor.index, action.slot)


@noinline
def value(fight: Fight, actor: Combatant, action: Action) -> float:
    """Taking the target's best weapon lowers its threat for as long as it would last."""
    target = fight.combatants[action.target]
    profile = threat_profile(fight, target)
    spared = rounds_to_live(fight, target) * (profile.total - profile.without_weapon) * (action.slot == profile.weapon)
    return weights_of(fight, actor).grapple_discount * chance_of(fight, actor, fight.setup.grapple, target) * spared


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, reach=unarmed_reach)
