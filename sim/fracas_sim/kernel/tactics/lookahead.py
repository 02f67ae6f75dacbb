"""The `lookahead` style's choices. `thinking` then tries each of them in rollouts."""

from typing import Final

from fracas_sim.kernel.actions import Action, act, end_turn, is_legal, move, store, stored
from fracas_sim.kernel.codes import Feature, Target, Verb
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.field import away_from, distance_to, nearest
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.minds import MOST_CANDIDATES, Candidate
from fracas_sim.kernel.rules.action_points import bankable
from fracas_sim.kernel.rules.movement import metres_left
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.options import NOT_WORTH_IT
from fracas_sim.kernel.tactics.plan import NO_CEILING, make_plan
from fracas_sim.kernel.tactics.powers import weigh_abilities
from fracas_sim.kernel.tactics.simple import close_in
from fracas_sim.kernel.tactics.spacing import is_in_a_hurry, is_stalled
from fracas_sim.kernel.tactics.tactical import ask_tactical, press_on
from fracas_sim.kernel.tactics.targets import needs_target
from fracas_sim.kernel.tactics.worth import weigh_the_stakes

MOST_PLANS: Final = 5  # Pairs of a target and a weapon, besides the one that `tactical` would take.


@rare
def choose_or_think(fight: Fight, actor: Body) -> Action:
    """What `tactical` would do, where that only carries out a choice already made. Otherwise it is undecided."""
    now = fight.now
    had_plan = now.weapon != NOBODY
    action = ask_tactical(fight, actor)
    is_attacking = (action.verb == Verb.ATTACK) | (action.verb == Verb.AIM)
    if now.stands_still or (had_plan and is_attacking) or (is_stalled(fight) and not is_attacking):
        return action
    fight.search.count = 0
    _propose(fight, action, False)
    _propose_moves(fight, actor, action)
    _propose_manoeuvres(fight, actor)
    if now.ap > 0:
        _propose_plans(fight, actor)
    adopt(fight, fight.search.candidates[0])
    return action if fight.search.count == 1 else act(Verb.UNDECIDED, 0, 0)


@rule
def adopt(fight: Fight, candidate: Candidate) -> None:
    now = fight.now
    now.target, now.weapon, now.pace = candidate.target, candidate.weapon, candidate.pace
    now.stands_still = candidate.stands_still


@rare
def _propose(fight: Fight, action: Action, stands_still: bool) -> None:
    """With the target and the weapon now in mind, unless it has been proposed already."""
    now, search = fight.now, fight.search
    if search.count == MOST_CANDIDATES or (action.verb == Verb.MOVE and action.metres <= 0):
        return
    for place in range(search.count):
        other = search.candidates[place]
        has_same_plan = (
            (other.target == now.target) & (other.weapon == now.weapon) & (other.stands_still == stands_still)
        )
        if stored(other.action) == action and (has_same_plan or action.verb == Verb.END_TURN):
            return
    new = search.candidates[search.count]
    store(new.action, action)
    new.target, new.weapon, new.pace, new.stands_still, new.total = now.target, now.weapon, now.pace, stands_still, 0.0
    search.count += 1


@rare
def _propose_plans(fight: Fight, actor: Body) -> None:
    """The most promising targets and weapons, best first."""
    ceiling = NO_CEILING
    for _ in range(1 + MOST_PLANS if actor.orders.target == Target.BEST else 0):
        ceiling = make_plan(fight, actor, ceiling)
        if needs_target(fight):
            return
        _propose(fight, press_on(fight, actor, False)[0], False)


@rare
def _propose_moves(fight: Fight, actor: Body, planned: Action) -> None:
    """Stay, close in as far as it can, or back away from the nearest enemy."""
    now, most, threat = fight.now, metres_left(fight, actor), nearest(fight, actor)
    if needs_target(fight) or threat == NOBODY or is_in_a_hurry(fight, actor):
        return
    if planned.verb == Verb.MOVE:
        now.stands_still = True
        _propose(fight, ask_tactical(fight, actor), True)
        adopt(fight, fight.search.candidates[0])
    if planned.verb == Verb.ATTACK and fight.setup.bonus_ap_cap > 0:
        _propose(fight, end_turn(), False)
    _propose(fight, close_in(fight, actor, fight.bodies[now.target], weapon_of(fight, actor, now.weapon).range), False)
    x, y = away_from(fight, actor, fight.bodies[threat])
    most = min(most, distance_to(fight, actor, x, y))
    spare = now.free_metres if uses(fight, Feature.ACTIONS) else now.ap - bankable(fight, now.ap)
    for metres in (most, spare if spare > 0 else actor.stride):
        if planned.verb != Verb.ATTACK or metres <= now.free_metres:
            _propose(fight, move(x, y, min(most, metres)), True)


@rare
def _propose_manoeuvres(fight: Fight, actor: Body) -> None:
    """What `tactical` might have thought too dear."""
    now = fight.now
    if uses(fight, Feature.ABILITIES):
        now.gain, now.option.verb = NOT_WORTH_IT, Verb.UNDECIDED.value
        weigh_the_stakes(fight, actor)
        weigh_abilities(fight, actor, 0.0)
        if now.option.verb != Verb.UNDECIDED:
            _propose(fight, stored(now.option), False)
    for verb in (Verb.DODGE, Verb.ESCAPE, Verb.HIDE, Verb.RECOVER):
        if is_legal(fight, actor, verb.value, actor, 0) and not is_stalled(fight):
            _propose(fight, act(verb, 0, 0), False)
