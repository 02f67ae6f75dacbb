"""`fracas replay --day`, which prints one day of a study, or writes one of its fights as a page."""

import itertools
from collections.abc import Iterable, Iterator

from fracas.v1.changes_pb2 import Change
from fracas.v1.day_replay_pb2 import ReplayDayResponse
from fracas.v1.replay_pb2 import Event
from fracas_cli import connection, output
from fracas_cli.commands.study import StudyInputs
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.reports.outputs import Outputs
from fracas_cli.story.day_steps import narrate_day
from fracas_sim.errors import quote
from fracas_sim.request_builders.study import DayReplayOptions


def replay_day(
    file: str,
    day: int,
    *,
    fight: int | None,
    changes: list[str] | None,
    additions: list[str] | None,
    seed: int | None,
    effort: int | None,
    engine_version: int | None,
    bestiary: list[str] | None,
    server: str | None,
    as_json: bool,
    html: str | None,
) -> None:
    """`fight` chooses the fight for `html`, from 1."""
    if fight is not None and html is None:
        fail("with --day, --fight chooses the fight for --html", INVALID)
    options = DayReplayOptions(seed=seed, effort=effort, engine_version=engine_version)
    options["set"], options["add"] = _parse_changes(changes, "--set"), _parse_changes(additions, "--add")
    inputs = StudyInputs(file, bestiary)
    inputs.name_flags(day="--day", **_flag_paths("set", changes), **_flag_paths("add", additions))
    with inputs.exit_if_invalid(), connection.connect(server) as simulator:
        outputs = Outputs(html, None, inputs.files, as_json, has_charts=False)
        stream = simulator.replay_day(inputs.request, day, **options)
        dawn = next(stream)
        parts: Iterator[ReplayDayResponse] = itertools.chain([dawn], stream)
        if not as_json:
            inputs.print_problems(dawn.day_started.warnings, "warning")
        if html is not None:
            parts, for_page = itertools.tee(parts)
            page = _render_fight(for_page, fight)
            del for_page  # Or else `tee` would keep every later part for it.
            with outputs.open("--html") as out:
                out.write(page)
        if as_json:
            _print_as_json(parts)
        elif html != "-":
            for line in narrate_day(parts):
                print(line)


def _parse_changes(given: list[str] | None, flag: str) -> list[Change]:
    changes = []
    for text in given or ():
        path, equals, value = text.partition("=")
        if not equals:
            fail(f"{flag}: {quote(text)} is not PATH=VALUE, such as Scrapper.count=4", INVALID)
        changes.append(Change(path=path.strip(), value=value.strip()))
    return changes


def _flag_paths(field: str, given: list[str] | None) -> dict[str, str]:
    return {f"{field}[{number}]": f"--{field}" for number in range(len(given or ()))}


def _render_fight(parts: Iterable[ReplayDayResponse], wanted: int | None) -> str:
    """By default the last fight that was played."""
    from fracas_cli.reports.html.replay.page import render_page

    page, count = "", 0
    for count, (_step, own) in enumerate(itertools.groupby((p for p in parts if p.events), lambda p: p.step), 1):
        if wanted in (None, count):
            if not (first := next(own)).HasField("scenario"):
                fail(f"the scenario of {quote(first.name)} is too large for a page", INVALID)
            events: Iterator[Event] = itertools.chain(first.events, (e for part in own for e in part.events))
            page = render_page(events, first.scenario)
        if wanted == count:
            break
    return page or fail(f"--fight: this day has {count} fight{'s' * (count != 1)} played, counted from 1", INVALID)


def _print_as_json(parts: Iterable[ReplayDayResponse]) -> None:
    """Each `ReplayDayResponse` on a line of one list, written as it comes because a day can be very long."""
    separator = "[\n"
    for part in parts:
        print(separator + "  " + output.to_json(part, indent=None), end="")
        separator = ",\n"
    print("\n]")
