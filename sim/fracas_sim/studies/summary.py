"""From a run's totals to the `Estimate` message."""

import bisect
import itertools

from fracas.v1.estimate_pb2 import Chance, Estimate, Mean, MemberEstimate, Rounds
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.codes import Count, ExtraCount, Outcome
from fracas_sim.kernel.reports import COUNTS
from fracas_sim.run.totals import BROKEN_GEAR, DAMAGE_DEALT, DAMAGE_TAKEN, Figures, Sums, Totals
from fracas_sim.scenario import defaults, roster, rulesets
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.problems import quote
from fracas_sim.scenario.scripts import scripts_of
from fracas_sim.studies import difficulty, statistics

MANY_DRAWS = 0.05
_MEANS = {count.name.lower(): count.value for count in Count if count not in (Count.DOWN, Count.DEAD)}
_MEANS |= {count.name.lower(): COUNTS + count for count in ExtraCount}
_CHANCES = {name: _MEANS.pop(name) for name in ("fled", "surrendered")} | {"down": Count.DOWN, "dead": Count.DEAD}
_MEANS |= {"damage_dealt": DAMAGE_DEALT, "damage_taken": DAMAGE_TAKEN, "broken_gear_chips": BROKEN_GEAR}
_AP_COUNTS = Count.AP_USED, Count.AP_BANKED, Count.AP_WASTED


def summarise(encounter: Encounter, totals: Totals, seed: int, confidence: float, estimate: Estimate) -> None:
    """Fill in an empty estimate."""
    scenario, figures = encounter.scenario, totals.figures()
    fill = _Filler(figures.fights, confidence)
    estimate.name, estimate.rules = scenario.name, rulesets.ruleset_of(scenario)
    estimate.house_rules.CopyFrom(rulesets.departures(scenario))
    estimate.fights, estimate.seed, estimate.confidence = figures.fights, seed, confidence
    estimate.engine_version = ENGINE_VERSION
    fill.chance(estimate.wipe, figures.wipes)
    fill.chance(estimate.lose_anyone, figures.losses_of_anyone)
    fill.chance(estimate.anyone_dies, figures.deaths)
    fill.chance(estimate.draw, figures.draws)
    fill.rounds(estimate.rounds, figures.rounds)
    for k, side in enumerate(scenario.sides):
        result = estimate.sides.add(name=defaults.side_name(side, k), style=defaults.style(side.tactics))
        fill.chance(result.win, figures.wins[k])
        fill.chance(result.leads, figures.leads[k])
        fill.chance(result.objective, figures.wins_by_objective[k])
        cost = result.cost
        for mean, total, squares in zip(
            (cost.bullets, cost.broken_gear_chips, cost.stim_chips), *figures.sides[k], strict=True
        ):
            fill.mean(mean, total, squares)
    for seat, sums in zip(encounter.seats, figures.members, strict=True):
        result, member = estimate.sides[seat.side], seat.member
        for count in () if rulesets.has_ap(encounter.rules) else _AP_COUNTS:  # The kernel counts actions as AP.
            sums.totals[count] = sums.squares[count] = 0
        style = defaults.style(member.tactics) if member.HasField("tactics") else result.style
        fill.member(result.members.add(name=seat.name, id=member.id, label=seat.label, style=style), sums)
    _scripts(encounter, figures, fill, estimate)
    estimate.difficulty.CopyFrom(difficulty.rate(estimate, can_die=rulesets.can_kill(encounter.rules)))
    notable = estimate.notable_fights
    notable.typical, notable.best, notable.worst = _typical(totals, figures), totals.best.number, totals.worst.number
    estimate.warnings.extend(encounter.warnings)
    if message := round_limit_warning(scenario, figures.out_of_time, figures.fights):
        estimate.warnings.add(field="round_limit", message=message)


def round_limit_warning(scenario: Scenario, out_of_time: int, fights: int) -> str | None:
    """None unless many of the fights reached it."""
    if out_of_time <= MANY_DRAWS * fights:
        return None
    message = f"{out_of_time:,} of {fights:,} fights reached the round limit of {defaults.round_limit(scenario):,}"
    if defaults.is_played_to_a_finish(scenario):
        message += f" or a stalemate of {defaults.STALEMATE_ROUNDS} rounds in which nobody lost health"
    if not scenario.HasField("attacker"):
        return f"{message}, and count as draws"
    side = roster.side_directory(scenario).find(scenario.attacker)
    message += f", and count as losses for the attacker, {quote(defaults.side_name(scenario.sides[side], side))}"
    return message + ", or as draws if two other sides still stood" * (len(scenario.sides) > 2)


def _scripts(encounter: Encounter, figures: Figures, fill: "_Filler", estimate: Estimate) -> None:
    counted = iter(figures.lines)
    for script in scripts_of(encounter.scenario, encounter.seats) if figures.lines else ():
        result = estimate.sides[script.side].scripts.add(
            followers=[encounter.seats[who].label for who in script.followers]
        )
        for written, firings in zip(script.tactics.script, counted, strict=False):
            line = result.lines.add(line=written)
            fill.chance(line.fired, firings.fights)
            fill.mean(line.times, firings.total, firings.squares)


def chances_counted(figures: Figures) -> list[int]:
    """How often each event with a reported chance came up."""
    members = [member.totals[count] for member in figures.members for count in _CHANCES.values()]
    sides = [*figures.wins, *figures.wins_by_objective, *figures.leads]
    lines = [line.fights for line in figures.lines]
    return [figures.draws, figures.wipes, figures.losses_of_anyone, figures.deaths, *sides, *members, *lines]


def _typical(totals: Totals, figures: Figures) -> int:
    """Among the sampled fights with the commonest outcome, the nearest to their medians."""
    won, sample = figures.wins[0], totals.sampled()
    times = {Outcome.WON: won, Outcome.DRAWN: figures.draws, Outcome.LOST: figures.fights - won - figures.draws}
    commonest = max({fight[1] for fight in sample}, key=lambda outcome: (times[Outcome(outcome)], outcome))
    alike = [fight for fight in sample if fight[1] == commonest]
    margin, rounds, down = (sorted(column)[len(alike) // 2] for column in list(zip(*alike, strict=True))[2:])
    return min([(abs(r - rounds) + abs(d - down), abs(m - margin), number) for number, _, m, r, d in alike])[-1]


class _Filler:
    """Writes figures with their intervals."""

    def __init__(self, fights: int, confidence: float) -> None:
        self._fights, self._confidence = fights, confidence
        self._interval = statistics.mean_intervals(fights, confidence)
        self._nothing = MemberEstimate()  # Most of a member's figures are 0, and copying them is quicker.
        for field in _CHANCES:
            self.chance(getattr(self._nothing, field), 0)
        for field in _MEANS:
            self.mean(getattr(self._nothing, field), 0, 0)

    def chance(self, chance: Chance, times: int) -> None:
        chance.value = times / self._fights
        chance.low, chance.high = statistics.wilson(times, self._fights, self._confidence)

    def mean(self, mean: Mean | Rounds, total: int, squares: int) -> None:
        if self._fights > 1:
            mean.low, mean.mean, mean.high = self._interval(total, squares)
        else:
            mean.mean = total

    def member(self, member: MemberEstimate, sums: Sums) -> None:
        totals, squares = sums
        member.MergeFrom(self._nothing)
        for field, place in _CHANCES.items():
            if totals[place]:
                self.chance(getattr(member, field), totals[place])
        for field, place in _MEANS.items():
            if totals[place]:
                self.mean(getattr(member, field), totals[place], squares[place])

    def rounds(self, rounds: Rounds, ended: list[int]) -> None:
        seen = [(length, times) for length, times in enumerate(ended) if times]
        self.mean(rounds, sum(n * times for n, times in seen), sum(n * n * times for n, times in seen))
        by_then = list(itertools.accumulate(ended))
        tenths = (bisect.bisect_left(by_then, -(-self._fights * tenth // 10)) for tenth in (1, 5, 9))
        rounds.min, rounds.p10, rounds.median, rounds.p90, rounds.max = seen[0][0], *tenths, seen[-1][0]
        for length in range(rounds.min, rounds.max + 1):
            rounds.histogram.add(round=length, fights=ended[length])
