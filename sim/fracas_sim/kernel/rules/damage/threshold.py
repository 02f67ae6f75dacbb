"""Damage thresholds (F4). Plain health (D8, P5) is a threshold of 1."""

from fracas_sim.kernel.accessors import extra_of, stat_block_of
from fracas_sim.kernel.compiler.intrinsics import i64, select, u64, unsigned_div, wide_product
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event
from fracas_sim.kernel.model.setup import ARMOUR
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.stalemate import record_progress


@inline
def carried(fight: Fight, target: Combatant) -> int:
    """Damage that the target has taken in this turn toward its next threshold. Earlier turns' is forgotten."""
    return select(target.carried_turn == fight.turn.number, target.carried, 0)


@inline
def max_survivable(fight: Fight, target: Combatant) -> int:
    """The most damage that would leave the target standing."""
    return target.health * target.threshold - 1 - carried(fight, target)


@inline
def health_cost(fight: Fight, target: Combatant, damage: int) -> tuple[int, int]:
    """The thresholds that this damage would cross, and what would be left over."""
    total = carried(fight, target) + damage
    crossed = i64(wide_product(u64(2 * total), target.threshold_reciprocal)[0])  # total // threshold, if below 2**46.
    return crossed, total - crossed * target.threshold


@inline
def would_drop(fight: Fight, target: Combatant, damage: int) -> bool:
    return health_cost(fight, target, damage)[0] >= target.health


@inline
def take_damage(fight: Fight, target: Combatant, damage: int) -> None:
    """The target loses 1 health each time this turn's total reaches its threshold: 17 against 5 costs 3."""
    crossed, left_over = health_cost(fight, target, damage)
    lost = min(crossed, target.health)
    target.health -= lost
    record_progress(fight, lost)
    target.carried, target.carried_turn = left_over, fight.turn.number
    log_event(fight, Event.DAMAGED, target, damage, lost, target.health, left_over, target.threshold)


@noinline
def update_threshold(fight: Fight, combatant: Combatant) -> None:
    """Unbroken armour (N5) and conditions add to it."""
    stats = stat_block_of(fight, combatant)
    armour = stats.armour_threshold * (combatant.durability[ARMOUR] != 0)
    threshold = max(1, stats.threshold + armour + extra_of(fight, combatant).threshold)
    if threshold != combatant.threshold:
        combatant.threshold, combatant.carried = threshold, min(combatant.carried, threshold - 1)
        combatant.threshold_reciprocal = u64(unsigned_div(2**63 - 1, threshold)) + u64(1)
