"""The `tactical` style: presses the most promising attack, unless something else is worth more."""

from typing import Final

from fracas_sim.kernel.actions import Action, act, attack, end_turn, move, stored
from fracas_sim.kernel.codes import Feature, Goal, Verb
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.field import distance, nearest, square_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import unlikely
from fracas_sim.kernel.rules.action_points import ap_for_turn, bankable
from fracas_sim.kernel.rules.assist import ASSIST_AP
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.ground import cover_of
from fracas_sim.kernel.rules.movement import cost_of_metres, metres_left
from fracas_sim.kernel.rules.stances import can_dodge
from fracas_sim.kernel.rules.threshold import carried
from fracas_sim.kernel.rules.weapons import can_wield, weapon_of
from fracas_sim.kernel.sheets import NOBODY, Weapon
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.guesses import attacks_for, guess_for, health_taken
from fracas_sim.kernel.tactics.manoeuvres import (
    might_grapple,
    should_aim,
    weigh_assists,
    weigh_dodge,
    weigh_escape,
    weigh_grapples,
    weigh_recovery,
    would_recover,
)
from fracas_sim.kernel.tactics.options import NOT_WORTH_IT
from fracas_sim.kernel.tactics.plan import NO_CEILING, make_plan, share_a_point
from fracas_sim.kernel.tactics.powers import weigh_abilities
from fracas_sim.kernel.tactics.simple import seek
from fracas_sim.kernel.tactics.spacing import is_in_a_hurry, is_stalled, metres_worth_walking, step_back
from fracas_sim.kernel.tactics.targets import needs_target
from fracas_sim.kernel.tactics.tasks import pursue, quickest_objective
from fracas_sim.kernel.tactics.terrain import best_route, weigh_cover
from fracas_sim.kernel.tactics.worth import menace_of, weigh_the_stakes

LATER: Final = 0.7  # What health taken next turn is worth, against health taken now.
WALKING: Final = 0.4  # What a point is worth in a turn with no attack, against one spent on attacking.
IDLING: Final = 0.1
ALWAYS_WORTH_IT: Final = 0.7  # Health.
_OPTIONS: Final = Feature.ABILITIES | Feature.GROUND


@rule
def choose_tactical(fight: Fight, actor: Body) -> Action:
    return end_turn() if _has_nothing_left(fight, actor) else _deliberate(fight, actor)


@rule
def _has_nothing_left(fight: Fight, actor: Body) -> bool:
    """Too little for any attack, and no more than it can bank."""
    now = fight.now
    is_spent = (now.ap < menace_of(fight, actor).cheapest) & (now.ap <= fight.setup.bonus_ap_cap)
    if not is_spent or uses(fight, _OPTIONS | Feature.OBJECTIVES):
        return False
    return not ((now.free_metres > 0) | is_held(fight, actor) | is_in_a_hurry(fight, actor))


@rare
def ask_tactical(fight: Fight, actor: Body) -> Action:
    """For the styles that build on it, which need no copy of their own."""
    return choose_tactical(fight, actor)


@rule
def _deliberate(fight: Fight, actor: Body) -> Action:
    now = fight.now
    is_new_plan = now.weapon == NOBODY or _needs_another_weapon(fight, actor)
    if is_new_plan:
        make_plan(fight, actor, NO_CEILING)
    objective = quickest_objective(fight, actor) if uses(fight, Feature.OBJECTIVES) else NOBODY
    holds_out = objective != NOBODY and fight.setup.objectives[objective].goal == Goal.ROUNDS
    if objective != NOBODY and not holds_out:
        action, urgency = pursue(fight, actor, objective), 1.0
        if action.verb != Verb.END_TURN or not is_held(fight, actor):
            return action
    elif not unlikely(needs_target(fight)):
        action, urgency = press_on(fight, actor, holds_out)
    elif fight.now.hiders > 0 and nearest(fight, actor) == NOBODY and not holds_out:
        action, urgency = seek(fight, actor), 1.0
    else:
        action, urgency = end_turn(), 0.0
    has_options = unlikely(_has_options(fight, actor, action.verb, is_new_plan))
    if has_options or uses(fight, _OPTIONS | Feature.GRIT | Feature.ACTIONS):
        return _best_option(fight, actor, action, urgency)
    return action


@rule
def _has_options(fight: Fight, actor: Body, verb: int, is_new_plan: bool) -> bool:
    """Whether a grapple, an escape or an assist might be better than what it is about to do."""
    if verb == Verb.ATTACK:
        return (is_new_plan and might_grapple(fight, actor, fight.bodies[fight.now.target])) or is_held(fight, actor)
    return is_held(fight, actor) or (verb == Verb.END_TURN and fight.now.ap - fight.setup.bonus_ap_cap >= ASSIST_AP)


@rule
def _needs_another_weapon(fight: Fight, actor: Body) -> bool:
    """Whether the chosen weapon is spent, or has become too dear while another is not. A blast needs a fresh look."""
    slot, ap = fight.now.weapon, fight.now.ap
    too_dear = ap < weapon_of(fight, actor, slot).cost and menace_of(fight, actor).cheapest <= ap
    if uses(fight, Feature.BLASTS) and weapon_of(fight, actor, slot).blast != NOBODY:
        return True
    return too_dear or not can_wield(actor, slot)


@rule
def press_on(fight: Fight, actor: Body, holds_out: bool) -> tuple[Action, float]:
    """The next step against its target, and how much its points are needed for that."""
    now = fight.now
    target, weapon = fight.bodies[now.target], weapon_of(fight, actor, now.weapon)
    gap = max(0, distance(fight, actor, target) - weapon.range)
    urgency, walk, metres = 1.0, 0, 0
    if gap > 0:
        walk = cost_of_metres(fight, actor, gap)
        metres = 0 if now.stands_still else min(gap, metres_left(fight, actor))
    if metres < gap or now.ap - walk < weapon.cost or _would_be_wasted(fight, actor, target, weapon, walk):
        metres, urgency = (
            0 if holds_out else min(metres, metres_worth_walking(fight, actor, target, weapon, gap)),
            WALKING,
        )
    elif gap == 0:
        if uses(fight, Feature.ACTIONS) and should_aim(fight, actor, target, weapon):
            return act(Verb.AIM, 0, 0), 1.0
        return attack(now.target, now.weapon), 1.0
    if metres <= 0:
        return end_turn(), IDLING * (not uses(fight, Feature.ACTIONS))
    x, y = square_of(fight, target)
    step = move(x, y, metres)
    return best_route(fight, actor, step, weapon.range) if uses(fight, Feature.GROUND) else step, urgency


@rule
def _would_be_wasted(fight: Fight, actor: Body, target: Body, weapon: Weapon, walk: int) -> bool:
    """Whether the attacks left are less likely to cross a threshold than their AP are worth in the bank."""
    ap = fight.now.ap
    if ap - walk - weapon.cost >= fight.setup.bonus_ap_cap:  # The next one leaves the bank full.
        return False
    attacks = attacks_for(actor, weapon, ap - walk)
    guess = guess_for(fight, actor, target, fight.now.weapon)
    at_once = health_taken(guess, target, weapon, attacks, carried(fight, target))
    if at_once >= ALWAYS_WORTH_IT:
        return False
    saved, left_anyway = bankable(fight, ap - walk), bankable(fight, ap - walk - attacks * weapon.cost)
    could_wait_for_ever = (saved <= actor.bonus_ap) & (ap == ap_for_turn(actor, actor.bonus_ap))
    rich_ap = ap_for_turn(actor, saved)
    rich_turn = health_taken(guess, target, weapon, attacks_for(actor, weapon, rich_ap), 0)
    poor_turn = health_taken(guess, target, weapon, attacks_for(actor, weapon, ap_for_turn(actor, left_anyway)), 0)
    worth = max(rich_turn * (saved - left_anyway) / (rich_ap + 1), LATER * (rich_turn - poor_turn))
    return (at_once < worth) & (not could_wait_for_ever)


@rare
def _best_option(fight: Fight, actor: Body, planned: Action, urgency: float) -> Action:
    """The planned action, or whatever is worth more than the points that it would take from that."""
    now, is_ending = fight.now, planned.verb == Verb.END_TURN
    can_pay = (now.ap >= fight.setup.usual_cost) & (now.aim == 0)
    grapples = can_pay and planned.verb == Verb.ATTACK and might_grapple(fight, actor, fight.bodies[now.target])
    recovers, dodges = can_pay and would_recover(fight, actor), can_pay and urgency < 1 and can_dodge(fight, actor)
    now.gain, now.option.verb = NOT_WORTH_IT, Verb.UNDECIDED.value
    if is_stalled(fight) and not is_ending:
        return planned
    if grapples | recovers | dodges | is_held(fight, actor) | uses(fight, Feature.ABILITIES | Feature.GROUND):
        rate = urgency * share_a_point(fight, actor) * max(1.0, weigh_the_stakes(fight, actor).their_rounds)
        if uses(fight, Feature.ABILITIES):
            weigh_abilities(fight, actor, rate)
        if uses(fight, Feature.GROUND) and now.option.verb == Verb.UNDECIDED:  # Or it might step out and in for ever.
            weigh_cover(fight, actor, rate, is_ending)
        if is_held(fight, actor):
            weigh_escape(fight, actor, rate)
        if grapples:
            weigh_grapples(fight, actor, fight.bodies[now.target], rate)
        if recovers:
            weigh_recovery(fight, actor, rate)
        if dodges:
            weigh_dodge(fight, actor, rate)
    if is_ending and now.ap - fight.setup.bonus_ap_cap >= ASSIST_AP and not uses(fight, Feature.ACTIONS):
        weigh_assists(fight, actor)
    if now.option.verb != Verb.UNDECIDED:
        return stored(now.option)
    is_free = (
        is_ending and now.free_metres > 0 and not (now.stands_still | needs_target(fight) | is_in_a_hurry(fight, actor))
    )
    if is_free and not (uses(fight, Feature.GROUND) and cover_of(fight, actor) != NOBODY):
        return step_back(fight, actor, weapon_of(fight, actor, now.weapon))
    return planned
