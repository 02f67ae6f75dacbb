"""Damage thresholds (F4). Plain health (D8, P5) is a threshold of 1."""

from fracas_sim.kernel.events import Event
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import bits, long, pick, wide_product
from fracas_sim.kernel.rules.stalemate import note_progress
from fracas_sim.kernel.state import Body, Fight


@rule
def carried(fight: Fight, target: Body) -> int:
    """Damage that the target has taken in this turn toward its next threshold. Earlier turns' is forgotten."""
    return pick(target.struck_in == fight.now.turn, target.carried, 0)


@rule
def most_survivable(fight: Fight, target: Body) -> int:
    """The most damage that would leave the target standing."""
    return target.health * target.threshold - 1 - carried(fight, target)


@rule
def health_cost(fight: Fight, target: Body, damage: int) -> tuple[int, int]:
    """The thresholds that this damage would cross, and what would be left over."""
    total = carried(fight, target) + damage
    crossed = long(wide_product(bits(2 * total), target.per_threshold)[0])  # total // threshold, exact below 2**46.
    return crossed, total - crossed * target.threshold


@rule
def would_drop(fight: Fight, target: Body, damage: int) -> bool:
    return health_cost(fight, target, damage)[0] >= target.health


@rule
def take_damage(fight: Fight, target: Body, damage: int) -> None:
    """The target loses 1 health each time this turn's total reaches its threshold: 17 against 5 costs 3."""
    crossed, left_over = health_cost(fight, target, damage)
    lost = min(crossed, target.health)
    target.health -= lost
    note_progress(fight, lost)
    target.carried, target.struck_in = left_over, fight.now.turn
    report(fight, Event.DAMAGED, target, damage, lost, target.health, left_over)
