"""An estimate's tables of harm to each combatant and cost to each side, with only the columns that its rules use."""

import math
from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from fracas.v1.estimate_pb2 import Chance, Estimate, Interval, MemberEstimate
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import rulesets
from fracas_sim.errors import escape_unprintable

MAX_COLUMNS = 8  # With more, 80 characters would leave no room for names.

# Each heading, with the fields of `MemberEstimate` that add up to its value.
_Columns = dict[str, tuple[str, ...]]
_GEAR = "gear\nlost"
_SPENT: _Columns = {
    "ammo\nspent": ("bullets_spent", "shots_spent"),
    "reloads": ("reloads",),
    _GEAR: ("armour_lost", "shield_lost", "weapons_lost"),
    "grit\nspent": ("grit_spent",),
    "luck\nspent": ("luck_spent",),
    "plot\npoints": ("plot_points_spent",),
    "ability\nuses": ("abilities_used",),
    "reactions": ("reactions",),
    "energy\nspent": ("energy_spent",),
}
_NOT_PRESENT = {"flees": "fled", "gives\nup": "surrendered", "stays\nabsent": "absent"}
_AP: _Columns = {"AP\nused": ("ap_used",), "AP\nbanked": ("ap_banked",), "AP\nwasted": ("ap_wasted",)}


def shows_deaths(estimate: Estimate) -> bool:
    """False if its rules never kill, or if it was saved without that chance."""
    return estimate.HasField("anyone_dies") and rulesets.can_kill(_rules_of(estimate))


def _rules_of(estimate: Estimate) -> HouseRules:
    return rulesets.rules_in_force(Scenario(rules=estimate.rules, house_rules=estimate.house_rules))


def member_tables(estimate: Estimate) -> Iterator[RenderableType]:
    rules = _rules_of(estimate)
    everyone = [member for side in estimate.sides for member in side.members]
    harm = _harm_columns(rules, everyone)
    spent = {heading: fields for heading, fields in _SPENT.items() if any(_mean(m, fields) for m in everyone)}
    if rulesets.has_ap(rules):
        spent |= _AP
    groups = [harm | spent] if len(harm | spent) <= MAX_COLUMNS else [*_split(harm), *_split(spent)]
    for number, columns in enumerate(groups):
        yield from [Text()] * bool(number)
        yield _member_table(estimate, columns)
    gear = " Gear is in points of durability." * (_GEAR in spent)
    yield Text(f"Means are over all fights, the fallen included.{gear}", style="dim")


def _split(columns: _Columns) -> Iterator[_Columns]:
    """Into as few tables as hold them, of about equal width."""
    items, tables = list(columns.items()), math.ceil(len(columns) / MAX_COLUMNS)
    return (dict(items[n * len(items) // tables : (n + 1) * len(items) // tables]) for n in range(tables))


def _harm_columns(rules: HouseRules, everyone: list[MemberEstimate]) -> _Columns:
    columns: _Columns = {"goes\ndown": ("down",)}
    if any(member.dead.value for member in everyone) or rulesets.can_kill(rules):
        columns["dies"] = ("dead",)
    columns |= {title: (way,) for title, way in _NOT_PRESENT.items() if any(getattr(m, way).value for m in everyone)}
    columns["damage\ndealt"] = ("damage_dealt",)
    if rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
        return columns | {track: (track,) for track in ("stun", "wounds", "shock")}
    columns["damage\ntaken"] = ("damage_taken",)
    if rules.harm == HouseRules.HARM_THRESHOLD:
        columns["health\nlost"] = ("health_lost",)
    return columns


def _member_table(estimate: Estimate, columns: _Columns) -> Table:
    table = new_table("", *columns)
    for side in estimate.sides:
        table.add_row(Text(escape_unprintable(side.name), style="bold"))
        for member in side.members:
            cells = (_format_cell(member, fields) for fields in columns.values())
            table.add_row(Text(f" {escape_unprintable(member.name)}"), *cells)
    return table


def _format_cell(member: MemberEstimate, fields: tuple[str, ...]) -> str:
    first = getattr(member, fields[0])
    return format_chance(first) if isinstance(first, Chance) else f"{_mean(member, fields):,.1f}"


def _mean(member: MemberEstimate, fields: tuple[str, ...]) -> float:
    return sum(float(getattr(member, field).mean) for field in fields)


def format_chance(chance: Chance | Interval) -> str:
    """Rounding must not make a risk look like nothing, or like a certainty."""
    if chance.value < 0.0005:
        return f"<{math.ceil(chance.high * 1000) / 1000:.1%}"
    return f">{math.floor(chance.low * 1000) / 1000:.1%}" if chance.value >= 0.9995 else f"{chance.value:.1%}"


def cost_table(estimate: Estimate) -> Iterator[RenderableType]:
    """Nothing at all for a fight that costs nobody anything."""
    sides = estimate.sides
    columns = {
        "bullets\nfired": [side.cost.bullets.mean for side in sides],
        "items\nbroken": [sum(member.items_broken.mean for member in side.members) for side in sides],
        "broken gear\nin chips": [side.cost.broken_gear_chips.mean for side in sides],
        "stims\nin chips": [side.cost.stim_chips.mean for side in sides],
    }
    if shown := {heading: means for heading, means in columns.items() if any(means)}:
        table = new_table("Cost of a fight", *shown)
        for side, *means in zip(sides, *shown.values(), strict=True):
            table.add_row(Text(escape_unprintable(side.name)), *(f"{mean:,.1f}" for mean in means))
        yield table


def new_table(first: str | Text, *others: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(first, overflow="fold")
    for heading in others:
        table.add_column(heading, justify="right", no_wrap=True)
    return table
