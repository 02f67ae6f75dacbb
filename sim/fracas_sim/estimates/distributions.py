"""The distributions of what a fight takes from the party, and the curves by round."""

import itertools
import math
from collections.abc import Sequence

from fracas.v1.estimate_pb2 import Estimate, Histogram, PartyTotals
from fracas_sim.estimates.intervals import ChanceCache, IntervalWriter, percentile_indices
from fracas_sim.execution.totals import CURVE_ROUNDS, DecodedTotals, Totals
from fracas_sim.kernel.model import tally
from fracas_sim.kernel.model.enums import Count
from fracas_sim.kernel.model.setup import BULLETS
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.tally import BINS_PER_DOUBLING, EXACT_BINS

_FIELDS = [kind.name.lower() for kind in tally.Histogram]
_LUCK_DIE = 6
_UNLIMITED = math.inf


def add_distributions(
    template: Fight, totals: Totals, decoded: DecodedTotals, write: IntervalWriter, estimate: Estimate
) -> None:
    _add_party_totals(template, totals, decoded, write, estimate.party_totals)
    _add_curves(template, totals, decoded, ChanceCache(write), estimate)


def clear_distributions(estimate: Estimate) -> None:
    estimate.ClearField("party_totals")
    estimate.ClearField("by_round")
    for side in estimate.sides:
        for member in side.members:
            member.ClearField("up_by_round")


def _add_party_totals(
    template: Fight, totals: Totals, decoded: DecodedTotals, write: IntervalWriter, result: PartyTotals
) -> None:
    columns = totals.histograms.T.tolist()
    health_lost = sum(member.totals[Count.HEALTH_LOST] for member in decoded.members[: template.setup.party])
    exact_sums = {"health_lost": health_lost, "bullets_spent": decoded.sides[0].totals[0]}
    for field, counts, at_start in zip(_FIELDS, columns, _party_at_start(template), strict=True):
        if at_start:
            histogram = getattr(result, field)
            if at_start != _UNLIMITED:
                histogram.at_start = at_start
            bins = [(*bin_range(number), counts[number]) for number in itertools.compress(itertools.count(), counts)]
            _write_histogram(histogram, bins, exact_sums.get(field), write)


def bin_range(number: int) -> tuple[int, int]:
    """The least and the greatest value that the kernel counts in that bin."""
    if number < EXACT_BINS:
        return number, number
    doublings, step = divmod(number - EXACT_BINS, BINS_PER_DOUBLING)
    width = EXACT_BINS // BINS_PER_DOUBLING << doublings
    first = (EXACT_BINS << doublings) + step * width
    return first, first + width - 1


def _write_histogram(
    histogram: Histogram, bins: Sequence[tuple[int, int, int]], total: int | None, write: IntervalWriter
) -> None:
    """Each bin is its least value, its greatest and its fights. `total` is their exact sum, where that is kept.

    For the mean's interval, the fights of a wide bin are put at whichever end is farther from the mean.
    """
    fights, deviations = write.fights, 0
    if total is None:
        total = sum((low + high) * times for low, high, times in bins) // 2
    for low, high, times in bins:
        write.chance(histogram.bins.add(min=low, max=high).chance, times)
        deviations += times * max(total - low * fights, high * fights - total) ** 2
    write.mean(histogram.mean, total, -(-(deviations + fights * total**2) // fights**2))
    cumulative = list(itertools.accumulate([times for _low, _high, times in bins]))
    histogram.p10, histogram.median, histogram.p90 = [bins[index][1] for index in percentile_indices(cumulative)]


def _party_at_start(fight: Fight) -> tuple[float, ...]:
    """The most that each total can be, in the order of the kernel's `Histogram`."""
    standing = alive = health = 0
    bullets = uses = 0.0
    party = fight.setup.party
    for fresh, extra, stats in zip(fight.fresh[:party], fight.fresh_extras, fight.stat_blocks, strict=False):
        if not (fresh.is_object or stats.summoned_by):
            standing, alive = standing + (fresh.health > 0), alive + (not extra.dead)
        health += fresh.health
        bullets += _stock(fresh.ammunition[BULLETS])
        if daily := stats.daily:
            uses += sum(_stock(extra.uses[slot]) for slot in range(daily.bit_length()) if daily >> slot & 1)
    pool = fight.setup.pools[0]
    rolled = (max(1, pool.spent - pool.tokens) + _LUCK_DIE) / 2 - pool.spent if pool.rolled else 0
    return standing, alive, health, bullets, pool.tokens + rolled, uses


def _stock(count: int) -> float:
    return count if count >= 0 else _UNLIMITED


def _add_curves(
    template: Fight, totals: Totals, decoded: DecodedTotals, chances: ChanceCache, estimate: Estimate
) -> None:
    first = template.setup.first_round
    ended = decoded.rounds[first : min(estimate.rounds.max + 1, first + CURVE_ROUNDS)]
    for number, over in enumerate(itertools.accumulate(ended), first):
        estimate.by_round.add(round=number, over=chances[over])
    curves = totals.net_removals[: len(ended)].cumsum(axis=0).T.tolist()
    members = [member for side in estimate.sides[:] for member in side.members[:]]
    for member, removed, fresh, stats in zip(members, curves, template.fresh[:], template.stat_blocks[:], strict=True):
        at_start = decoded.fights * (fresh.health > 0 and not stats.starts_absent)
        member.up_by_round.extend([chances[at_start - times] for times in removed])
