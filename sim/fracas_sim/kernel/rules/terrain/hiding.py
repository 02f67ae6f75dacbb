"""Hiding in cover (G2), or out of sight (M4).

The hidden cannot be targeted until they attack, move to where they could not hide, or have an enemy within 2 m.
"""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, is_fighting, uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import is_inside, square_of
from fracas_sim.kernel.geometry.reach import in_range, is_unseen
from fracas_sim.kernel.geometry.visibility import set_visible
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature, GroundKind
from fracas_sim.kernel.model.setup import NONE, Check
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.cover import cover_of

NOTICED_WITHIN: Final = 2  # Metres.
HIDING_FEATURES: Final = Feature.GROUND | Feature.MAP


@noinline
def could_be_hidden(fight: Fight, combatant: Combatant) -> bool:
    has_place = cover_of(fight, combatant) != NONE or is_unseen(fight, combatant)
    return has_place and not _is_noticed(fight, combatant)


@inline
def hiding_check(fight: Fight, combatant: Combatant) -> Check:
    cover = cover_of(fight, combatant)
    return fight.map.hide if cover == NONE else fight.setup.ground[cover].check


@noinline
def _is_noticed(fight: Fight, combatant: Combatant) -> bool:
    for index in range(fight.setup.count):
        other = fight.combatants[index]
        is_enemy = other.side != combatant.side
        if is_enemy and is_fighting(fight, other) and in_range(fight, combatant, other, NOTICED_WITHIN):
            return True
    return False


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
        if is_hidden and other.side != combatant.side and in_range(fight, combatant, other, NOTICED_WITHIN):
            reveal(fight, other)


@noinline
def reveal_noticed(fight: Fight) -> None:
    """After a door opens."""
    for index in range(fight.setup.count if fight.now.hidden_count > 0 else 0):
        if fight.extras[index].hidden and _is_noticed(fight, fight.combatants[index]):
            reveal(fight, fight.combatants[index])


@noinline
def reveal_uncovered(fight: Fight, destroyed: Combatant) -> None:
    """Reveal whoever was in the cover of that object, and has nowhere else to hide."""
    for index in range(fight.setup.count if fight.now.hidden_count > 0 else 0):
        combatant = fight.combatants[index]
        x, y = square_of(fight, combatant)
        for number in range(fight.setup.ground_count if fight.extras[index].hidden else 0):
            rect = fight.setup.ground[number]
            was_in_it = (
                rect.object == destroyed.index and rect.kind == GroundKind.COVER and is_inside(rect.bounds, x, y)
            )
            if was_in_it and not could_be_hidden(fight, combatant):
                reveal(fight, combatant)


@noinline
def init_hidden(fight: Fight) -> None:
    for index in range(fight.setup.count):
        if fight.extras[index].hidden:
            combatant = fight.combatants[index]
            fight.now.hidden_count += 1
            set_visible(fight, combatant, False)
            is_on_map = uses(fight, Feature.MAP) and fight.map.has_sight_rules  # It may have hidden out of sight.
            has_place = is_on_map or cover_of(fight, combatant) != NONE
            if combatant.health == 0 or not has_place or _is_noticed(fight, combatant):
                reveal(fight, combatant)
