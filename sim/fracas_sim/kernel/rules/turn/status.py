"""Who is standing, down or dead (C8). An object does not keep its side in the fight (C13)."""

from fracas_sim.kernel.accessors import extra_of, group_number, is_fighting, mark_changed, uses
from fracas_sim.kernel.compiler.intrinsics import i64, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.maps.cells import mark_moved
from fracas_sim.kernel.geometry.visibility import init_visible_enemies, set_visible
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature, LuckOrder
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.aim import update_aims
from fracas_sim.kernel.rules.attack.grapple import break_holds
from fracas_sim.kernel.rules.terrain.bodies import make_room_to_stand
from fracas_sim.kernel.rules.terrain.doors import break_door
from fracas_sim.kernel.rules.terrain.hiding import reveal, reveal_exposed, update_hidden
from fracas_sim.kernel.rules.turn.action_points import forfeit_turn
from fracas_sim.kernel.rules.turn.initiative import link_order, remove_from_order


@inline
def count_standing(fight: Fight) -> None:
    """At the start of a fight: who is standing, and whom each side can see."""
    now = fight.now
    now.over, now.winner, now.sides_standing = False, NONE, 0
    for side in range(fight.setup.sides):
        now.standing[side] = 0
        now.sides_standing |= (uses(fight, Feature.ARRIVALS) and now.arriving[side] > 0) << side
        init_visible_enemies(fight, side)
    for index in range(fight.setup.count):
        combatant = fight.combatants[index]
        now.standing[combatant.side] += is_fighting(fight, combatant)
        now.sides_standing |= is_fighting(fight, combatant) << combatant.side


@inline
def go_down(fight: Fight, combatant: Combatant) -> None:
    """Remove someone who has just lost its last health. The caller must then call `resolve_downed`."""
    log_event(fight, Event.DOWNED, combatant)
    remove_from_fight(fight, combatant)


@inline
def _count_change(fight: Fight, combatant: Combatant, is_removed: bool) -> None:
    """For an estimate's curve of who is up in each round. A day's stop has no round, and so a negative index."""
    index = (fight.now.round - fight.setup.first_round) * fight.setup.count + combatant.index
    if u64(index) < u64(len(fight.round_changes)) and not (uses(fight, Feature.LOOKAHEAD) and fight.search.in_rollout):
        fight.round_changes[index].removed += is_removed
        fight.round_changes[index].joined += not is_removed


@inline
def remove_from_fight(fight: Fight, combatant: Combatant) -> None:
    now = fight.now
    _count_change(fight, combatant, True)
    set_visible(fight, combatant, False)
    if fight.intent.target == combatant.index:
        fight.intent.target = fight.intent.weapon = NONE
    if not (uses(fight, Feature.OBJECTS) and combatant.is_object):
        remove_from_order(fight, combatant)
        now.standing[combatant.side] -= 1
        left = now.standing[combatant.side] + (now.arriving[combatant.side] if uses(fight, Feature.ARRIVALS) else 0)
        now.sides_standing &= ~((left == 0) << combatant.side)
    if uses(fight, Feature.ANY):
        _on_removed(fight, combatant)


@noinline
def _on_removed(fight: Fight, combatant: Combatant) -> None:
    # The order `luck: heal` applies only to hits (T), so for that order `damage.py` sets `just_downed`.
    extra_of(fight, combatant).just_downed = combatant.orders.luck == LuckOrder.JUDGED
    fight.now.newly_downed += 1
    _count_removal(fight, combatant)
    mark_changed(fight, combatant)
    if combatant.index == fight.turn.actor:
        forfeit_turn(fight)  # Going down ends the turn (C12).
    break_holds(fight, combatant)
    reveal(fight, combatant)
    if uses(fight, Feature.MAP):
        mark_moved(fight)
        break_door(fight, combatant)
    if combatant.is_object:
        reveal_exposed(fight)
    if unlikely(fight.now.anyone_aims):
        update_aims(fight)


@inline
def _count_removal(fight: Fight, combatant: Combatant) -> None:
    """One loss means little to a side of dozens, so the AI waits for one more for each group that it has standing."""
    fight.now.removals += 1
    if fight.now.removals > group_number(fight.now.standing[combatant.side]):
        _reassess(fight)


@inline
def _reassess(fight: Fight) -> None:
    """Make the AI work out the balance, the stakes and its targets again."""
    now = fight.now
    now.balance_expires, now.removals, now.reassessments = 0, 0, now.reassessments + 1
    now.changes += 1


@noinline
def join_fight(fight: Fight, combatant: Combatant, event: Event) -> None:
    """For one who has just been revived, or has arrived."""
    has_moved = uses(fight, Feature.MAP) and make_room_to_stand(fight, combatant)
    x, y = square_of(fight, combatant)
    log_event(fight, event, combatant, i64(has_moved), x, y)
    _count_change(fight, combatant, False)
    set_visible(fight, combatant, True)
    link_order(fight)
    _reassess(fight)
    fight.now.standing[combatant.side] += 1
    fight.now.sides_standing |= 1 << combatant.side
    update_hidden(fight, combatant)


@noinline
def kill(fight: Fight, combatant: Combatant) -> None:
    """The combatant must already be down. Objects never die (C13)."""
    if not (combatant.is_object | extra_of(fight, combatant).dead):
        extra_of(fight, combatant).dead = True
        mark_changed(fight, combatant)
        log_event(fight, Event.KILLED, combatant)
