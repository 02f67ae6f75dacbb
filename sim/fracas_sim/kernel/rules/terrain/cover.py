"""Cover (G2), and its threshold where attacks always hit (F14)."""

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import ground_at, is_inside, is_intact, nearest_square, square_of
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature, GroundKind
from fracas_sim.kernel.model.setup import TerrainRect, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def cover_of(fight: Fight, combatant: Combatant) -> int:
    x, y = square_of(fight, combatant)
    return ground_at(fight, x, y, GroundKind.COVER)


@inline
def cover_against(fight: Fight, target: Combatant, weapon: Weapon) -> int:
    """The grade of the cover that hinders the attack, or 0. It hinders ranged attacks on whoever is in it."""
    is_hindered = uses(fight, Feature.GROUND) and not (weapon.melee | fight.triggers.attack.ignores_cover)
    return _grade_of(fight, target) if is_hindered else 0


@noinline
def _grade_of(fight: Fight, combatant: Combatant) -> int:
    (x, y), grade = square_of(fight, combatant), 0
    for number in range(fight.setup.ground_count):
        rect = fight.setup.ground[number]
        if rect.kind == GroundKind.COVER and is_inside(rect.bounds, x, y) and is_intact(fight, rect):
            grade = max(grade, rect.grade)
    return grade


@inline
def cover_threshold(grade: int) -> int:
    """2, 6 or 10."""
    return 4 * grade - 2


@inline
def left_to_soak(fight: Fight, target: Combatant, grade: int) -> int:
    """Cover soaks ranged damage until its threshold is met, once in each turn."""
    return max(0, cover_threshold(grade) - _soaked(fight, target)) if grade > 0 else 0


@noinline
def soak(fight: Fight, target: Combatant, rolled: int, most: int) -> int:
    """Returns the damage that passes."""
    extra, soaked = extra_of(fight, target), max(0, min(rolled, most))
    extra.soaked, extra.soaked_turn = _soaked(fight, target) + soaked, fight.turn.number
    log_event(fight, Event.SOAKED, target, soaked)
    return rolled - soaked


@inline
def _soaked(fight: Fight, target: Combatant) -> int:
    extra = extra_of(fight, target)
    return extra.soaked * (extra.soaked_turn == fight.turn.number)


@inline
def cover_bonus(fight: Fight) -> int:
    """What each grade adds to defence or difficulty. Under d20 rolls it is a complication instead."""
    return 0 if uses(fight, Feature.D20) else 4 if uses(fight, Feature.STEP_DICE) else 2


@inline
def nearest_square_in_cover(fight: Fight, combatant: Combatant, rect: TerrainRect) -> tuple[int, int, bool]:
    """The nearest square of a rectangle, and whether that is on the field and gives cover."""
    x, y = square_of(fight, combatant)
    x, y = nearest_square(rect.bounds, x, y)
    return x, y, rect.kind == GroundKind.COVER and is_intact(fight, rect) and is_inside(fight.now.bounds, x, y)
