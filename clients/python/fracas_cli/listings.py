"""The commands that list rulesets, bestiary entries and gear."""

import sys
from typing import Annotated

import typer

from fracas.v1.crafting_pb2 import ItemAppraisal, Recipe, Supplies
from fracas.v1.rules_pb2 import HouseRules, Ruleset
from fracas.v1.simulator_pb2 import AppraiseGearResponse, ListBestiariesResponse
from fracas_cli import entries, flags, output, session
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, File, Json, Server
from fracas_cli.tables import print_table
from fracas_sim.scenario.problems import plain
from fracas_sim.scenario.spelling import enum_word
from fracas_sim.scenario.writer import write_scenario

_MOST_CRAFTERS = 3


def rules(server: Server = None, as_json: Json = False) -> None:
    """List the rulesets, and the switches that house_rules can change."""
    with session.connect(server) as simulator:
        listed = simulator.list_rulesets()
    if as_json:
        print(output.as_json(listed))
        return
    for number, ruleset in enumerate(listed.rulesets):
        print(plain(f"{ruleset.name}: {ruleset.game}") + " (the default)" * (number == 0))
        settings = _settings(ruleset.switches)
        print("  " + ", ".join(f"{name}: {word}" for name, word in settings.items() if word not in ("on", "off")))
        print("  on: " + ", ".join(name for name, word in settings.items() if word == "on") + "\n")
    print("Switches for house_rules")
    for switch in listed.switches:
        print(plain(f"  {switch.name}: {switch.decides}"))
        print(plain(f"      {', '.join(switch.choices) or f'0 to {switch.most}'}"))


def _settings(switches: HouseRules) -> dict[str, str]:
    return {
        field.name: enum_word(field.enum_type, value)
        if field.enum_type
        else {"True": "on", "False": "off"}.get(str(value), str(value))
        for field, value in switches.ListFields()
    }


def bestiary(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list them.")] = None,
    rules: Annotated[
        int | None, typer.Option(parser=flags.ruleset, metavar="GAME", help="Only what this game's scenarios find.")
    ] = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """List the entries that from can name, or print one with all that it starts from filled in."""
    inputs, game = Inputs("", bestiary), Ruleset.ValueType(rules or 0)
    with inputs.refusing(), session.connect(server) as simulator:
        # An entry may start from another game's.
        listed = simulator.list_bestiaries(rules=game if name is None else None, bestiaries=inputs.bestiaries)
        if name is not None:
            listed = entries.look_up(name, game, listed)
    if as_json:
        print(output.as_json(ListBestiariesResponse(bestiaries=listed)))
    elif name is not None:
        sys.stdout.buffer.write("---\n".join(map(write_scenario, listed)).encode())
    else:
        entries.print_entries(listed)


def gear(file: File, bestiary: Bestiaries = None, server: Server = None, as_json: Json = False) -> None:
    """Value a scenario's gear in chips, and say who can craft it."""
    inputs = Inputs(file, bestiary)
    with inputs.playing(server) as simulator:
        sides = simulator.appraise_gear(inputs.text, bestiaries=inputs.bestiaries)
    if as_json:
        print(output.as_json(AppraiseGearResponse(sides=sides)))
        return
    for number, side in enumerate(sides):
        worth = f"{side.chips:,} chip{'s' * (side.chips != 1)}" if side.items else "no gear with a recipe"
        print("\n" * bool(number) + f"{plain(side.name)}: {worth}")
        if side.items:
            headings = "item", "owner", "count", "chips each", "tech", "recipe", "crafters", "lacking for one more"
            print_table([headings, *map(_item_row, side.items)], right=(2, 3, 4), indent="  ")


def _item_row(item: ItemAppraisal) -> tuple[object, ...]:
    others = len(item.crafters) - _MOST_CRAFTERS
    crafters = ", ".join(item.crafters[:_MOST_CRAFTERS]) + f" and {others} more" * (others > 0) or "nobody"
    name = item.name + " (stopped by sunlight)" * item.stopped_by_sunlight
    figures = f"{item.quantity:,}", f"{item.chips:,}", item.recipe.tech
    return name, item.owner, *figures, _ingredients(item.recipe), crafters, _ingredients(item.lacking)


def _ingredients(counts: Recipe | Supplies) -> str:
    return (
        ", ".join(f"{n:,} {field.name}" for field, n in counts.ListFields() if n and field.name != "tech") or "nothing"
    )
