"""An estimate's tables about tactics: the party's odds by skill, and how often each line of a script fired."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from fracas.v1.estimate_pb2 import Difficulty, Estimate
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli.reports.terminal.estimate_tables import format_chance, new_table, shows_deaths
from fracas_sim.errors import escape_unprintable
from fracas_sim.formats.scalars import enum_word

MAX_NAMES = 3


def skill_table(estimate: Estimate) -> Iterator[RenderableType]:
    if not estimate.by_skill:
        return
    interval = f"{100 * estimate.confidence:g}%\ninterval"
    risks = {"draws": "draw", "anyone\ndown": "lose_anyone"}
    risks |= {"anyone\ndies": "anyone_dies"} if shows_deaths(estimate) else {}
    table = new_table("Party plays", "wins", interval, *risks, "fights", "difficulty")
    for level in estimate.by_skill:
        style = enum_word(Tactics.Style.DESCRIPTOR, level.style)
        if not level.fights:
            table.add_row(style, "", "", *[""] * len(risks), "0", "")
            continue
        table.add_row(
            style,
            format_chance(level.win),
            f"{level.win.low:.1%} to {level.win.high:.1%}",
            *(format_chance(getattr(level, field)) for field in risks.values()),
            f"{level.fights:,}",
            enum_word(Difficulty.Label.DESCRIPTOR, level.difficulty.label) + "*" * level.difficulty.borderline,
        )
    yield table
    if any(level.difficulty.borderline for level in estimate.by_skill):
        yield Text("* borderline: the interval reaches into another band")


def script_tables(estimate: Estimate) -> Iterator[RenderableType]:
    for index, script in enumerate(script for side in estimate.sides for script in side.scripts):
        others = len(script.followers) - MAX_NAMES
        names = ", ".join(script.followers[:MAX_NAMES]) + f" and {others} more" * (others > 0)
        table = new_table(Text(f"Script of {escape_unprintable(names)}"), "fires in\nfights", "times\na fight")
        for number, result in enumerate(script.lines, 1):
            when, do = (" ".join(text.split()) for text in (result.line.when, result.line.do))
            text = Text(escape_unprintable(f"{number}. when {when}: {do}" if when else f"{number}. {do}"))
            cells = (format_chance(result.fired), f"{result.times.mean:,.2f}") if result.fired.value else ("none", "0")
            table.add_row(text, *cells)
        if index:
            yield Text()
        yield table
