"""Prints exact odds, with a histogram of the distribution."""

import bisect
import itertools
import math
import sys

from fracas.v1.odds_pb2 import AttackOdds, CheckOdds, Distribution, Odds
from fracas.v1.rules_pb2 import Ruleset
from fracas_cli.reports.terminal.tables import print_table
from fracas_sim.errors import escape_unprintable
from fracas_sim.formats.scalars import enum_word

MAX_ROWS, BAR_WIDTH = 30, 30
THIN_TAIL = 0.001


def print_odds(odds: Odds, at_least: int | None) -> None:
    game = enum_word(Ruleset.DESCRIPTOR, odds.rules)
    what, distribution = "Total", odds.total
    if odds.HasField("attack"):
        _print_attack(odds.attack, game)
        what, distribution = "Health lost", odds.attack.health_lost
    elif odds.HasField("check"):
        _print_check(odds.check, game)
    if odds.HasField("tries"):
        what, distribution = "Tries", odds.tries
    print(f"{what}: {distribution.mean:,.2f} on average, with a standard deviation of {distribution.deviation:,.2f}")
    if at_least is not None:
        print(f"At least {at_least:,}: {_format_at_least(distribution, at_least)}")
    print()
    _print_distribution(distribution, what.lower(), cumulative_up=what == "Tries")


def _print_check(check: CheckOdds, game: str) -> None:
    stunt = sum(value.chance for value in check.stunt.values if value.value)
    others = [("Mishap", check.mishap), ("Stunt", stunt), ("Critical success", check.critical_success)]
    print(f"One check, under {game} rules")
    _print_chances(("Success", check.success), *others, ("Critical failure", check.critical_failure))


def _print_attack(attack: AttackOdds, game: str) -> None:
    attacks = f"{attack.attacks:,} attack{'s' * (attack.attacks != 1)} with {escape_unprintable(attack.weapon)}"
    print(f"{attacks} on a target with {attack.health:,} health, under {game} rules")
    hits = "The first hits" if attack.attacks > 1 else "It hits"
    _print_chances(("The target goes down", attack.down), ("It is killed outright", attack.killed), (hits, attack.hit))


def _print_chances(main: tuple[str, float], *others: tuple[str, float]) -> None:
    rows = [main, *(row for row in others if row[1])]
    print_table([(what, _format_chance(chance)) for what, chance in rows], right=(1,), indent="  ")
    print()


def _format_at_least(distribution: Distribution, threshold: int) -> str:
    index = bisect.bisect_left(distribution.values, threshold, key=lambda value: value.value)
    if index < len(distribution.values):
        return _format_chance(distribution.values[index].at_least)
    return f"at most {_format_chance(distribution.above)}" if distribution.above else _format_chance(0)


def _print_distribution(distribution: Distribution, what: str, *, cumulative_up: bool) -> None:
    """In a long distribution, each thin tail becomes one row, and the other values are binned."""
    values = list(distribution.values)
    up_to = list(itertools.accumulate((value.chance for value in values), initial=distribution.below))
    low, high = 0, len(values)
    if len(values) > MAX_ROWS or distribution.above:
        low = sum(chance < THIN_TAIL for chance in up_to[1:]) if len(values) > MAX_ROWS and up_to[2] < THIN_TAIL else 0
        high = sum(value.at_least >= THIN_TAIL for value in values)
    span = values[high - 1].value - values[low].value + 1
    step = math.ceil(span / MAX_ROWS) if high - low > MAX_ROWS else 1
    bins = itertools.groupby(range(low, high), lambda index: (values[index].value - values[low].value) // step)
    starts = sorted({0, *(next(indices) for _, indices in bins), high} - {len(values)})
    bounds = list(zip(starts, [*starts[1:], len(values)], strict=True))
    heights = [math.fsum(value.chance for value in values[start:stop]) for start, stop in bounds]
    block = "█" if "utf" in (sys.stdout.encoding or "").lower() else "#"
    rows = [(what, "chance", "at most" if cumulative_up else "at least", "")]
    for (start, stop), height in zip(bounds, heights, strict=True):
        first, last = values[start].value, values[stop - 1].value
        label = f"{first:,}" + f" to {last:,}" * (last > first)
        running = _format_chance(up_to[stop] if cumulative_up else values[start].at_least)
        if start == high and distribution.above:
            label, height, running = f"{first:,} or more", height + distribution.above, "" if cumulative_up else running
        elif stop == low and distribution.below:
            label, height, running = f"{last:,} or less", height + distribution.below, running if cumulative_up else ""
        rows.append((label, _format_chance(height), running, block * round(BAR_WIDTH * height / max(heights))))
    print_table(rows, right=(0, 1, 2), indent="  ")
    if distribution.above and high == len(values):
        print(f"More than {values[-1].value:,}: {_format_chance(distribution.above)}")


def _format_chance(chance: float) -> str:
    """Rounding must not make a risk look like nothing, or like a certainty."""
    if 0 < chance < sys.float_info.min:  # Its reciprocal may overflow.
        return "under 1 in 1e307"
    if 0 < chance < 0.0001:
        return f"1 in {1 / chance:,.0f}" if chance > 1e-9 else f"1 in {1 / chance:.1e}".replace("e+", "e")
    return ">99.99%" if 0.9999 < chance < 1 - 1e-14 else f"{chance:.2%}"
