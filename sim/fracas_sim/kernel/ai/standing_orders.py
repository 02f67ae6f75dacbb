"""Standing orders: the choices that are made during someone else's action, or in the middle of a roll.

The rules say when a choice arises and what it does, and ask these functions what the combatant chooses. They are the
only part of the AI that the rules call. docs/tactics.md describes each order.
"""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import extra_of, is_fighting, stat_block_of, uses, weights_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, select, single_branch, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import (
    ArmourOrder,
    Feature,
    LuckOrder,
    PlotOrder,
    PushOrder,
    ReactOrder,
    RecoverOrder,
    ShieldOrder,
    StuntOrder,
    WeaponOrder,
)
from fracas_sim.kernel.model.setup import ARMOUR, FISTS, FREE_ATTACK, NONE, Ability, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.availability import ability_of
from fracas_sim.kernel.rules.damage.damage_types import scaled
from fracas_sim.kernel.rules.damage.reduction import reduced
from fracas_sim.kernel.rules.damage.threshold import carried, health_cost, max_survivable, would_drop
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.sides import is_last_enemy

ADVANTAGE_SHARE: Final = 0.4  # Of an attack's damage, for each advantage.


@inline
def points_to_sacrifice(fight: Fight, wearer: Combatant, damage: int) -> int:
    """How much of a hit the wearer's orders move onto its armour."""
    order = wearer.orders.armour
    durability = max(0, wearer.durability[ARMOUR])  # Armour that never wears has nothing to give (A7).
    if unlikely(order == ArmourOrder.ALWAYS):
        return min(damage, durability)
    if order == ArmourOrder.NEVER:
        return 0
    if would_drop(fight, wearer, damage):
        excess = damage - max_survivable(fight, wearer)
        return select(excess <= durability, excess, 0)
    if order == ArmourOrder.TO_SAVE_HEALTH:
        crossed, left_over = health_cost(fight, wearer, damage)
        points = left_over + 1
        return select((crossed > 0) & (points <= min(durability, wearer.orders.armour_per_health)), points, 0)
    return 0


@inline
def wants_to_block(fight: Fight, bearer: Combatant, damage: int, armour_points: int) -> bool:
    """Whether to give up the shield, given the damage and what the armour would take of it."""
    order, drops = bearer.orders.shield, would_drop(fight, bearer, damage - armour_points)
    return ((order == ShieldOrder.TO_SURVIVE) & drops) | ((order == ShieldOrder.ALWAYS) & (damage > 0))


@inline
def sacrifices_early(fight: Fight, target: Combatant, damage: int) -> bool:
    """Whether its orders give up gear even to a hit that it would survive."""
    orders = target.orders
    if unlikely(orders.shield > ShieldOrder.TO_SURVIVE):
        return True
    return orders.armour > ArmourOrder.TO_SURVIVE and single_branch(points_to_sacrifice(fight, target, damage) > 0)


@inline
def considers_reroll(attacker: Combatant, weapon: Weapon) -> bool:
    """A quick test before `wants_reroll`: the orders `to_finish` and `judged` are only for the turn's last attack."""
    return (attacker.orders.weapon == WeaponOrder.ON_MISS) | (attacker.ap_left < weapon.cost)


@noinline
def wants_reroll(fight: Fight, attacker: Combatant, target: Combatant, slot: int, rolled: int) -> bool:
    weapon = weapon_of(fight, attacker, slot)
    damage = reduced(fight, target, weapon.melee, scaled(fight, target, weapon.damage, rolled))
    if attacker.orders.weapon == WeaponOrder.ON_MISS:
        return health_cost(fight, target, damage)[0] == 0
    average = reduced(fight, target, weapon.melee, scaled(fight, target, weapon.damage, int(weapon.damage.average)))
    has_spare, survivable = attacker.usable != 1 << slot, max_survivable(fight, target)
    if not single_branch((damage <= survivable) & (survivable < average)):
        return False
    if attacker.orders.weapon == WeaponOrder.TO_FINISH:
        return has_spare or is_last_enemy(fight, target)
    weights, others = weights_of(fight, attacker), fight.now.standing[target.side] - (not target.is_object)
    lost = _turn_damage(fight, attacker, attacker.usable) - _turn_damage(
        fight, attacker, attacker.usable & ~(1 << slot)
    )
    keeping = weights.lost_weapon_turns * lost * others + weights.weapon_value * attacker.health * attacker.threshold
    return is_fighting(fight, target) and _turn_damage(fight, target, target.usable) > keeping


@noinline
def _turn_damage(fight: Fight, combatant: Combatant, slots: int) -> float:
    """What a turn with the best of those weapons, or with fists, would roll."""
    best, slots = 0.0, slots | 1 << FISTS
    while slots:
        weapon = weapon_of(fight, combatant, lowest_bit(slots))
        best, slots = (
            max(best, weapon.damage.average * weapon.attacks * combatant.ap / weapon.cost),
            slots & (slots - 1),
        )
    return best


@inline
def choose_stunt(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, damage: int) -> int:
    """The order `judged` adds damage, unless the hit drops the target without it."""
    if attacker.orders.stunt != StuntOrder.JUDGED:
        return attacker.orders.stunt
    armour = max(0, target.durability[ARMOUR]) * fight.setup.armour_sacrifice
    if reduced(fight, target, weapon.melee, scaled(fight, target, weapon.damage, damage)) - armour <= max_survivable(
        fight, target
    ):
        return StuntOrder.DAMAGE.value
    return StuntOrder.MOVE.value if weapon.melee and attacker.ap_left > 0 else StuntOrder.DEFENCE.value


@inline
def wants_assets(fight: Fight, attacker: Combatant, target: Combatant, short_by: int) -> bool:
    is_near_miss = short_by <= weights_of(fight, attacker).luck_near_miss
    return attacker.orders.luck == LuckOrder.ASSETS or (is_near_miss and _can_spare_luck(fight, attacker, target))


@inline
def wants_maximum(fight: Fight, attacker: Combatant, target: Combatant) -> bool:
    return attacker.orders.luck == LuckOrder.MAXIMISE or _can_spare_luck(fight, attacker, target)


@inline
def wants_luck_healing(combatant: Combatant) -> bool:
    return combatant.orders.luck == LuckOrder.HEAL or combatant.orders.luck == LuckOrder.JUDGED


@inline
def _can_spare_luck(fight: Fight, attacker: Combatant, target: Combatant) -> bool:
    """The order `judged` goes by the pool's average size, since players are not told its real one."""
    pool = fight.setup.pools[attacker.side]
    expected = pool.tokens + (3 if pool.rolled else pool.spent) - fight.now.tokens_spent[attacker.side]
    is_worth_it = expected > weights_of(fight, attacker).luck_kept_for_healing or is_last_enemy(fight, target)
    return attacker.orders.luck == LuckOrder.JUDGED and not target.is_object and is_worth_it


@inline
def wants_to_push_luck(fight: Fight, roller: Combatant) -> bool:
    at_stake = roller.ap_left if roller.index == fight.turn.actor else roller.bonus_ap
    order, is_small_risk = roller.orders.push_luck, at_stake <= weights_of(fight, roller).push_luck_max_stake
    return order == PushOrder.ALWAYS or (order == PushOrder.JUDGED and is_small_risk)


@inline
def wants_to_recover(fight: Fight, actor: Combatant) -> bool:
    """The order `when_hurt`, as a turn starts (T)."""
    return (2 * actor.health <= extra_of(fight, actor).full_health) & (actor.orders.recover == RecoverOrder.WHEN_HURT)


@inline
def wants_plot_success(fight: Fight, roller: Combatant, points: int, is_dying: bool) -> bool:
    weights, order = weights_of(fight, roller), roller.orders.plot_points
    is_cheap = points <= min(weights.plot_near_miss, extra_of(fight, roller).plot_points - weights.plot_points_kept)
    return order == PlotOrder.TO_SUCCEED or (order == PlotOrder.JUDGED and (is_cheap or is_dying))


@inline
def wants_plot_survival(target: Combatant) -> bool:
    return target.orders.plot_points >= PlotOrder.TO_SURVIVE


@noinline
def wants_to_react(fight: Fight, owner: Combatant, slot: int, target: Combatant, weapon: int, cost: int) -> bool:
    """`weapon` is the one that it would attack with, if any, and `cost` is in AP."""
    order, ability = owner.orders.react, ability_of(fight, owner, slot)
    if order != ReactOrder.JUDGED or slot == FREE_ATTACK:
        return order == ReactOrder.ALWAYS or (order != ReactOrder.NEVER and slot == FREE_ATTACK)
    if ability.redirects:
        return _is_better_struck(fight, owner, target)
    price = (
        weights_of(fight, owner).reaction_margin * cost * _turn_damage(fight, owner, owner.usable) / max(1, owner.ap)
    )
    return cost == 0 or _reaction_gain(fight, owner, ability, target, weapon) >= price


@inline
def _is_better_struck(fight: Fight, owner: Combatant, ally: Combatant) -> bool:
    """Whether its side would rather the one of the two that the attack is not meant for took it."""
    own = _turn_damage(fight, owner, owner.usable) * (1 + max_survivable(fight, ally))
    theirs = _turn_damage(fight, ally, ally.usable) * (1 + max_survivable(fight, owner))
    is_for_owner = fight.triggers.attack.target == owner.index
    return (own > theirs or _costs_less(fight, ally, owner)) if is_for_owner else theirs > own


@inline
def _costs_less(fight: Fight, ally: Combatant, owner: Combatant) -> bool:
    """A leader hides behind anyone weaker."""
    return stat_block_of(fight, ally).health * ally.threshold < stat_block_of(fight, owner).health * owner.threshold


@inline
def _reaction_gain(fight: Fight, owner: Combatant, ability: Ability, target: Combatant, weapon: int) -> float:
    """Roughly, in damage. That of an attack counts only as far as it is likely to reach a threshold."""
    change, damage = ability.modify, ability.damage.average
    if weapon != NONE:
        damage += weapon_of(fight, owner, weapon).damage.average
    if damage > 0 and uses(fight, Feature.THRESHOLDS):
        total = carried(fight, target) + damage
        damage = (
            target.threshold * max(0.0, total / target.threshold - 0.25) * (0.5 + 0.5 * (total >= target.threshold))
        )
    attack = fight.triggers.attack
    changed = (
        abs(change.damage.average) + abs(change.rolls) + ADVANTAGE_SHARE * abs(change.advantage) * attack.average_damage
    )
    others = (
        ability.condition != NONE
        or ability.shove != 0
        or ability.summons != 0
        or ability.grant_ap + ability.grant_actions > 0
    )
    return damage + changed + ability.heal.average * target.threshold + limits.FIGURE * others
