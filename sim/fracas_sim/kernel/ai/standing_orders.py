"""Standing orders: the choices that are made during someone else's action, or in the middle of a roll.

The rules say when a choice arises and what it does, and ask these functions what the combatant chooses. They are the
only part of the AI that the rules call. docs/tactics.md describes each order.
"""

from fracas_sim.kernel.accessors import extra_of, is_fighting, weights_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, select, single_branch, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import (
    ArmourOrder,
    LuckOrder,
    PushOrder,
    RecoverOrder,
    ShieldOrder,
    StuntOrder,
    WeaponOrder,
)
from fracas_sim.kernel.model.setup import ARMOUR, FISTS, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.damage.reduction import reduced
from fracas_sim.kernel.rules.damage.threshold import health_cost, max_survivable, would_drop
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.sides import is_last_enemy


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
    damage = reduced(fight, target, weapon.melee, rolled)
    if attacker.orders.weapon == WeaponOrder.ON_MISS:
        return health_cost(fight, target, damage)[0] == 0
    average = reduced(fight, target, weapon.melee, int(weapon.damage.average))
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
        best, slots = max(best, weapon.damage.average * combatant.ap / weapon.cost), slots & (slots - 1)
    return best


@inline
def choose_stunt(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, damage: int) -> int:
    """The order `judged` adds damage, unless the hit drops the target without it."""
    if attacker.orders.stunt != StuntOrder.JUDGED:
        return attacker.orders.stunt
    armour = max(0, target.durability[ARMOUR]) * fight.setup.armour_sacrifice
    if reduced(fight, target, weapon.melee, damage) - armour <= max_survivable(fight, target):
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


@noinline
def _can_spare_luck(fight: Fight, attacker: Combatant, target: Combatant) -> bool:
    """The order `judged` goes by the pool's average size, since players are not told its real one."""
    pool = fight.setup.pools[attacker.side]
    expected = pool.tokens + 3 * pool.rolled - fight.now.tokens_spent[attacker.side]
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
