"""A side's luck tokens, and their three uses (P7)."""

from typing import Final

from fracas_sim.kernel.codes import Amount, ExtraCount, LuckOrder
from fracas_sim.kernel.dice import roll_d6s
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.log import report
from fracas_sim.kernel.random import below
from fracas_sim.kernel.rules.health import can_be_healed, heal
from fracas_sim.kernel.rules.hit import reduction
from fracas_sim.kernel.rules.standing import is_last_enemy
from fracas_sim.kernel.rules.threshold import most_survivable
from fracas_sim.kernel.sheets import Weapon
from fracas_sim.kernel.state import Body, Fight

LUCKY_ASSETS: Final = 2
NEAR_MISS: Final = 3  # Two assets make up this much nine times in ten.
KEPT_FOR_HEALING: Final = 2


@rare
def fill_pools(fight: Fight) -> None:
    for side in range(fight.setup.sides):
        pool = fight.setup.pools[side]
        fight.now.tokens[side] = pool.tokens + (1 + below(fight, 6) if pool.rolled else 0)
        fight.now.tokens_spent[side] = 0


@rare
def reroll_pools(fight: Fight) -> None:
    """For a copy of the fight that must not know the real pools: any size that fits the tokens spent so far."""
    now = fight.now
    for side in range(fight.setup.sides):
        pool, spent = fight.setup.pools[side], now.tokens_spent[side]
        if pool.rolled:
            least = max(1, spent - pool.tokens)  # What the d6 must have shown.
            now.tokens[side] = pool.tokens + least + below(fight, 7 - least) - spent


@rare
def buys_assets(fight: Fight, attacker: Body, target: Body, short_by: int) -> bool:
    """After a miss under d20 rolls."""
    wanted = attacker.orders.luck == LuckOrder.ASSETS or (short_by <= NEAR_MISS and _can_spare(fight, attacker, target))
    return wanted and _spend_token(fight, attacker, LuckOrder.ASSETS, 0)


@rare
def maximised(fight: Fight, attacker: Body, target: Body, weapon: Weapon, rolled: int, bonus: int, more: int) -> int:
    """The damage rolled, or its maximum if only that drops the target. `bonus` is in the roll, and `more` is not."""
    most, survives = weapon.damage.most + bonus, most_survivable(fight, target) + reduction(fight, target, weapon.melee)
    if weapon.damage.explodes or not rolled + more <= survives < most + more:
        return rolled
    wanted = attacker.orders.luck == LuckOrder.MAXIMISE or _can_spare(fight, attacker, target)
    return most if wanted and _spend_token(fight, attacker, LuckOrder.MAXIMISE, most) else rolled


@rare
def heal_the_fallen(fight: Fight) -> None:
    fight.now.fallen = 0
    for who in range(fight.setup.count):
        body, extra = fight.bodies[who], fight.extras[who]
        order = body.orders.luck
        wanted = extra.just_fell and body.health == 0 and (order == LuckOrder.HEAL or order == LuckOrder.JUDGED)
        extra.just_fell = False
        if wanted and can_be_healed(fight, body) and _spend_token(fight, body, LuckOrder.HEAL, 0):
            heal(fight, body, roll_d6s(fight, body, 2, Amount.HEALING))


@rare
def _can_spare(fight: Fight, attacker: Body, target: Body) -> bool:
    """The order `judged` goes by the pool's average size, since players are not told its real one."""
    pool = fight.setup.pools[attacker.side]
    expected = pool.tokens + 3 * pool.rolled - fight.now.tokens_spent[attacker.side]
    is_worth_it = expected > KEPT_FOR_HEALING or is_last_enemy(fight, target)
    return attacker.orders.luck == LuckOrder.JUDGED and not target.is_object and is_worth_it


@rare
def _spend_token(fight: Fight, body: Body, use: LuckOrder, damage: int) -> bool:
    if fight.now.tokens[body.side] == 0:
        return False
    fight.now.tokens[body.side] -= 1
    fight.now.tokens_spent[body.side] += 1
    extra_of(fight, body).counts[ExtraCount.LUCK_SPENT] += 1
    report(fight, Event.LUCK_SPENT, body, use.value, damage)
    return True
