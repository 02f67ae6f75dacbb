"""One fight from start to finish. All progress lives in the record, so the loop can stop after any action."""

from fracas_sim.kernel.actions import apply
from fracas_sim.kernel.codes import Feature, Status, Verb
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.field import span_enemies, take_places
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.machine import unlikely
from fracas_sim.kernel.random import open_stream
from fracas_sim.kernel.rules.chaos import draw_first_mutations
from fracas_sim.kernel.rules.conditions import add_up_conditions
from fracas_sim.kernel.rules.day.carrying import bring_kits, bring_luck
from fracas_sim.kernel.rules.dying import tend_the_dying
from fracas_sim.kernel.rules.hiding import muster_the_hidden
from fracas_sim.kernel.rules.leaving import count_those_who_left
from fracas_sim.kernel.rules.luck_pool import fill_pools
from fracas_sim.kernel.rules.order import draw_order, first_fighting
from fracas_sim.kernel.rules.standing import muster
from fracas_sim.kernel.rules.turns import start_turn
from fracas_sim.kernel.rules.weapons import rearm
from fracas_sim.kernel.rules.wear import roll_for_wear
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.tactics.choose import choose
from fracas_sim.kernel.tactics.worth import menace_of


@rare
def begin(fight: Fight) -> None:
    """Set up fight `now.number`. Nothing is kept from the one before, but for what the party of a day carries."""
    now = fight.now
    if not now.primed:
        _prime(fight)
    for who in range(fight.setup.count):
        fight.bodies[who] = fight.fresh[who]
    if uses(fight, Feature.ANY):
        _refresh_extras(fight)
    if unlikely(fight.setup.carries):
        bring_kits(fight)
    now.begun, now.round, now.turn = True, fight.setup.first_round, 0
    now.last_attack, now.out_of_time, now.decision.verb = fight.setup.last_attack, False, Verb.UNDECIDED.value
    now.last_progress = fight.setup.last_progress
    open_stream(fight)
    take_places(fight)
    muster(fight)
    draw_order(fight)
    first = fight.bodies[fight.field.order[0] if fight.setup.next_up == NOBODY else fight.setup.next_up]
    if uses(fight, Feature.ANY):
        _set_the_scene(fight)
    if not now.over:
        first = first_fighting(fight, first)
        start_turn(fight, first)
    now.leader = first.side


@rare
def _prime(fight: Fight) -> None:
    """Work out once what is the same at the start of every fight."""
    _refresh_extras(fight)
    for who in range(fight.setup.count):
        fight.bodies[who] = fight.fresh[who]
        body = fight.bodies[who]
        rearm(fight, body)
        span_enemies(fight, body)
        if uses(fight, Feature.ABILITIES):
            add_up_conditions(fight, body)
        if uses(fight, Feature.MANOEUVRES):
            menace_of(fight, body)
        fight.fresh[who], fight.fresh_extras[who] = body, fight.extras[who]
    fight.now.primed = True


@rare
def _refresh_extras(fight: Fight) -> None:
    for who in range(fight.setup.count):
        fight.extras[who] = fight.fresh_extras[who]
        if uses(fight, Feature.ABILITIES):
            fight.afflictions[who] = fight.fresh_afflictions[who]


@rare
def _set_the_scene(fight: Fight) -> None:
    now = fight.now
    now.by_objective, now.hiders, now.fallen, now.dying = False, 0, 0, 0
    if uses(fight, Feature.LUCK):
        fill_pools(fight)
        if fight.setup.carries:
            bring_luck(fight)
    if uses(fight, Feature.OBJECTIVES):
        for number in range(fight.setup.objective_count):
            now.done[number] = fight.setup.objectives[number].done
    if uses(fight, Feature.GROUND):
        muster_the_hidden(fight)
    if uses(fight, Feature.ABILITIES):
        draw_first_mutations(fight)


@rare
def advance(fight: Fight) -> Status:
    """Play until the fight ends, the budget of actions is spent, or a decision is needed from outside."""
    now = fight.now
    actor = fight.bodies[now.actor]
    if uses(fight, Feature.ANY) and now.over and now.budget > 0:
        return Status.DONE
    while True:
        if unlikely(now.budget <= 0):
            return Status.PAUSED
        now.budget -= 1
        action = choose(fight, actor)
        if unlikely(action.verb == Verb.UNDECIDED):
            return Status.WAITING
        actor = apply(fight, actor, action)
        if unlikely(now.over):
            return Status.DONE


@rare
def finish(fight: Fight) -> bool:
    """What follows the last blow. False if the budget ran out first."""
    if uses(fight, Feature.GRIT | Feature.WOUNDS) and not tend_the_dying(fight):
        return False
    if uses(fight, Feature.MANOEUVRES):
        count_those_who_left(fight)
    if fight.setup.wear:
        roll_for_wear(fight)
    fight.now.begun = False
    return True
