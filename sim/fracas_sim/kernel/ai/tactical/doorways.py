"""What narrow places are worth to `tactical`: holding one against greater numbers, and making way in one."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, group_count, is_fighting, weights_of
from fracas_sim.kernel.ai.evaluation.threat import balance_of, threat_of
from fracas_sim.kernel.ai.tactical.stances import is_short_of_time, is_stalled
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import broadcast, highest, minimum, total, where
from fracas_sim.kernel.geometry.maps.cells import cell_of
from fracas_sim.kernel.geometry.maps.distances import walk_between
from fracas_sim.kernel.geometry.maps.places import doorway_width
from fracas_sim.kernel.geometry.maps.separation import FAR_METRES, MAX_REACH, survey_of
from fracas_sim.kernel.geometry.reach import range_to
from fracas_sim.kernel.model.pathfinding import Route
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight

QUEUE_METRES: Final = 3  # An ally this near may be waiting for its place.
NEAR_METRES: Final = 30  # Those farther off are not yet part of the fight for a doorway.


@inline
def may_hold_doorway(fight: Fight, actor: Combatant) -> bool:
    """One who holds a doorway waits a little longer than the rest, so that in a stand-off the enemy comes to it."""
    if fight.intent.stance != Stance.CHARGE:
        return True
    is_patient = not is_short_of_time(fight, actor, weights_of(fight, actor).doorway_patience)
    return is_patient and is_stalled(fight, actor) and extra_of(fight, actor).preferences.stance != Stance.CHARGE


@noinline
def doorway_value(fight: Fight, actor: Combatant, width: int) -> float:
    """The melee attacks that it keeps the enemy from making, less those that its own side would lose."""
    ours = theirs = our_threat = their_threat = broadcast(0)
    for number in range(group_count(fight)):
        group, is_near = fight.groups[number], survey_of(fight, actor.index, number).walk <= NEAR_METRES
        melee, is_ours = where(is_near & (group.best_range <= MAX_REACH), group.fighting, 0), group.side == actor.side
        ours, our_threat = ours + where(is_ours, melee, 0), our_threat + where(is_ours, melee * group.threat, 0)
        theirs, their_threat = theirs + where(is_ours, 0, melee), their_threat + where(is_ours, 0, melee * group.threat)
    kept_out = total(their_threat) * max(0.0, 1 - width / max(1.0, total(theirs)))
    lost = total(our_threat) * max(0.0, 1 - width / max(1.0, total(ours))) * balance_of(fight, actor).exchange_rate
    return weights_of(fight, actor).doorway_turns * (kept_out - lost) / width


@noinline
def walk_to_front(fight: Fight, actor: Combatant, enemy: Combatant) -> int:
    """The enemy's walk to the nearest of the actor's side."""
    nearest = broadcast(FAR_METRES)
    for number in range(group_count(fight)):
        group, walks = fight.groups[number], survey_of(fight, enemy.index, number).walk
        nearest = minimum(nearest, where((group.side == actor.side) & (group.fighting > 0), walks, FAR_METRES))
    return int(-highest(-nearest))


@noinline
def doorway_on_route(fight: Fight, actor: Combatant, target: Combatant, route: Route) -> tuple[int, float]:
    """The step on its way to the target at which to stop and hold, or NONE; and the value of that.

    It is the first doorway that no ally is beyond, if it is worth holding and the target is no nearer to it.
    """
    goal, front = cell_of(fight, target), NONE
    for number in range(route.last_open + 1):
        step = route.steps[number]
        width = doorway_width(fight, step.cell, goal)
        if width > 0:
            front = walk_to_front(fight, actor, target) if front == NONE else front
            walk = walk_between(fight, goal, step.cell)
            if walk <= front:
                value = doorway_value(fight, actor, width)
                is_worth_it = value > 0 and step.metres <= max(walk, actor.free_metres + actor.ap_left * actor.stride)
                if is_worth_it or width == 1:
                    return (number, value) if is_worth_it else (NONE, 0.0)
    return NONE, 0.0


@inline
def swap_value(fight: Fight, actor: Combatant) -> float:
    """Of giving up its place in a corridor or a doorway to an ally that is queueing behind it."""
    return _swap_value(fight, actor) if fight.map.cells[cell_of(fight, actor)].doorways != 0 else 0.0


@noinline
def _swap_value(fight: Fight, actor: Combatant) -> float:
    """If the ally will act before its target can take that place, both get to attack. If not, the hurt still rest."""
    best, count, target = 0.0, fight.setup.count, fight.combatants[fight.intent.target]
    for index in range(count):
        ally, is_queueing = fight.combatants[index], fight.extras[index].queued_in >= max(1, fight.now.round - 1)
        is_ally = (ally.side == actor.side) & (index != actor.index) & is_fighting(fight, ally)
        if is_queueing & is_ally and range_to(fight, actor, ally) <= QUEUE_METRES:
            is_next = (ally.place - actor.place + count) % count < (target.place - actor.place + count) % count
            is_fresher = ally.health * ally.threshold >= 2 * actor.health * actor.threshold
            best = max(best, threat_of(fight, ally) * (is_next | is_fresher))
    return weights_of(fight, actor).swap_value * best * balance_of(fight, actor).exchange_rate
