"""Adds each finished fight to integer sums, which give the same totals in whatever order they are merged."""

from fracas_sim.kernel.accessors import is_fighting, uses
from fracas_sim.kernel.compiler.intrinsics import i64, lowest_bit, select, u64, unlikely, wide_product
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Count, ExitKind, ExtraCount, Feature, Outcome
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, NONE, SHIELD
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.tally import (
    BINS_PER_DOUBLING,
    COUNTS,
    EXACT_BINS,
    EXTRA_COUNTS,
    MEASURE_COUNT,
    ROW_BUFFER_SIZE,
    SAMPLED_FIGHTS,
    FightSummary,
    Histogram,
    MeasureRow,
    MemberTally,
    WideSum,
)


@noinline
def add_to_tally(fight: Fight) -> None:
    now, counts = fight.now, fight.tally.counts
    margin = downed = still_fighting = health_lost = 0
    for index in range(fight.setup.count):
        combatant, in_party = fight.combatants[index], index < fight.setup.party
        is_member = in_party & (not _is_summoned(fight, index))
        _count_losses(fight, combatant, fight.fresh[index])
        margin += combatant.health if in_party else -combatant.health
        health_lost += in_party * combatant.counts[Count.HEALTH_LOST]
        downed += is_member & (combatant.health == 0) & is_fighting(fight, fight.fresh[index])
        still_fighting += uses(fight, Feature.ANY) and is_member & is_fighting(fight, combatant)
    deaths, luck, daily_uses = _add_extra_counts(fight) if uses(fight, Feature.ANY) else (0, 0, 0)
    wiped_out = (now.standing[0] == 0) & (still_fighting == 0)
    counts.out_of_time += now.out_of_time
    if unlikely(len(fight.rows) > 0):  # A study reads nothing more.
        _record_row(fight, wiped_out, downed, deaths > 0)
        return
    counts.deaths += deaths > 0
    _add_to_histogram(fight, Histogram.DEAD, deaths)
    _add_to_histogram(fight, Histogram.LUCK_SPENT, luck)
    _add_to_histogram(fight, Histogram.DAILY_USES_SPENT, daily_uses)
    _add_to_histogram(fight, Histogram.DOWN, downed)
    _add_to_histogram(fight, Histogram.HEALTH_LOST, health_lost)
    for index in range(fight.setup.count):
        _add_member(fight.member_tallies[index], fight.combatants[index])
    bullets = 0
    for index in range(fight.setup.count):
        combatant = fight.combatants[index]
        bullets += combatant.counts[Count.BULLETS_SPENT]
        if _is_last_of_side(fight, combatant):
            add_wide(fight.tally.sides[combatant.side].bullets, bullets)
            if combatant.side == 0:
                _add_to_histogram(fight, Histogram.BULLETS_SPENT, bullets)
            bullets = 0

    if now.winner == NONE:
        counts.draws += 1
        outcome = Outcome.DRAWN.value
    else:
        counts.wins[now.winner] += 1
        counts.wins_by_objective[now.winner] += now.by_objective
        outcome = select(now.winner == 0, Outcome.WON.value, Outcome.LOST.value)
    counts.wipes += wiped_out
    counts.losses_of_anyone += downed > 0
    counts.leads[now.first_side] += 1
    fight.tally.rounds[now.round] += 1
    fight.tally.last_round = max(fight.tally.last_round, now.round)
    _record_if_notable(fight, outcome, margin, downed)
    counts.fights += 1


@inline
def _add_to_histogram(fight: Fight, histogram: Histogram, value: int) -> None:
    number = _wide_bin(value) if unlikely(value >= EXACT_BINS) else value
    fight.tally.histograms[number].fights[histogram.value] += 1
    fight.tally.last_bin = max(fight.tally.last_bin, number)


@noinline
def _wide_bin(value: int) -> int:
    doublings = 0
    while value >= 2 * EXACT_BINS:
        value, doublings = value >> 1, doublings + 1
    return EXACT_BINS + doublings * BINS_PER_DOUBLING + (value - EXACT_BINS) // (EXACT_BINS // BINS_PER_DOUBLING)


@inline
def _is_summoned(fight: Fight, index: int) -> bool:
    """The loss of those whom the party summons is not counted as its own."""
    return uses(fight, Feature.ARRIVALS) and fight.stat_blocks[index].summoned_by != 0


@noinline
def _record_row(fight: Fight, wiped_out: bool, downed: int, anyone_died: bool) -> None:
    """Store the party's measures, in the order of `Measure`."""
    now = fight.now
    dead = health = bullets = armour = chips = grit = luck = 0
    for index in range(fight.setup.party):
        combatant, extra = fight.combatants[index], fight.extras[index]
        health += combatant.counts[Count.HEALTH_LOST]
        bullets += combatant.counts[Count.BULLETS_SPENT]
        armour += combatant.counts[Count.ARMOUR_LOST]
        if uses(fight, Feature.ANY):
            dead += extra.dead & (not _is_summoned(fight, index))
            chips += _broken_gear_value(fight, combatant) + extra.stims if uses(fight, Feature.VALUES) else 0
            grit += extra.counts[ExtraCount.GRIT_SPENT]
            luck += extra.counts[ExtraCount.LUCK_SPENT]
    indicators = i64(now.winner == 0), i64(now.winner == NONE), i64(wiped_out), i64(downed > 0)
    values = (*indicators, now.round, downed, dead, health, bullets, armour, chips, grit, luck, i64(anyone_died))
    row = current_row(fight)
    for measure in range(MEASURE_COUNT):
        row.values[measure] = values[measure]
    add_row(fight, row)


@inline
def current_row(fight: Fight) -> MeasureRow:
    return fight.rows[fight.now.number & (ROW_BUFFER_SIZE - 1)]


@inline
def add_row(fight: Fight, row: MeasureRow) -> None:
    for measure in range(MEASURE_COUNT):
        add_wide(fight.row_sums[measure], row.values[measure])


@inline
def _count_losses(fight: Fight, combatant: Combatant, fresh: Combatant) -> None:
    """Count what it has lost, by comparing it with `fresh`, its state at the start of the fight."""
    shots = worn = broken = 0
    for weapon in range(fight.stat_blocks[combatant.index].weapon_count):
        shots += fresh.ammunition[weapon] - combatant.ammunition[weapon]
        worn += fresh.durability[weapon] - combatant.durability[weapon]
        broken += _broke(combatant, fresh, weapon)
    combatant.counts[Count.DOWN] = combatant.health == 0
    combatant.counts[Count.HEALTH_LOST] = max(0, fresh.health - combatant.health)
    combatant.counts[Count.BULLETS_SPENT] = fresh.ammunition[BULLETS] - combatant.ammunition[BULLETS]
    combatant.counts[Count.SHOTS_SPENT] = shots
    combatant.counts[Count.ARMOUR_LOST] = fresh.durability[ARMOUR] - combatant.durability[ARMOUR]
    combatant.counts[Count.SHIELD_LOST] = fresh.durability[SHIELD] - combatant.durability[SHIELD]
    combatant.counts[Count.WEAPONS_LOST] = worn
    combatant.counts[Count.ITEMS_BROKEN] = broken + _broke(combatant, fresh, ARMOUR) + _broke(combatant, fresh, SHIELD)


@noinline
def _add_extra_counts(fight: Fight) -> tuple[int, int, int]:
    """Returns the party's deaths, and the luck tokens and daily uses that it spent."""
    broken_gear = stims = deaths = luck = daily_uses = 0
    for index in range(fight.setup.count):
        combatant, extra, fresh = fight.combatants[index], fight.extras[index], fight.fresh_extras[index]
        tally, counts = fight.member_tallies[index], extra.counts
        combatant.counts[Count.DEAD] = extra.dead
        deaths += (index < fight.setup.party) & extra.dead & (not (fresh.dead | _is_summoned(fight, index)))
        counts[ExtraCount.GRIT_SPENT] = fresh.grit - extra.grit
        counts[ExtraCount.ENERGY_SPENT] = fresh.energy - extra.energy
        counts[ExtraCount.STUN], counts[ExtraCount.WOUNDS] = extra.stun, extra.wounds
        counts[ExtraCount.SHOCK] = extra.shock
        counts[ExtraCount.FLED] = extra.left == ExitKind.FLED
        counts[ExtraCount.SURRENDERED] = extra.left == ExitKind.SURRENDERED
        counts[ExtraCount.ABSENT] = extra.left == ExitKind.ABSENT
        slots = fight.stat_blocks[index].daily
        while slots:
            slot, slots = lowest_bit(slots), slots & (slots - 1)
            counts[ExtraCount.DAILY_USES_SPENT] += max(0, fresh.uses[slot] - extra.uses[slot])
        luck += (index < fight.setup.party) * counts[ExtraCount.LUCK_SPENT]
        daily_uses += (index < fight.setup.party) * counts[ExtraCount.DAILY_USES_SPENT]
        if uses(fight, Feature.VALUES):
            chips = _broken_gear_value(fight, combatant)
            add_wide(tally.broken_gear, chips)
            broken_gear, stims = broken_gear + chips, stims + extra.stims
            if _is_last_of_side(fight, combatant):
                add_wide(fight.tally.sides[combatant.side].broken_gear, broken_gear)
                add_wide(fight.tally.sides[combatant.side].stims, stims)
                broken_gear = stims = 0
    for index in range(fight.setup.count):  # A loop of its own, since a vector load waits for recent scalar stores.
        for kind in range(EXTRA_COUNTS):
            _add_count(fight.member_tallies[index], COUNTS + kind, fight.extras[index].counts[kind])
    for counter in range(fight.setup.counter_count if uses(fight, Feature.SCRIPTS) else 0):
        fight.line_tallies[counter].fights += u64(fight.firings[counter] > 0)
        add_wide(fight.line_tallies[counter].times, fight.firings[counter])
        fight.firings[counter] = 0
    return deaths, luck, daily_uses


@inline
def _broken_gear_value(fight: Fight, combatant: Combatant) -> int:
    """Its losses must have been counted."""
    if not unlikely(combatant.counts[Count.ITEMS_BROKEN] > 0):
        return 0
    chips = 0
    for item in range(SHIELD + 1):
        chips += _broke(combatant, fight.fresh[combatant.index], item) * fight.stat_blocks[combatant.index].chips[item]
    return chips


@inline
def _is_last_of_side(fight: Fight, combatant: Combatant) -> bool:
    return combatant.index + 1 == fight.setup.count or fight.combatants[combatant.index + 1].side != combatant.side


@inline
def _broke(combatant: Combatant, fresh: Combatant, item: int) -> bool:
    return (combatant.durability[item] == 0) & (fresh.durability[item] != 0)


@inline
def _add_member(tally: MemberTally, combatant: Combatant) -> None:
    for kind in range(COUNTS):
        _add_count(tally, kind, combatant.counts[kind])
    add_wide(tally.damage_dealt, combatant.damage_dealt)
    add_wide(tally.damage_taken, combatant.damage_taken)


@inline
def _add_count(tally: MemberTally, kind: int, count: int) -> None:
    tally.totals[kind] += u64(count)
    tally.squares[kind] += u64(count) * u64(count)


@inline
def add_wide(sums: WideSum, value: int) -> None:
    high, low = wide_product(u64(value), u64(value))
    sums.total += u64(value)
    sums.squares_low += low
    sums.squares_high += high + u64(sums.squares_low < low)


@inline
def _record_if_notable(fight: Fight, outcome: int, margin: int, downed: int) -> None:
    """Keep the best and the worst fight, the earliest among equals, and a sample to find a typical one in."""
    tally = fight.tally
    first, rank = tally.counts.fights == 0, _rank(outcome, margin)
    if first or rank > _rank(tally.best.outcome, tally.best.margin):
        _summarise(fight, tally.best, outcome, margin, downed)
    if first or rank < _rank(tally.worst.outcome, tally.worst.margin):
        _summarise(fight, tally.worst, outcome, margin, downed)
    if fight.now.number < SAMPLED_FIGHTS:
        _summarise(fight, tally.sample[fight.now.number], outcome, margin, downed)


@inline
def _rank(outcome: int, margin: int) -> int:
    return (outcome << 40) + margin


@inline
def _summarise(fight: Fight, summary: FightSummary, outcome: int, margin: int, downed: int) -> None:
    summary.number, summary.rounds = fight.now.number, fight.now.round
    summary.outcome, summary.margin, summary.party_down = outcome, margin, downed
