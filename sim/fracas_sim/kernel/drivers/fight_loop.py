"""One fight from start to finish. All progress lives in the record, so the loop can stop after any action."""

from fracas_sim import limits
from fracas_sim.kernel.accessors import current_actor, is_fighting, uses
from fracas_sim.kernel.actions.action import report_action
from fracas_sim.kernel.actions.apply import apply
from fracas_sim.kernel.ai.choose import choose
from fracas_sim.kernel.ai.evaluation.groups import init_groups, reset_groups
from fracas_sim.kernel.ai.plans import draw_plans
from fracas_sim.kernel.ai.tactical.stances import estimate_approach
from fracas_sim.kernel.compiler.intrinsics import logging_enabled, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import place_combatants
from fracas_sim.kernel.geometry.visibility import set_enemy_span
from fracas_sim.kernel.model.action_kinds import NO_ACTION
from fracas_sim.kernel.model.enums import Feature, Status
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rng import seed_rng
from fracas_sim.kernel.rules.abilities.availability import update_available
from fracas_sim.kernel.rules.abilities.conditions import sum_conditions
from fracas_sim.kernel.rules.abilities.mutations import draw_first_mutations
from fracas_sim.kernel.rules.abilities.summons import remove_absent
from fracas_sim.kernel.rules.attack.aim import update_aims
from fracas_sim.kernel.rules.checks.luck_pool import fill_pools
from fracas_sim.kernel.rules.damage.dying import resolve_dying
from fracas_sim.kernel.rules.day.carry_over import load_carried_state, load_luck
from fracas_sim.kernel.rules.gear.weapons import update_usable
from fracas_sim.kernel.rules.gear.wear import roll_for_wear
from fracas_sim.kernel.rules.terrain.doors import reset_doors
from fracas_sim.kernel.rules.terrain.hiding import HIDING_FEATURES, init_hidden
from fracas_sim.kernel.rules.triggers.granted_attacks import resolve_triggers
from fracas_sim.kernel.rules.turn.flee import restore_health_of_leavers
from fracas_sim.kernel.rules.turn.initiative import draw_order
from fracas_sim.kernel.rules.turn.sides import is_anyone_present
from fracas_sim.kernel.rules.turn.status import count_standing
from fracas_sim.kernel.rules.turn.turns import ROUND_FEATURES, resume_turn, start_first_turn, start_round


@noinline
def begin(fight: Fight) -> None:
    """Set up fight `now.number`. Nothing is kept from the one before, except what a day's party carries over."""
    now = fight.now
    initialise(fight)
    for index in range(fight.setup.count):
        fight.combatants[index] = fight.fresh[index]
    if uses(fight, Feature.ANY):
        _reset_extras(fight)
    if uses(fight, Feature.MANOEUVRES):
        reset_groups(fight)
        for side in range(limits.SIDES):  # A fight in progress does not say who was attacked last, so assume all.
            now.attacked_in[side] = fight.setup.last_attack if fight.setup.last_attack > 0 else NONE
    if unlikely(fight.setup.in_day):
        load_carried_state(fight)
    now.started, now.round, fight.turn.number = True, fight.setup.first_round, 0
    now.last_attack, now.out_of_time, fight.turn.decision.kind = fight.setup.last_attack, False, NO_ACTION
    now.last_progress = fight.setup.last_progress
    seed_rng(fight)
    if uses(fight, Feature.MANOEUVRES) and len(fight.choices) > 0:
        draw_plans(fight)
    place_combatants(fight)
    if uses(fight, Feature.ARRIVALS):
        remove_absent(fight)
    count_standing(fight)
    draw_order(fight)
    first = fight.combatants[fight.order[0] if fight.setup.next_actor == NONE else fight.setup.next_actor]
    now.first_side, fight.turn.actor = first.side, first.index
    if uses(fight, Feature.ANY):
        _init_features(fight)
    if now.over:
        return
    if uses(fight, Feature.MANOEUVRES) and len(fight.stated_turn) > 0 and is_fighting(fight, first):
        resume_turn(fight, first)
    elif uses(fight, ROUND_FEATURES) and not (fight.setup.is_in_progress and is_anyone_present(fight)):
        start_round(fight)
    else:
        start_first_turn(fight, first)


@inline
def initialise(fight: Fight) -> None:
    if not fight.now.initialised:
        _init_fresh_copies(fight)


@noinline
def _init_fresh_copies(fight: Fight) -> None:
    """Compute once what is the same at the start of every fight."""
    _reset_extras(fight)
    for index in range(fight.setup.count):
        fight.combatants[index] = fight.fresh[index]
        combatant = fight.combatants[index]
        update_usable(fight, combatant)
        set_enemy_span(fight, combatant)
        if uses(fight, Feature.ABILITIES):
            sum_conditions(fight, combatant)
            update_available(fight, combatant)
    if uses(fight, Feature.MANOEUVRES):
        init_groups(fight)
    for index in range(fight.setup.count):
        fight.fresh[index], fight.fresh_extras[index] = fight.combatants[index], fight.extras[index]
    fight.now.initialised = True


@noinline
def _reset_extras(fight: Fight) -> None:
    for index in range(fight.setup.count):
        fight.extras[index] = fight.fresh_extras[index]
        if uses(fight, Feature.ABILITIES):
            fight.active_conditions[index] = fight.fresh_conditions[index]


@noinline
def _init_features(fight: Fight) -> None:
    now = fight.now
    now.by_objective, now.hidden_count, now.newly_downed, now.dying = False, 0, 0, 0
    now.anyone_aims, fight.turn.has_ended, fight.turn.forfeit = fight.setup.anyone_aims, True, False
    if uses(fight, Feature.LUCK):
        fill_pools(fight)
        if fight.setup.in_day:
            load_luck(fight)
    if uses(fight, Feature.OBJECTIVES):
        for number in range(fight.setup.objective_count):
            now.done[number] = fight.setup.objectives[number].done
    if uses(fight, Feature.MAP):
        reset_doors(fight)
        estimate_approach(fight)
    if uses(fight, HIDING_FEATURES):
        init_hidden(fight)
    if uses(fight, Feature.ABILITIES):
        draw_first_mutations(fight)
        resolve_triggers(fight)
    update_aims(fight)


@noinline
def advance(fight: Fight) -> Status:
    """Play until the fight ends, the budget of actions is spent, or a decision is needed from outside."""
    now = fight.now
    actor = current_actor(fight)
    if uses(fight, Feature.ANY) and now.over and now.budget > 0:
        return Status.DONE
    while True:
        if unlikely(now.budget <= 0):
            return Status.PAUSED
        now.budget -= 1
        action = choose(fight, actor)
        if unlikely(action.kind == NO_ACTION):
            return Status.WAITING
        if logging_enabled():
            report_action(fight, actor, fight.last_action, action)
        actor = apply(fight, actor, action)
        if unlikely(now.over):
            return Status.DONE


@noinline
def finish(fight: Fight) -> bool:
    """Resolve dying and wear after the fight. False if the budget ran out first."""
    if uses(fight, Feature.GRIT | Feature.WOUNDS) and not resolve_dying(fight):
        return False
    if uses(fight, Feature.MANOEUVRES | Feature.ARRIVALS | Feature.MORALE):
        restore_health_of_leavers(fight)
    if fight.setup.wear:
        roll_for_wear(fight)
    fight.now.started = False
    return True
