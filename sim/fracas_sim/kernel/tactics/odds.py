"""A player's rough arithmetic: how much health some attacks would take.

It uses only + - * / and square roots, which every processor rounds alike, so results do not depend on the machine.
"""

import math

from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.rules.hit import reduction
from fracas_sim.kernel.state import Body, Fight, Weapon


@rule
def damage_per_hit(fight: Fight, target: Body, weapon: Weapon) -> float:
    """The average that gets past armour. A weapon that averages less than the armour still has its high rolls."""
    margin = weapon.average - reduction(fight, target, weapon)
    return 0.5 * (margin + math.sqrt(margin * margin + 0.25 * weapon.variance))


@rule
def expected_health(target: Body, weapon: Weapon, per_hit: float, attacks: int, carried: int) -> float:
    """The health that some attacks in one turn would take, on top of the damage carried so far."""
    damage = carried + attacks * per_hit + 0.5  # The half is for treating whole numbers as continuous.
    nearest = max(1, int(damage / target.threshold + 0.5))  # The threshold that is in doubt. Those below are crossed.
    surplus, variance = damage - nearest * target.threshold, attacks * weapon.variance
    if damage > target.threshold:  # Wide dice miss lower thresholds as often as they cross higher ones.
        variance = min(variance, 0.25 * target.threshold * target.threshold)
    chance = 0.5 + 0.5 * surplus / math.sqrt(surplus * surplus + variance + 0.01)
    return min(nearest - 1 + chance, target.health) * (attacks > 0)
