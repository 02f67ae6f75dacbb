"""What narrow places are worth to `tactical`: holding one against greater numbers, and making way in one."""

from typing import Final

from fracas_sim.kernel.accessors import group_count, is_fighting, weights_of
from fracas_sim.kernel.ai.evaluation.threat import balance_of, threat_of
from fracas_sim.kernel.ai.tactical.exposure import is_under_attack
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import broadcast, highest, minimum, total, where
from fracas_sim.kernel.geometry.maps.cells import cell_of
from fracas_sim.kernel.geometry.maps.distances import near_walk, pin_table
from fracas_sim.kernel.geometry.maps.separation import MAX_REACH, survey_of
from fracas_sim.kernel.geometry.maps.ways import facing_width
from fracas_sim.kernel.geometry.reach import range_to
from fracas_sim.kernel.model.maps.map import MAX_DOORWAY_WIDTH
from fracas_sim.kernel.model.maps.pathfinding import FAR_METRES, Route
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left

QUEUE_METRES: Final = 3  # An ally this near may be waiting for its place.
FIGHTING_METRES: Final = 30  # Those farther off are not yet part of the fight for a doorway.


@inline
def may_hold_doorway(fight: Fight) -> bool:
    return fight.intent.stance != Stance.CHARGE


@noinline
def doorway_value(fight: Fight, actor: Combatant, width: int, could_strike: bool) -> float:
    """The melee attacks that it keeps the enemy from making, less those that its own side would lose.

    Once its side is under attack, only enemies that could strike next turn count, or it would stand there to be shot.
    """
    ours = theirs = our_threat = their_threat = broadcast(0)
    for number in range(group_count(fight)):
        group = fight.groups[number]
        must_be_close = is_under_attack(fight, actor) & (group.side != actor.side)
        is_near = survey_of(fight, actor.index, number).walk <= where(
            must_be_close, group.reply.limit + QUEUE_METRES, FIGHTING_METRES
        )
        melee, is_ours = where(is_near & (group.best_range <= MAX_REACH), group.fighting, 0), group.side == actor.side
        ours, our_threat = ours + where(is_ours, melee, 0), our_threat + where(is_ours, melee * group.threat, 0)
        theirs, their_threat = theirs + where(is_ours, 0, melee), their_threat + where(is_ours, 0, melee * group.threat)
    kept_out = total(their_threat) * max(0.0, 1 - width / max(1.0, total(theirs)))
    lost = total(our_threat) * max(0.0, 1 - width / max(1.0, total(ours))) * balance_of(fight, actor).exchange_rate
    balance, weights = balance_of(fight, actor), weights_of(fight, actor)
    margin = (weights.strike_margin if could_strike else weights.doorway_margin) * (fight.intent.stance != Stance.HOLD)
    is_enough = kept_out - lost > margin * balance.threat * balance.exchange_rate
    return weights.doorway_turns * (kept_out - lost) / width * is_enough


@noinline
def walk_to_front(fight: Fight, actor: Combatant, enemy: Combatant) -> int:
    """The enemy's walk to the nearest of the actor's side."""
    nearest = broadcast(FAR_METRES)
    for number in range(group_count(fight)):
        group, walks = fight.groups[number], survey_of(fight, enemy.index, number).walk
        nearest = minimum(nearest, where((group.side == actor.side) & (group.fighting > 0), walks, FAR_METRES))
    return int(-highest(-nearest))


@inline
def doorway_on_route(fight: Fight, actor: Combatant, target: Combatant, route: Route) -> tuple[int, float]:
    """The step on its way to the target at which to stop and hold, or NONE; and the value of that."""
    for number in range(route.last_open + 1):
        if fight.map.cells[route.steps[number].cell].doorways != 0:
            return _first_worth_holding(fight, actor, target, route, number)
    return NONE, 0.0


@noinline
def _first_worth_holding(
    fight: Fight, actor: Combatant, target: Combatant, route: Route, first: int
) -> tuple[int, float]:
    """No ally may be beyond it, and the target must be no nearer to it, unless the actor can get there in this turn."""
    to_strike = cost_of_metres(fight, actor, route.cost) + weapon_of(fight, actor, fight.intent.weapon).cost
    could_strike = route.arrives and to_strike <= actor.ap_left
    if doorway_value(fight, actor, 1, could_strike) <= 0:
        return NONE, 0.0
    goal, front, too_wide = cell_of(fight, target), walk_to_front(fight, actor, target), MAX_DOORWAY_WIDTH + 1
    table = pin_table(fight, goal)
    for number in range(first, route.last_open + 1):
        step = route.steps[number]
        walk = near_walk(fight, table, goal, step.cell)
        width = facing_width(fight, table, goal, step.cell) if 0 <= walk <= front else 0
        if 0 < width < too_wide and step.metres <= max(walk, metres_left(fight, actor)):
            value, too_wide = doorway_value(fight, actor, width, could_strike), width
            if value > 0:
                return number, value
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
