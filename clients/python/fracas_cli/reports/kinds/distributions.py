"""What an estimate's fights look like: what they take from the party, and how they stand after each round."""

from collections.abc import Iterator, Sequence

from fracas.v1 import estimate_pb2 as pb
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.model import Heading, Heatmap, Histogram, LinePlot, MultiLinePlot, Note, Part, Table

NEARLY_OVER = 0.995  # A report's curves stop once this share of the fights has ended.
MAX_COUNT_COLUMNS, MAX_HEATMAP_ROUNDS, MAX_HEATMAP_MEMBERS = 9, 12, 25
TOTALS = {
    "down": "Members down",
    "dead": "Members dead",
    "health_lost": "Health lost",
    "bullets_spent": "Bullets fired",
    "luck_spent": "Luck tokens spent",
    "daily_uses_spent": "Daily uses spent",
}


def describe_totals(estimate: pb.Estimate) -> Iterator[Part]:
    if not (shown := _shown_totals(estimate)):
        return
    yield Heading(f"What it takes from {estimate.sides[0].name}")
    yield totals_table(estimate, with_intervals=True)
    yield Note("The usual range holds at least 8 fights in 10.")
    for field, histogram in shown.items():
        bins = [(bar.min, bar.max, 100 * bar.chance.value) for bar in histogram.bins]
        of = f", of {_format_at_start(histogram)}" * histogram.HasField("at_start")
        of += " on average" * (not histogram.at_start.is_integer())
        if len(bins) > 1:
            yield Histogram(f"{TOTALS[field]}{of}", TOTALS[field].lower(), bins)
    yield from counts_table(estimate)


def _shown_totals(estimate: pb.Estimate) -> dict[str, pb.Histogram]:
    """Deaths and bullets are left out where there never were any."""
    histograms = {field.name: histogram for field, histogram in estimate.party_totals.ListFields()}
    return {f: h for f, h in histograms.items() if f in TOTALS and (h.mean.mean or f not in ("dead", "bullets_spent"))}


def totals_table(estimate: pb.Estimate, *, with_intervals: bool) -> Table:
    rows = []
    for field, histogram in _shown_totals(estimate).items():
        mean, usual = histogram.mean, f"{histogram.p10:,}" + f" to {histogram.p90:,}" * (histogram.p90 > histogram.p10)
        interval = [f"{mean.low:,.2f} to {mean.high:,.2f}" * mean.HasField("low")] * with_intervals
        share = (
            (_format_at_start(histogram), f"{mean.mean / histogram.at_start:.0%}") if histogram.at_start else ("", "")
        )
        rows.append([TOTALS[field], f"{mean.mean:,.2f}", *interval, *share, usual])
    return Table(["", "mean", *["interval"] * with_intervals, "out of", "share", "usual range"], rows)


def _format_at_start(histogram: pb.Histogram) -> str:
    return f"{histogram.at_start:,.1f}".removesuffix(".0")


def counts_table(estimate: pb.Estimate) -> Iterator[Table]:
    """The chance of each number down and dead, unless there are too many numbers for a row."""
    shown = {field: histogram for field, histogram in _shown_totals(estimate).items() if field in ("down", "dead")}
    most = max((bar.max for histogram in shown.values() for bar in histogram.bins), default=0)
    if 0 < most < MAX_COUNT_COLUMNS:
        rows = []
        for field, histogram in shown.items():
            cells = {bar.min: fmt.value(bar.chance) for bar in histogram.bins}
            rows.append(["go down" if field == "down" else "die", *(cells.get(n, "") for n in range(most + 1))])
        yield Table(["How many", *map(str, range(most + 1))], rows)


def describe_rounds(estimate: pb.Estimate, max_rows: int) -> Iterator[Part]:
    if len(indices := _shown_rounds(estimate)) < 2:
        return
    rows, names = estimate.by_round[: len(indices)], [side.name for side in estimate.sides]
    yield Heading("Round by round")
    numbers, over = [row.round for row in rows], [fmt.to_span(row.over) for row in rows]
    yield LinePlot(
        "The fight is over", "by the end of round", "chance (%)", [*map(str, numbers)], over, fmt.PERCENTAGES
    )
    lines = [(side.name, [_mean_up(side, n) for n in indices]) for side in estimate.sides]
    yield MultiLinePlot("How many are still up", "at the end of round", "mean number", numbers, lines)
    sampled = _at_even_steps(indices, MAX_HEATMAP_ROUNDS)
    for side in estimate.sides:
        members = side.members[:MAX_HEATMAP_MEMBERS]
        cells = [[100 * member.up_by_round[n].value for n in sampled] for member in members]
        title = f"{side.name}: the chance (%) to be up" + f", for the first {len(members)}" * (
            len(side.members) > len(members)
        )
        yield Heatmap(
            title, "", "at the end of round", [m.name for m in members], [str(numbers[n]) for n in sampled], cells
        )
    table = [
        [str(numbers[n]), fmt.value(rows[n].over), fmt.interval(rows[n].over), *(f"{up[n]:,.1f}" for _, up in lines)]
        for n in _at_even_steps(indices, max_rows // 5)
    ]
    yield Table(["round", "over", "interval", *(f"{name} up" for name in names)], table)
    yield Note("Whoever is down, has left or has yet to arrive is not up. A fight that is over stays as it ended.")
    yield from fmt.truncation_note(len(table), len(estimate.by_round), "rounds")


def rounds_table(estimate: pb.Estimate, max_columns: int) -> Iterator[Table]:
    """A few rounds, side by side."""
    if len(indices := _at_even_steps(_shown_rounds(estimate), max_columns)) > 1:
        rows = [["Fight is over", *(fmt.value(estimate.by_round[n].over) for n in indices)]]
        rows += [[f"{side.name} up", *(f"{_mean_up(side, n):,.1f}" for n in indices)] for side in estimate.sides]
        yield Table(["After round", *(str(estimate.by_round[n].round) for n in indices)], rows)


def _shown_rounds(estimate: pb.Estimate) -> range:
    going_on = sum(row.over.value < NEARLY_OVER for row in estimate.by_round)
    return range(min(going_on + 1, len(estimate.by_round)))


def _at_even_steps(indices: range, limit: int) -> Sequence[int]:
    """Every round, or every second one, and so on."""
    step = max(1, -(-len(indices) // limit))
    return indices[step - 1 :: step]


def _mean_up(side: pb.SideEstimate, index: int) -> float:
    return sum(member.up_by_round[index].value for member in side.members if not member.object)
