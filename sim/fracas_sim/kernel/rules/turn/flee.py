"""Fleeing and surrendering (C14). Whoever leaves is out of the fight, and is not down."""

from fracas_sim.kernel.accessors import extra_of
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.model.enums import ExitKind
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.status import remove_from_fight
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@noinline
def leave_fight(fight: Fight, actor: Combatant, how: ExitKind) -> None:
    extra = extra_of(fight, actor)
    extra.left, extra.health_on_leaving, actor.health = how.value, actor.health, 0
    remove_from_fight(fight, actor)
    resolve_downed(fight)


@noinline
def restore_health_of_leavers(fight: Fight) -> None:
    """Once the fight is over, they have the health that they left with."""
    for index in range(fight.setup.count):
        if fight.extras[index].left:
            fight.combatants[index].health = fight.extras[index].health_on_leaving
