"""Hiding in cover (G2), or out of sight (M4).

The hidden cannot be targeted until they attack, or could no longer hide where they are.
"""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, is_fighting
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, in_sight, is_unseen
from fracas_sim.kernel.geometry.visibility import set_visible
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature
from fracas_sim.kernel.model.setup import NONE, Check
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.cover import cover_of

NOTICED_WITHIN: Final = 2  # Metres.
HIDING_FEATURES: Final = Feature.GROUND | Feature.MAP


@noinline
def could_be_hidden(fight: Fight, combatant: Combatant) -> bool:
    """It must be in cover or out of sight, with no enemy within 2 m."""
    if cover_of(fight, combatant) == NONE:
        return is_unseen(fight, combatant)
    for index in range(fight.setup.count):
        other = fight.combatants[index]
        is_enemy = other.side != combatant.side
        if is_enemy and is_fighting(fight, other) and in_range(fight, combatant, other, NOTICED_WITHIN):
            return False
    return True


@inline
def hiding_check(fight: Fight, combatant: Combatant) -> Check:
    cover = cover_of(fight, combatant)
    return fight.map.hide if cover == NONE else fight.setup.ground[cover].check


@noinline
def best_spotter(fight: Fight, actor: Combatant, check: Check) -> Combatant:
    """The standing enemy that is best at the attribute which the check is against."""
    spotter, best = actor, -(2**31)
    for index in range(fight.setup.count):
        enemy, score = fight.combatants[index], fight.stat_blocks[index].attributes[check.against]
        if enemy.side != actor.side and is_fighting(fight, enemy) and score > best:
            spotter, best = enemy, score
    return spotter


@noinline
def reveal(fight: Fight, combatant: Combatant) -> None:
    if extra_of(fight, combatant).hidden:
        extra_of(fight, combatant).hidden = False
        fight.now.hidden_count -= 1
        set_visible(fight, combatant, combatant.health > 0)
        log_event(fight, Event.REVEALED, combatant)


@noinline
def update_hidden(fight: Fight, combatant: Combatant) -> None:
    """After it moves or is revived, it may be revealed, and may reveal hidden enemies."""
    if extra_of(fight, combatant).hidden and not could_be_hidden(fight, combatant):
        reveal(fight, combatant)
    for index in range(fight.setup.count if fight.now.hidden_count > 0 else 0):
        other, is_hidden = fight.combatants[index], fight.extras[index].hidden
        if is_hidden and other.side != combatant.side and _notices(fight, combatant, other):
            reveal(fight, other)


@inline
def _notices(fight: Fight, viewer: Combatant, hidden: Combatant) -> bool:
    if cover_of(fight, hidden) == NONE:
        return in_sight(fight, viewer, hidden)
    return in_range(fight, viewer, hidden, NOTICED_WITHIN)


@noinline
def reveal_exposed(fight: Fight) -> None:
    """After an object is destroyed or a door opens, reveal whoever could no longer hide."""
    for index in range(fight.setup.count if fight.now.hidden_count > 0 else 0):
        if fight.extras[index].hidden and not could_be_hidden(fight, fight.combatants[index]):
            reveal(fight, fight.combatants[index])


@noinline
def init_hidden(fight: Fight) -> None:
    for index in range(fight.setup.count):
        if fight.extras[index].hidden:
            combatant = fight.combatants[index]
            fight.now.hidden_count += 1
            set_visible(fight, combatant, False)
            if combatant.health == 0 or not could_be_hidden(fight, combatant):
                reveal(fight, combatant)
