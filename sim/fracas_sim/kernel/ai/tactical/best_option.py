"""The best thing that `tactical` could do instead of its planned attack.

An option's gain is its value, from its definition, minus the value that its AP would have in that attack.
"""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action, act, approach, load_action, move, store_action
from fracas_sim.kernel.actions.definitions.assist import ASSIST_AP
from fracas_sim.kernel.actions.legal import available_slots, is_legal, is_legal_inline
from fracas_sim.kernel.actions.registry import cost_of, reach_of, value_of
from fracas_sim.kernel.ai.evaluation.threat import incoming_damage, threat_profile, update_balance
from fracas_sim.kernel.ai.tactical.attack_plan import threat_removed_per_ap
from fracas_sim.kernel.ai.tactical.positioning import is_stalled, step_back
from fracas_sim.kernel.ai.targeting import needs_target
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, metres_to_reach, metres_to_square, range_to_square
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.enums import Feature, RecoverOrder
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import ability_of, is_valid_target
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.cover import cover_of, nearest_square_in_cover
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left

MIN_GAIN: Final = 1e-3
MAX_AREA_TARGETS: Final = 16  # Targets scored for an ability with a radius, since each means a pass over everyone.


@noinline
def choose_best_option(fight: Fight, actor: Combatant, planned: Action, urgency: float) -> Action:
    """The planned action, unless an option gains more. `urgency` is how much the plan needs the AP, from 0 to 1."""
    plan, is_ending = fight.plan, planned.kind == ActionKind.END_TURN
    can_pay = (actor.ap_left >= fight.setup.default_cost) & (actor.aim == 0)
    grapples = can_pay and planned.kind == ActionKind.ATTACK and might_grapple(fight, actor)
    recovers = can_pay and _might_recover(fight, actor)
    dodges = can_pay and urgency < 1 and is_legal_inline(fight, actor, act(ActionKind.DODGE.value, 0, 0))
    clear_best_option(fight)
    if is_stalled(fight, actor) and not is_ending:
        return planned
    if grapples | recovers | dodges | is_held(fight, actor) | uses(fight, Feature.ABILITIES | Feature.GROUND):
        price = urgency * threat_removed_per_ap(fight, actor) * max(1.0, update_balance(fight, actor).their_rounds)
        if uses(fight, Feature.ABILITIES):
            consider_abilities(fight, actor, price)
        # Only if nothing else gains, or it could leave and re-enter cover for ever.
        if uses(fight, Feature.GROUND) and fight.ai.best_option.kind == NO_ACTION:
            _consider_cover(fight, actor, price, is_ending)
        if is_held(fight, actor):
            _consider(fight, actor, ActionKind.ESCAPE, 0, 0, price)
        if grapples:
            _consider(fight, actor, ActionKind.GRAPPLE, plan.target, 0, price)
            weapon = threat_profile(fight, fight.combatants[plan.target]).weapon
            _consider(fight, actor, ActionKind.SEIZE, plan.target, weapon, price)
        if recovers:
            _consider(fight, actor, ActionKind.RECOVER, 0, 0, price)
        if dodges and actor.ap_left == 1:  # With its last action, since a dodge lasts only until the next attack.
            _consider(fight, actor, ActionKind.DODGE, 0, 0, price)
    if is_ending and has_ap_to_assist(fight, actor) and not uses(fight, Feature.ACTIONS):
        for who in range(fight.setup.count):
            _consider(fight, actor, ActionKind.ASSIST, who, 0, 0.0)
    if fight.ai.best_option.kind != NO_ACTION:
        return load_action(fight.ai.best_option)
    return step_back(fight, actor) if is_ending and actor.free_metres > 0 else planned


@inline
def clear_best_option(fight: Fight) -> None:
    fight.ai.best_gain, fight.ai.best_option.kind = MIN_GAIN, NO_ACTION


@noinline
def keep_if_best(fight: Fight, action: Action, gain: float) -> None:
    if gain > fight.ai.best_gain:
        fight.ai.best_gain = gain
        store_action(fight.ai.best_option, action)


@inline
def _consider(fight: Fight, actor: Combatant, kind: ActionKind, target: int, slot: int, price: float) -> None:
    """An action from where it stands. `price` is that of one AP or action."""
    action = act(kind.value, target, slot)
    if is_legal_inline(fight, actor, action):
        keep_if_best(fight, action, value_of(fight, actor, action) - price * cost_of(fight, actor, action))


@inline
def has_ap_to_assist(fight: Fight, actor: Combatant) -> bool:
    """It assists only with AP that it cannot bank."""
    return actor.ap_left - fight.setup.bonus_ap_cap >= ASSIST_AP


@inline
def might_grapple(fight: Fight, actor: Combatant) -> bool:
    """A quick test, since it seldom pays: the target must be slow to drop, and have few allies."""
    target, weights = fight.combatants[fight.plan.target], weights_of(fight, actor)
    profile = threat_profile(fight, target)
    at_stake = profile.total - min(profile.in_melee, profile.without_weapon)
    value = weights.grapple_discount * weights.grapple_screen_chance * at_stake * (target.health * max(1, actor.ap))
    price = fight.plan.removal_rate * fight.setup.default_cost * fight.now.standing[target.side]
    return in_range(fight, actor, target, reach_of(fight, actor, act(ActionKind.GRAPPLE.value, 0, 0))) & (value > price)


@inline
def _might_recover(fight: Fight, actor: Combatant) -> bool:
    """Only when hurt, since grit is also what keeps it alive if it goes down."""
    extra = extra_of(fight, actor)
    is_hurt = (2 * actor.health <= extra.full_health) & (extra.grit > 0)
    return uses(fight, Feature.GRIT) & is_hurt & (actor.orders.recover == RecoverOrder.BY_VALUE)


@noinline
def consider_abilities(fight: Fight, actor: Combatant, price: float) -> None:
    """Each that it can pay for, on each target that it can reach in this turn."""
    slots = available_slots(fight, actor, ActionKind.USE.value)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        ability, areas = ability_of(fight, actor, slot), 0
        first, last = (actor.index, actor.index + 1) if ability.centred else (0, fight.setup.count)
        for who in range(first, last):
            target, use = fight.combatants[who], act(ActionKind.USE.value, who, slot)
            metres = metres_to_reach(fight, actor, target, reach_of(fight, actor, use))
            cost = cost_of(fight, actor, use) + cost_of_metres(fight, actor, metres)
            can_get_there = (metres <= metres_left(fight, actor)) & (cost <= actor.ap_left)
            if can_get_there and areas < MAX_AREA_TARGETS and is_valid_target(fight, actor, ability, target):
                areas += ability.radius != NONE
                gain = value_of(fight, actor, use) - price * cost
                if gain > fight.ai.best_gain and (metres > 0 or is_legal(fight, actor, use)):
                    keep_if_best(fight, approach(fight, actor, target, ability.range) if metres > 0 else use, gain)


@noinline
def _consider_cover(fight: Fight, actor: Combatant, price: float, stays_put: bool) -> None:
    """Step into cover from which it can still reach its target, or hide in the cover that it has."""
    danger, weights = incoming_damage(fight, actor, True), weights_of(fight, actor)
    if danger == 0 or needs_target(fight):
        return
    if cover_of(fight, actor) != NONE:
        if stays_put:
            _consider(fight, actor, ActionKind.HIDE, 0, 0, price)
        return
    target, reach = fight.combatants[fight.plan.target], weapon_of(fight, actor, fight.plan.weapon).range
    for number in range(fight.setup.ground_count):
        x, y, is_cover = nearest_square_in_cover(fight, actor, fight.setup.ground[number])
        metres = metres_to_square(fight, actor, x, y, 0)
        if is_cover and metres <= metres_left(fight, actor) and range_to_square(fight, target, x, y) <= reach:
            cost = price * cost_of_metres(fight, actor, metres) + MIN_GAIN * metres
            keep_if_best(fight, move(x, y, metres), weights.cover_saving * weights.horizon * danger - cost)
