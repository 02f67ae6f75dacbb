"""How much of a fight is play: the party's odds by skill, and how often each line of a script fired."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from fracas.v1.estimate_pb2 import Difficulty, Estimate
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli.summary_tables import new_table, risk, shows_deaths
from fracas_sim.scenario.problems import plain
from fracas_sim.scenario.spelling import enum_word

MOST_NAMES = 3


def by_skill(estimate: Estimate) -> Iterator[RenderableType]:
    if not estimate.by_skill:
        return
    interval = f"{100 * estimate.confidence:g}%\ninterval"
    risks = {"draws": "draw", "anyone\ndown": "lose_anyone"}
    risks |= {"anyone\ndies": "anyone_dies"} if shows_deaths(estimate) else {}
    table = new_table("Party plays", "wins", interval, *risks, "fights", "difficulty")
    for rung in estimate.by_skill:
        style = enum_word(Tactics.Style.DESCRIPTOR, rung.style)
        if not rung.fights:
            table.add_row(style, "", "", *[""] * len(risks), "0", "")
            continue
        table.add_row(
            style,
            risk(rung.win),
            f"{rung.win.low:.1%} to {rung.win.high:.1%}",
            *(risk(getattr(rung, field)) for field in risks.values()),
            f"{rung.fights:,}",
            enum_word(Difficulty.Label.DESCRIPTOR, rung.difficulty.label) + "*" * rung.difficulty.borderline,
        )
    yield table
    if any(rung.difficulty.borderline for rung in estimate.by_skill):
        yield Text("* borderline: the interval reaches into another band")


def scripts(estimate: Estimate) -> Iterator[RenderableType]:
    for place, script in enumerate(script for side in estimate.sides for script in side.scripts):
        others = len(script.followers) - MOST_NAMES
        names = ", ".join(script.followers[:MOST_NAMES]) + f" and {others} more" * (others > 0)
        table = new_table(Text(f"Script of {plain(names)}"), "fires in\nfights", "times\na fight")
        for number, result in enumerate(script.lines, 1):
            when, do = (" ".join(text.split()) for text in (result.line.when, result.line.do))
            text = Text(plain(f"{number}. when {when}: {do}" if when else f"{number}. {do}"))
            table.add_row(
                text, *((risk(result.fired), f"{result.times.mean:,.2f}") if result.fired.value else ("none", "0"))
            )
        if place:
            yield Text()
        yield table
