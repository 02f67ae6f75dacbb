"""The commands that list rulesets, bestiary entries and gear."""

import sys
from typing import Annotated

import typer

from fracas.v1.crafting_pb2 import ItemAppraisal, Recipe, Supplies
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.simulator_pb2 import AppraiseGearResponse, ListBestiariesResponse
from fracas_cli import connection, output
from fracas_cli.flag_types import option, parse_ruleset
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, File, Json, Server
from fracas_cli.reports.terminal import bestiary_entries
from fracas_cli.reports.terminal.tables import format_switches, print_table
from fracas_sim.errors import escape_unprintable
from fracas_sim.formats.writer import write_scenario

_MAX_CRAFTERS = 3


def rules(server: Server = None, as_json: Json = False) -> None:
    """List the rulesets, and the switches that house_rules can change."""
    with connection.connect(server) as simulator:
        listed = simulator.list_rulesets()
    if as_json:
        print(output.to_json(listed))
        return
    for number, ruleset in enumerate(listed.rulesets):
        print(escape_unprintable(f"{ruleset.name}: {ruleset.game}") + " (the default)" * (number == 0))
        settings = format_switches(ruleset.switches)
        print("  " + ", ".join(f"{name}: {word}" for name, word in settings.items() if word not in ("on", "off")))
        print("  on: " + ", ".join(name for name, word in settings.items() if word == "on") + "\n")
    print("Switches for house_rules")
    for switch in listed.switches:
        print(escape_unprintable(f"  {switch.name}: {switch.decides}"))
        print(escape_unprintable(f"      {', '.join(switch.choices) or f'0 to {switch.most}'}"))


def bestiary(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list them.")] = None,
    rules: Annotated[int | None, option("GAME", "Only what this game's scenarios find.", parser=parse_ruleset)] = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """List the entries that `from` can name, or print one with everything that it inherits filled in."""
    inputs, game = Inputs("", bestiary), Ruleset.ValueType(rules or 0)
    with inputs.exit_if_invalid(), connection.connect(server) as simulator:
        # An entry may inherit from another game's.
        listed = simulator.list_bestiaries(rules=game if name is None else None, bestiaries=inputs.bestiaries)
        if name is not None:
            listed = bestiary_entries.look_up(name, game, listed)
    if as_json:
        print(output.to_json(ListBestiariesResponse(bestiaries=listed)))
    elif name is not None:
        sys.stdout.buffer.write("---\n".join(map(write_scenario, listed)).encode())
    else:
        bestiary_entries.print_entries(listed, game)


def gear(file: File, bestiary: Bestiaries = None, server: Server = None, as_json: Json = False) -> None:
    """Value a scenario's gear in chips, and say who can craft it."""
    inputs = Inputs(file, bestiary)
    with inputs.open_simulator(server) as simulator:
        sides = simulator.appraise_gear(inputs.text, bestiaries=inputs.bestiaries)
    if as_json:
        print(output.to_json(AppraiseGearResponse(sides=sides)))
        return
    for number, side in enumerate(sides):
        worth = f"{side.chips:,} chip{'s' * (side.chips != 1)}" if side.items else "no gear with a recipe"
        print("\n" * bool(number) + f"{escape_unprintable(side.name)}: {worth}")
        if side.items:
            headings = "item", "owner", "count", "chips each", "tech", "recipe", "crafters", "lacking for one more"
            print_table([headings, *map(_item_row, side.items)], right=(2, 3, 4), indent="  ")


def _item_row(item: ItemAppraisal) -> tuple[object, ...]:
    others = len(item.crafters) - _MAX_CRAFTERS
    crafters = ", ".join(item.crafters[:_MAX_CRAFTERS]) + f" and {others} more" * (others > 0) or "nobody"
    name = item.name + " (stopped by sunlight)" * item.stopped_by_sunlight
    numbers = f"{item.quantity:,}", f"{item.chips:,}", item.recipe.tech
    return name, item.owner, *numbers, _format_ingredients(item.recipe), crafters, _format_ingredients(item.lacking)


def _format_ingredients(counts: Recipe | Supplies) -> str:
    ingredients = (f"{n:,} {field.name}" for field, n in counts.ListFields() if n and field.name != "tech")
    return ", ".join(ingredients) or "nothing"
