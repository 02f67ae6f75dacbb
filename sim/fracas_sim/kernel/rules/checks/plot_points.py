"""Plot points (S10). So many buy the dice of that step, which give at least as many."""

from fracas_sim.kernel.accessors import extra_of
from fracas_sim.kernel.ai.standing_orders import wants_plot_success, wants_plot_survival
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event, ExtraCount
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.dice_systems import MAX_STEP, CheckRoll, roll_steps
from fracas_sim.kernel.rules.damage.threshold import max_survivable


@noinline
def add_plot_points(fight: Fight, roller: Combatant, roll: CheckRoll, number: int, purpose: CheckPurpose) -> int:
    """After a failed roll: what they add, which is enough to succeed, or 0."""
    short_by = number - roll.total
    is_possible = roll.automatic == 0 and short_by <= spendable_plot_points(fight, roller)
    if is_possible and wants_plot_success(fight, roller, short_by, purpose == CheckPurpose.DYING):
        return _spend(fight, roller, short_by, False)
    return 0


@noinline
def soften_with_plot_points(fight: Fight, target: Combatant, damage: int) -> int:
    """What is left of a hit that would drop it."""
    excess, most = damage - max_survivable(fight, target), spendable_plot_points(fight, target)
    if 0 < excess <= 2 * most and wants_plot_survival(target):
        return max(0, damage - _spend(fight, target, min(excess, most), True))
    return damage


@inline
def spendable_plot_points(fight: Fight, combatant: Combatant) -> int:
    return min(MAX_STEP, extra_of(fight, combatant).plot_points)


@noinline
def _spend(fight: Fight, combatant: Combatant, points: int, on_damage: bool) -> int:
    extra, amount = extra_of(fight, combatant), max(points, roll_steps(fight, combatant, points, 0, 0).total)
    extra.plot_points -= points
    extra.counts[ExtraCount.PLOT_POINTS_SPENT] += points
    log_event(fight, Event.PLOT_POINTS_SPENT, combatant, points, amount, on_damage, extra.plot_points)
    return amount
