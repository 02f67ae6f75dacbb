"""A side's luck tokens, and their three uses (P7)."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of
from fracas_sim.kernel.ai.standing_orders import wants_assets, wants_luck_healing, wants_maximum
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.dice import roll_d6s
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, ExtraCount, LuckOrder, RollPurpose
from fracas_sim.kernel.model.setup import Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.damage.damage_types import scaled
from fracas_sim.kernel.rules.damage.health import can_be_healed, heal
from fracas_sim.kernel.rules.damage.reduction import reduction
from fracas_sim.kernel.rules.damage.threshold import max_survivable

LUCKY_ASSETS: Final = 2


@noinline
def fill_pools(fight: Fight) -> None:
    for side in range(fight.setup.sides):
        pool = fight.setup.pools[side]
        fight.now.tokens[side], fight.now.tokens_spent[side] = pool.tokens, pool.spent
    reroll_pools(fight)


@noinline
def reroll_pools(fight: Fight) -> None:
    """Draw any size that fits the tokens spent so far. A copy of the fight does this, so as not to know the pools."""
    now = fight.now
    for side in range(fight.setup.sides):
        pool, spent = fight.setup.pools[side], now.tokens_spent[side]
        if pool.rolled:
            lowest = max(1, spent - pool.tokens)  # The lowest that the d6 can have shown.
            now.tokens[side] = pool.tokens + lowest + random_below(fight, 7 - lowest) - spent


@inline
def buys_assets(fight: Fight, attacker: Combatant, target: Combatant, short_by: int) -> bool:
    """After a miss with a d20: spend a token on assets if the attacker's orders say so, and return whether it did."""
    return wants_assets(fight, attacker, target, short_by) and _spend_token(fight, attacker, LuckOrder.ASSETS, 0)


@inline
def maximise_damage(
    fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, rolled: int, bonus: int, added: int
) -> int:
    """The damage rolled, or for a token its maximum if only that downs the target. `added` comes on top of both."""
    maximum = weapon.damage.maximum + bonus
    survivable = max_survivable(fight, target) + reduction(fight, target, weapon.melee)
    least, most = (
        scaled(fight, target, weapon.damage, rolled + added),
        scaled(fight, target, weapon.damage, maximum + added),
    )
    if weapon.damage.explodes or not least <= survivable < most:
        return rolled
    wanted = wants_maximum(fight, attacker, target)
    return maximum if wanted and _spend_token(fight, attacker, LuckOrder.MAXIMISE, maximum) else rolled


@noinline
def heal_downed_with_luck(fight: Fight) -> None:
    fight.now.newly_downed = 0
    for index in range(fight.setup.count):
        combatant, extra = fight.combatants[index], fight.extras[index]
        wanted = extra.just_downed and combatant.health == 0 and wants_luck_healing(combatant)
        extra.just_downed = False
        if wanted and can_be_healed(fight, combatant) and _spend_token(fight, combatant, LuckOrder.HEAL, 0):
            heal(fight, combatant, roll_d6s(fight, combatant, 2, RollPurpose.HEALING))


@inline
def _spend_token(fight: Fight, combatant: Combatant, use: LuckOrder, damage: int) -> bool:
    if fight.now.tokens[combatant.side] == 0:
        return False
    fight.now.tokens[combatant.side] -= 1
    fight.now.tokens_spent[combatant.side] += 1
    extra_of(fight, combatant).counts[ExtraCount.LUCK_SPENT] += 1
    log_event(fight, Event.LUCK_SPENT, combatant, use.value, damage)
    return True
