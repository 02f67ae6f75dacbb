"""Extra actions (S9). Each puts a step down on the skill of all, and none may bring a skill below d2."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.log import itemise
from fracas_sim.kernel.model.enums import Feature, ModifierKind, ModifierSource
from fracas_sim.kernel.model.setup import Check
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def skill_penalty(fight: Fight, actor: Combatant) -> int:
    """In steps, for the roll of one of the actor's actions."""
    steps = -fight.turn.extra_actions
    return itemise(fight, actor, ModifierSource.EXTRA_ACTIONS, ModifierKind.SKILL_STEPS, steps)


@inline
def has_skill_for(fight: Fight, check: Check) -> bool:
    """Whether the actor may still take an action with that check."""
    extra_actions = fight.turn.extra_actions if uses(fight, Feature.WEAPON_LIMITS) else 0
    return extra_actions == 0 or not check.given or check.skill > extra_actions
