"""Adds each finished fight to integer sums, which come out the same in whatever order they are merged."""

from fracas_sim.kernel.codes import Count, ExtraCount, Feature, Left, Outcome
from fracas_sim.kernel.features import is_fighting, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import bits, long, pick, unlikely, wide_product
from fracas_sim.kernel.reports import (
    COUNTS,
    EXTRA_COUNTS,
    KEPT_ROWS,
    ROW_FIGURES,
    SAMPLED_FIGHTS,
    MemberTally,
    Summary,
    WideSum,
)
from fracas_sim.kernel.sheets import ARMOUR, BULLETS, NOBODY, SHIELD
from fracas_sim.kernel.state import Body, Fight


@rare
def add_to_tally(fight: Fight) -> None:
    now, counts = fight.now, fight.tally.counts
    margin = fallen = on_their_feet = 0
    for who in range(fight.setup.count):
        body, in_party = fight.bodies[who], who < fight.setup.party
        _count_losses(fight, body, fight.fresh[who])
        margin += body.health if in_party else -body.health
        fallen += in_party & (body.health == 0) & is_fighting(fight, fight.fresh[who])
        on_their_feet += uses(fight, Feature.MANOEUVRES) and in_party & is_fighting(fight, body)
    if uses(fight, Feature.ANY):
        _add_extras(fight)
    for who in range(fight.setup.count):
        _add_member(fight.member_tallies[who], fight.bodies[who])
    bullets = 0
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        bullets += body.counts[Count.BULLETS_SPENT]
        if _is_last_of_side(fight, body):
            add_wide(fight.tally.sides[body.side].bullets, bullets)
            bullets = 0

    if now.winner == NOBODY:
        counts.draws += 1
        outcome = Outcome.DRAWN.value
    else:
        counts.wins[now.winner] += 1
        counts.wins_by_objective[now.winner] += now.by_objective
        outcome = pick(now.winner == 0, Outcome.WON.value, Outcome.LOST.value)
    counts.out_of_time += now.out_of_time
    wiped_out = (now.standing[0] == 0) & (on_their_feet == 0)
    counts.wipes += wiped_out
    counts.losses_of_anyone += fallen > 0
    counts.leads[now.leader] += 1
    fight.tally.rounds[now.round] += 1
    fight.tally.last_round = max(fight.tally.last_round, now.round)
    _keep_if_notable(fight, outcome, margin, fallen)
    counts.fights += 1
    if unlikely(len(fight.rows) > 0):
        _keep_row(fight, wiped_out, fallen)


@rare
def _keep_row(fight: Fight, wiped_out: bool, fallen: int) -> None:
    """In the order of the API's `Measure`."""
    now = fight.now
    dead = health = bullets = armour = chips = grit = luck = 0
    for who in range(fight.setup.party):
        body, extra = fight.bodies[who], fight.extras[who]
        health += body.counts[Count.HEALTH_LOST]
        bullets += body.counts[Count.BULLETS_SPENT]
        armour += body.counts[Count.ARMOUR_LOST]
        if uses(fight, Feature.ANY):
            dead += extra.dead
            chips += _broken_chips(fight, body) + extra.stims if uses(fight, Feature.VALUES) else 0
            grit += extra.counts[ExtraCount.GRIT_SPENT]
            luck += extra.counts[ExtraCount.LUCK_SPENT]
    chances = long(now.winner == 0), long(now.winner == NOBODY), long(wiped_out), long(fallen > 0)
    figures = (*chances, now.round, fallen, dead, health, bullets, armour, chips, grit, luck)
    row = fight.rows[now.number & (KEPT_ROWS - 1)]
    for place in range(ROW_FIGURES):
        row.figures[place] = figures[place]
        add_wide(fight.row_sums[place], figures[place])


@rule
def _count_losses(fight: Fight, body: Body, fresh: Body) -> None:
    """Count what is missing since the start."""
    shots = worn = broken = 0
    for weapon in range(fight.sheets[body.index].weapon_count):
        shots += fresh.ammunition[weapon] - body.ammunition[weapon]
        worn += fresh.durability[weapon] - body.durability[weapon]
        broken += _broke(body, fresh, weapon)
    body.counts[Count.DOWN] = body.health == 0
    body.counts[Count.HEALTH_LOST] = max(0, fresh.health - body.health)
    body.counts[Count.BULLETS_SPENT] = fresh.ammunition[BULLETS] - body.ammunition[BULLETS]
    body.counts[Count.SHOTS_SPENT] = shots
    body.counts[Count.ARMOUR_LOST] = fresh.durability[ARMOUR] - body.durability[ARMOUR]
    body.counts[Count.SHIELD_LOST] = fresh.durability[SHIELD] - body.durability[SHIELD]
    body.counts[Count.WEAPONS_LOST] = worn
    body.counts[Count.ITEMS_BROKEN] = broken + _broke(body, fresh, ARMOUR) + _broke(body, fresh, SHIELD)


@rare
def _add_extras(fight: Fight) -> None:
    broken_gear, stims, anyone_died = 0, 0, False
    for who in range(fight.setup.count):
        body, extra, fresh = fight.bodies[who], fight.extras[who], fight.fresh_extras[who]
        tally, counts = fight.member_tallies[who], extra.counts
        body.counts[Count.DEAD] = extra.dead
        anyone_died |= (who < fight.setup.party) & extra.dead & (not fresh.dead)
        counts[ExtraCount.GRIT_SPENT], counts[ExtraCount.ENERGY_SPENT] = (
            fresh.grit - extra.grit,
            fresh.energy - extra.energy,
        )
        counts[ExtraCount.STUN], counts[ExtraCount.WOUNDS] = extra.stun, extra.wounds
        counts[ExtraCount.SHOCK] = extra.shock
        counts[ExtraCount.FLED], counts[ExtraCount.SURRENDERED] = (
            extra.left == Left.FLED,
            extra.left == Left.SURRENDERED,
        )
        for what in range(EXTRA_COUNTS):
            _add_count(tally, COUNTS + what, counts[what])
        if uses(fight, Feature.VALUES):
            chips = _broken_chips(fight, body)
            add_wide(tally.broken_gear, chips)
            broken_gear, stims = broken_gear + chips, stims + extra.stims
            if _is_last_of_side(fight, body):
                add_wide(fight.tally.sides[body.side].broken_gear, broken_gear)
                add_wide(fight.tally.sides[body.side].stims, stims)
                broken_gear = stims = 0
    fight.tally.counts.deaths += anyone_died
    for counter in range(fight.setup.counter_count if uses(fight, Feature.SCRIPTS) else 0):
        fight.line_tallies[counter].fights += bits(fight.firings[counter] > 0)
        add_wide(fight.line_tallies[counter].times, fight.firings[counter])
        fight.firings[counter] = 0


@rule
def _broken_chips(fight: Fight, body: Body) -> int:
    chips = 0
    for item in range(SHIELD + 1):
        chips += _broke(body, fight.fresh[body.index], item) * fight.sheets[body.index].chips[item]
    return chips


@rule
def _is_last_of_side(fight: Fight, body: Body) -> bool:
    return body.index + 1 == fight.setup.count or fight.bodies[body.index + 1].side != body.side


@rule
def _broke(body: Body, fresh: Body, item: int) -> bool:
    return (body.durability[item] == 0) & (fresh.durability[item] != 0)


@rule
def _add_member(tally: MemberTally, body: Body) -> None:
    for what in range(COUNTS):
        _add_count(tally, what, body.counts[what])
    add_wide(tally.damage_dealt, body.damage_dealt)
    add_wide(tally.damage_taken, body.damage_taken)


@rule
def _add_count(tally: MemberTally, what: int, count: int) -> None:
    tally.totals[what] += bits(count)
    tally.squares[what] += bits(count) * bits(count)


@rule
def add_wide(sums: WideSum, figure: int) -> None:
    high, low = wide_product(bits(figure), bits(figure))
    sums.total += bits(figure)
    sums.squares_low += low
    sums.squares_high += high + bits(sums.squares_low < low)


@rule
def _keep_if_notable(fight: Fight, outcome: int, margin: int, fallen: int) -> None:
    """Keep the best and the worst fight, the earliest among equals, and a sample to find a typical one in."""
    tally = fight.tally
    first, rank = tally.counts.fights == 0, _rank(outcome, margin)
    if first or rank > _rank(tally.best.outcome, tally.best.margin):
        _summarise(fight, tally.best, outcome, margin, fallen)
    if first or rank < _rank(tally.worst.outcome, tally.worst.margin):
        _summarise(fight, tally.worst, outcome, margin, fallen)
    if fight.now.number < SAMPLED_FIGHTS:
        _summarise(fight, tally.sample[fight.now.number], outcome, margin, fallen)


@rule
def _rank(outcome: int, margin: int) -> int:
    return (outcome << 40) + margin


@rule
def _summarise(fight: Fight, summary: Summary, outcome: int, margin: int, fallen: int) -> None:
    summary.number, summary.rounds = fight.now.number, fight.now.round
    summary.outcome, summary.margin, summary.party_down = outcome, margin, fallen
