"""Turns and rounds (C6). A round gives everyone standing one turn."""

from fracas_sim import limits
from fracas_sim.kernel.codes import Feature, Turn, Verb, When
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import bits, unlikely
from fracas_sim.kernel.random import scramble
from fracas_sim.kernel.rules.action_points import ap_for_turn, bank_ap, forfeit_turn
from fracas_sim.kernel.rules.chaos import redraw_mutations
from fracas_sim.kernel.rules.conditions import outlast_conditions, suffer_conditions
from fracas_sim.kernel.rules.ending import run_out_of_time, settle
from fracas_sim.kernel.rules.grit import is_ordered_to_recover
from fracas_sim.kernel.rules.objectives import count_rounds_lasted
from fracas_sim.kernel.rules.order import first_fighting
from fracas_sim.kernel.rules.passives import trigger_passives
from fracas_sim.kernel.rules.stalemate import last_round
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight


@rule
def start_turn(fight: Fight, actor: Body) -> None:
    now = fight.now
    now.turn += 1
    now.actor, now.ap = actor.index, ap_for_turn(actor, actor.bonus_ap)
    now.target = now.weapon = NOBODY
    if uses(fight, Feature.ANY):
        now.due = Verb.OPEN_TURN.value if uses(fight, Feature.ABILITIES | Feature.GRIT) else Verb.UNDECIDED.value
        now.free_metres = actor.stride * (fight.setup.turn == Turn.MOVE_AND_ACTION)  # P4
        now.forfeit, now.aim, now.climbed, now.new_conditions = False, 0, 0, 0
        extra_of(fight, actor).dodging = now.stands_still = False
    if uses(fight, Feature.LOOKAHEAD) and fight.search.imagining:
        _imagine_turn(fight, actor)
    report(fight, Event.TURN_STARTED, actor, now.ap, actor.bonus_ap, now.round, now.free_metres)


@rule
def _imagine_turn(fight: Fight, actor: Body) -> None:
    """A rollout stops at a horizon. Each of its turns has its own dice, so that every choice meets the same luck."""
    moment = fight.now.round * limits.COMBATANTS + actor.place
    fight.now.stream = scramble(fight.search.key + bits(moment))
    fight.now.over = moment >= fight.search.horizon


@rare
def open_turn(fight: Fight, actor: Body) -> None:
    """What happens before the actor has a choice. It is a step of its own, so that a fight can pause before it."""
    now, extra = fight.now, extra_of(fight, actor)
    now.due = Verb.UNDECIDED.value
    if uses(fight, Feature.ABILITIES):
        suffer_conditions(fight, actor)
        settle(fight)
        extra.lost_turn = extra.loses_turns & (not extra.lost_turn) & (not now.forfeit)  # Never two running (C12).
        if extra.lost_turn:
            report(fight, Event.TURN_LOST, actor)
            forfeit_turn(fight)
        if not now.forfeit:
            trigger_passives(fight, actor, When.TURN_STARTS, actor)
    if not now.forfeit and is_ordered_to_recover(fight, actor):
        now.due = Verb.RECOVER.value


@rule
def pass_turn(fight: Fight, actor: Body) -> Body:
    """End the turn, and start and return the next combatant's."""
    now = fight.now
    if uses(fight, Feature.ABILITIES):
        outlast_conditions(fight, actor)
        settle(fight)
        if now.over:
            return actor
    bank_ap(fight, actor)
    following = fight.bodies[actor.next]
    if uses(fight, Feature.ANY):
        following = first_fighting(fight, following)
    next_round = now.round + (following.place <= actor.place)
    if uses(fight, Feature.OBJECTIVES | Feature.ABILITIES) and next_round > now.round:
        following = _end_round(fight, following)
    if unlikely((next_round > last_round(fight)) | (uses(fight, Feature.ANY) and now.over)):
        if not now.over:
            run_out_of_time(fight)
    else:
        now.round = next_round
        start_turn(fight, following)
    return following


@rare
def _end_round(fight: Fight, following: Body) -> Body:
    """Objectives come before the round limit, and mutations after it. Returns whoever starts the next round."""
    count_rounds_lasted(fight)
    if not fight.now.over and fight.now.round < last_round(fight):
        redraw_mutations(fight)
    return following if fight.now.over else first_fighting(fight, following)
