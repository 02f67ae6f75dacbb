"""Hiding in cover (G2), or out of sight (M4)."""

from fracas_sim.kernel.accessors import extra_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost
from fracas_sim.kernel.ai.evaluation.expected_damage import chance_of
from fracas_sim.kernel.ai.evaluation.threat import incoming_damage
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.visibility import set_visible
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event, Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.aim import update_aims
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.terrain.cover import cover_of
from fracas_sim.kernel.rules.terrain.hiding import HIDING_FEATURES, best_spotter, could_be_hidden, hiding_check
from fracas_sim.kernel.rules.turn.extra_actions import has_skill_for


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    is_possible = uses(fight, HIDING_FEATURES) and not extra_of(fight, actor).hidden and could_be_hidden(fight, actor)
    return is_possible and has_skill_for(fight, hiding_check(fight, actor))


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    check = hiding_check(fight, actor)
    if make_check(fight, actor, check, best_spotter(fight, actor, check), CheckPurpose.HIDE):
        extra_of(fight, actor).hidden = True
        fight.now.hidden_count += 1
        set_visible(fight, actor, False)
        log_event(fight, Event.HID, actor)
        update_aims(fight)


@noinline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    check = hiding_check(fight, actor)
    chance = chance_of(fight, actor, check, best_spotter(fight, actor, check))
    return weights_of(fight, actor).hide_saving * chance * incoming_damage(fight, actor, True)


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    """Only at the end of its turn and in cover, since an attack or being seen in the open would reveal it again."""
    return uses(fight, Feature.GROUND) and fight.intent.stands_still and cover_of(fight, actor) != NONE


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, might_pay=might_pay)
