"""Advice for a turn, and the review of a fight."""

from collections.abc import Iterator

from fracas.v1.advice_pb2 import Advice, AdvisedOption, Mistake, Review
from fracas.v1.estimate_pb2 import Interval
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.model import Heading, IntervalPlot, IntervalRow, Note, Part, Report, Table


def advice_report(advice: Advice) -> Report:
    title = fmt.title(advice.name, f"{advice.actor.label}'s turn in round {advice.round}")
    played = f"Each played the same {fmt.count(advice.fights, 'fight')}"
    footer = f"{fmt.count(advice.considered, 'option')} tried. {played}. {fmt.run_settings(advice)}"
    return Report(title, [advice.summary], _options(advice), footer)


def _options(advice: Advice) -> Iterator[Part]:
    rows, plot_rows = [], []
    for rank, option in enumerate(advice.options, 1):
        is_close = rank > 1 and not option.is_worse
        gap, interval = _format_points(option.gap) if rank > 1 else ("best", "")
        rows.append([f"{rank}{'*' * is_close}", option.description, fmt.value(option.win), gap, interval])
        plot_rows.append(IntervalRow(f"Option {rank}", fmt.to_span(option.gap), gap, highlighted=option.is_worse))
    yield Table(["", "option", "wins", "gap", "interval"], rows, text_columns=2, wraps=True)
    close = " * cannot be told apart from the best." * any(not option.is_worse for option in advice.options[1:])
    yield Note(f"The chances are for {advice.side}, and a gap is in points behind the best.{close}")
    if advice.plan_summary:
        yield Note(f"Plan of {advice.side}, for the rest of the fight: {advice.plan_summary}")
    if len(plot_rows) > 1:
        yield IntervalPlot("The gap to the best option", "points of the chance to win", plot_rows, line_at=0)


def review_report(review: Review) -> Report:
    title = fmt.title(review.name, f"how {review.side} played fight {review.fight}")
    footer = f"{fmt.count(review.decisions, 'decision')} examined. {fmt.run_settings(review)}"
    return Report(title, [review.summary], _mistakes(review), footer)


def _mistakes(review: Review) -> Iterator[Part]:
    for number, mistake in enumerate(review.mistakes, 1):
        cost, interval = _format_points(mistake.cost)
        yield Heading(f"{_name(number, mistake)}: it cost {cost} points ({interval})")
        rows = [_move_row("played", mistake.description, mistake.played)]
        rows.append(_move_row("better", mistake.better.description, mistake.better))
        yield Table(["", "move", "wins"], rows, text_columns=2, wraps=True)
        flags = f"--export-turn {mistake.turn}" + f" --after-actions {mistake.after_actions}" * bool(
            mistake.after_actions
        )
        yield Note(f"To export this position, replay the fight with {flags}.")
    plot_rows = [
        IntervalRow(_name(number, mistake), fmt.to_span(mistake.cost), _format_points(mistake.cost)[0])
        for number, mistake in enumerate(review.mistakes, 1)
    ]
    if len(plot_rows) > 1:
        yield IntervalPlot("What each mistake cost", "points of the chance to win", plot_rows, bars=True)


def _name(number: int, mistake: Mistake) -> str:
    return f"{number}. {mistake.actor.label} in round {mistake.round}"


def _move_row(kind: str, description: str, option: AdvisedOption) -> list[str]:
    return [kind, description, fmt.value(option.win)]


def _format_points(gap: Interval) -> tuple[str, str]:
    value, interval = fmt.difference(gap, "win")
    return value.replace("+", ""), interval.replace("+", "")
