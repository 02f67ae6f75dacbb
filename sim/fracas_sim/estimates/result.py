"""Builds the `Estimate` message from a run's totals."""

import functools
import itertools

from fracas.v1.estimate_pb2 import Chance, Estimate, Interval, MemberEstimate, Rounds
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import rulesets
from fracas_sim.errors import quote
from fracas_sim.estimates import difficulty
from fracas_sim.estimates.distributions import add_distributions
from fracas_sim.estimates.intervals import IntervalWriter, percentile_indices
from fracas_sim.execution.totals import BROKEN_GEAR, DAMAGE_DEALT, DAMAGE_TAKEN, CounterSums, DecodedTotals, Totals
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.model.enums import Count, ExtraCount, Outcome
from fracas_sim.kernel.model.tally import COUNTS
from fracas_sim.planning.encounters import Planned
from fracas_sim.planning.sentences import describe_plan
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import defaults, roster
from fracas_sim.scenario.script.bind import scripts_of

DRAW_WARNING_SHARE = 0.05
_COUNTERS = {count.name.lower(): count.value for count in Count}
_COUNTERS |= {count.name.lower(): COUNTS + count for count in ExtraCount}
_CHANCES = {name: index for name, index in _COUNTERS.items() if isinstance(getattr(MemberEstimate(), name), Chance)}
_MEANS = {name: index for name, index in _COUNTERS.items() if name not in _CHANCES}
_MEANS |= {"damage_dealt": DAMAGE_DEALT, "damage_taken": DAMAGE_TAKEN, "broken_gear_chips": BROKEN_GEAR}
_FIELDS = sorted((index, field) for field, index in (_CHANCES | _MEANS).items())  # One for each counter.
_AP_COUNTS = Count.AP_USED, Count.AP_BANKED, Count.AP_WASTED


def summarise(
    planned: Planned, totals: Totals, seed: int, confidence: float, estimate: Estimate, *, distributions: bool = True
) -> None:
    """Fill in an empty estimate."""
    encounter, scenario, decoded = planned.encounter, planned.encounter.scenario, totals.decode()
    write, zeros = IntervalWriter(decoded.fights, confidence), _member_of_zeros(decoded.fights, confidence)
    estimate.name, estimate.rules = scenario.name, rulesets.ruleset_of(scenario)
    estimate.house_rules.CopyFrom(rulesets.effective_house_rules(scenario))
    estimate.fights, estimate.seed, estimate.confidence = decoded.fights, seed, confidence
    estimate.engine_version = ENGINE_VERSION
    write.chance(estimate.wipe, decoded.wipes)
    write.chance(estimate.lose_anyone, decoded.losses_of_anyone)
    write.chance(estimate.anyone_dies, decoded.deaths)
    write.chance(estimate.draw, decoded.draws)
    _write_rounds(estimate.rounds, decoded.rounds, write)
    for k, side in enumerate(scenario.sides):
        result = estimate.sides.add(name=defaults.side_name(side, k), style=defaults.style(side.tactics))
        write.chance(result.win, decoded.wins[k])
        write.chance(result.leads, decoded.leads[k])
        write.chance(result.objective, decoded.wins_by_objective[k])
        costs = result.cost.bullets, result.cost.broken_gear_chips, result.cost.stim_chips
        for mean, total, squares in zip(costs, *decoded.sides[k], strict=True):
            write.mean(mean, total, squares)
    sides = estimate.sides[:]
    for entry, sums in zip(encounter.combatants, decoded.members, strict=True):
        result, member = sides[entry.side], entry.member
        if defaults.counts_actions(member, encounter.rules):  # Actions are tallied as AP.
            for count in _AP_COUNTS:
                sums.totals[count] = sums.squares[count] = 0
        style = defaults.style(member.tactics) if member.HasField("tactics") else result.style
        written = result.members.add(name=entry.name, id=member.id, label=entry.label, style=style)
        written.MergeFromString(zeros)
        written.object = defaults.is_object(member)
        _write_member(written, sums, write)
    if distributions:
        add_distributions(planned.template, totals, decoded, write, estimate)
    _add_scripts(encounter, decoded, write, estimate)
    _add_plans(planned, estimate)
    estimate.difficulty.CopyFrom(difficulty.rate(estimate, can_die=rulesets.can_kill(encounter.rules)))
    notable = estimate.notable_fights
    notable.best, notable.worst = totals.best.number, totals.worst.number
    notable.typical = _typical_fight(totals, decoded)
    estimate.warnings.extend(encounter.warnings)
    if message := round_limit_warning(scenario, decoded.out_of_time, decoded.fights):
        estimate.warnings.add(field="round_limit", message=message)


def round_limit_warning(scenario: Scenario, out_of_time: int, fights: int) -> str | None:
    """None unless many of the fights reached it."""
    if out_of_time <= DRAW_WARNING_SHARE * fights:
        return None
    message = f"{out_of_time:,} of {fights:,} fights reached the round limit of {defaults.round_limit(scenario):,}"
    if defaults.is_played_to_a_finish(scenario):
        message += f" or a stalemate of {defaults.STALEMATE_ROUNDS} rounds in which nobody lost health"
    if not scenario.HasField("attacker"):
        return f"{message}, and count as draws"
    side = roster.side_index(scenario).find(scenario.attacker)
    message += f", and count as losses for the attacker, {quote(defaults.side_name(scenario.sides[side], side))}"
    return message + ", or as draws if two other sides still stood" * (len(scenario.sides) > 2)


def _add_plans(planned: Planned, estimate: Estimate) -> None:
    """A side can always keep the plan that it has, so its best response is at least its chance to win."""
    if planned.effort is not None:
        estimate.effort = planned.effort
    for result, plan in zip(estimate.sides, planned.plans, strict=True):
        if plan is not None:
            result.plan.CopyFrom(plan)
            result.plan_summary = describe_plan(plan)
    low = win = estimate.sides[0].win.value
    for side, played in planned.responses.items():
        result = estimate.sides[side]
        IntervalWriter(played.fights, estimate.confidence).chance(result.best_response, played.wins[side])
        if result.best_response.value < result.win.value:
            result.best_response.CopyFrom(result.win)
        elif side != 0:
            low = min(low, played.wins[0] / played.fights)
    if planned.responses:
        estimate.play_range.CopyFrom(Interval(value=win, low=low, high=max(win, estimate.sides[0].best_response.value)))


def _add_scripts(encounter: Encounter, decoded: DecodedTotals, write: IntervalWriter, estimate: Estimate) -> None:
    line_sums = iter(decoded.lines)
    for script in scripts_of(encounter.scenario, encounter.combatants) if decoded.lines else ():
        followers = [encounter.combatants[who].label for who in script.followers]
        result = estimate.sides[script.side].scripts.add(followers=followers)
        for written, firings in zip(script.tactics.script, line_sums, strict=False):
            line = result.lines.add(line=written)
            write.chance(line.fired, firings.fights)
            write.mean(line.times, firings.total, firings.squares)


def event_counts(decoded: DecodedTotals) -> list[int]:
    """How often each event with a reported chance came up."""
    members = [member.totals[count] for member in decoded.members for count in _CHANCES.values()]
    sides = [*decoded.wins, *decoded.wins_by_objective, *decoded.leads]
    lines = [line.fights for line in decoded.lines]
    return [decoded.draws, decoded.wipes, decoded.losses_of_anyone, decoded.deaths, *sides, *members, *lines]


def _typical_fight(totals: Totals, decoded: DecodedTotals) -> int:
    """Among the sampled fights with the commonest outcome, the nearest to their medians."""
    won, sample = decoded.wins[0], totals.sampled()
    if len(sample) == 1:
        return sample[0][0]
    times = {Outcome.WON: won, Outcome.DRAWN: decoded.draws, Outcome.LOST: decoded.fights - won - decoded.draws}
    commonest = max({fight[1] for fight in sample}, key=lambda outcome: (times[Outcome(outcome)], outcome))
    alike = [fight for fight in sample if fight[1] == commonest]
    margin, rounds, down = (sorted(column)[len(alike) // 2] for column in list(zip(*alike, strict=True))[2:])
    return min([(abs(r - rounds) + abs(d - down), abs(m - margin), number) for number, _, m, r, d in alike])[-1]


@functools.lru_cache(maxsize=16)
def _member_of_zeros(fights: int, confidence: float) -> bytes:
    """Most of a member's statistics are 0, and copying them is quicker than writing them."""
    member, write = MemberEstimate(), IntervalWriter(fights, confidence)
    for field in _CHANCES:
        write.chance(getattr(member, field), 0)
    for field in _MEANS:
        write.mean(getattr(member, field), 0, 0)
    return member.SerializeToString()


def _write_member(member: MemberEstimate, sums: CounterSums, write: IntervalWriter) -> None:
    """Only the statistics that are not 0."""
    totals, squares = sums
    for index, field in itertools.compress(_FIELDS, totals):
        if field in _CHANCES:
            write.chance(getattr(member, field), totals[index])
        else:
            write.mean(getattr(member, field), totals[index], squares[index])


def _write_rounds(rounds: Rounds, ended: list[int], write: IntervalWriter) -> None:
    seen = [(length, times) for length, times in enumerate(ended) if times]
    write.mean(rounds, sum(n * times for n, times in seen), sum(n * n * times for n, times in seen))
    rounds.p10, rounds.median, rounds.p90 = percentile_indices(list(itertools.accumulate(ended)))
    rounds.min, rounds.max = seen[0][0], seen[-1][0]
    for length in range(rounds.min, rounds.max + 1):
        rounds.histogram.add(round=length, fights=ended[length])
