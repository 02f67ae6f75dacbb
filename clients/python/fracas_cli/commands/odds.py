"""`fracas odds`: builds an `OddsQuestion` from arguments and flags, and prints the answer."""

import json
import re
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import RULESET_UNSPECIFIED, RULESET_WASTELAND, Ruleset
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.simulator_pb2 import CalculateOddsRequest
from fracas_cli import connection, output
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import option, parse_integer
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Json, Server
from fracas_cli.reports.terminal.odds import print_odds
from fracas_sim import rulesets
from fracas_sim.errors import InvalidInput, Problems, invalid_input
from fracas_sim.formats import dice_notation, field_specs, scalars
from fracas_sim.formats.reader import read_message
from fracas_sim.formats.speeds import validate_speeds
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain, IndexedBestiary
from fracas_sim.scenario.resolve import attributes
from fracas_sim.scenario.validate.warnings import warn_of_target_words

_DICE_SYSTEM_OF = {scalars.fold(name): rolls for rolls, names in attributes.NAMES.items() for name in names}
_DICE_SYSTEM_OF |= {scalars.fold(name): _DICE_SYSTEM_OF[parts[0]] for name, parts in attributes.DERIVED_ROLLS.items()}
_FLAGS = {field.name: f"--{field.name}" for field in OddsQuestion.DESCRIPTOR.fields if field.name != "dice"}
_FLAGS |= {"cover_grade": "--cover-grade", "long_range": "--long-range"}
_FLAGS |= {f"{part}.base": f"--{part}" for part in ("actor", "target", "weapon")} | {"weapon.damage": "--weapon"}
_FLAGS |= {f"{part}.{key}": f"--{key}" for part in ("check", "weapon") for key in ("skill", "advantage", "against")}
_FLAGS |= {"check.difficulty": "--difficulty", "check": "check", "house_rules": "--house-rule"}
_BESTIARY_KEYS = {"actor", "target", "weapon"}
_ATTACK_KEYS = {"weapon", "attacks", "aim", "cover", "cover_grade", "long_range"}


class OddsCommand(TyperCommand):
    """Explains flags such as `--disadvantage`, which rulebooks suggest, and reads `-1d4` as dice and not a flag."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for flag in (word.partition("=")[0] for word in args if word.startswith("--")):
            if scalars.fold(flag) in field_specs.DISADVANTAGE_KEYS:
                fail(f"{flag}: write a negative advantage, such as --advantage -1", INVALID)
        return super().parse_args(ctx, [f" {word}" if re.match(r"-(d?[0-9(]|d%)", word) else word for word in args])


def odds(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WHAT", help="Dice; or an attribute to roll, as might or might=2; or a file."),
    ] = None,
    rules: Annotated[str | None, option("GAME", "Default: the game of the attribute or names, or wasteland.")] = None,
    house_rule: Annotated[list[str] | None, option("SWITCH=VALUE", "May be repeated.")] = None,
    actor: Annotated[str | None, option("WHO", "Who rolls: a bestiary entry, or {key: value, ...}.")] = None,
    target: Annotated[str | None, option("WHO", "Who is attacked or opposed, in the same way.")] = None,
    skill: Annotated[str | None, option("N|DICE", "Added to the roll.")] = None,
    advantage: Annotated[str | None, option("N", "Net; negative for the opposite.", "--advantage", "--assets")] = None,
    difficulty: Annotated[str | None, option("N|WORD", "The number that a check must reach.")] = None,
    against: Annotated[str | None, option("NAME[=VALUE]", "The target's attribute or defence, instead.")] = None,
    luck: Annotated[bool, typer.Option("--luck", "--push-luck", help="Use luck on a failed check.")] = False,
    wounded: Annotated[bool, typer.Option("--wounded", help="Roll with Serenity's wounded penalty.")] = False,
    effort: Annotated[str | None, option("N", "Count the tries to reach this effort.")] = None,
    successes: Annotated[str | None, option("N", "Count the tries for this many successes.")] = None,
    weapon: Annotated[str | None, option("WHAT", "Attack with this: dice, a name, or {key: value, ...}.")] = None,
    attacks: Annotated[str | None, option("N", "Default: as many as a turn buys.")] = None,
    aim: Annotated[bool, typer.Option("--aim", help="Aim first.")] = False,
    cover: Annotated[bool, typer.Option("--cover", help="The target is in cover.")] = False,
    cover_grade: Annotated[str | None, option("N", "The target is in cover of this grade, 1 to 3.")] = None,
    long_range: Annotated[bool, typer.Option("--long-range", help="The target is at long range.")] = False,
    at_least: Annotated[int | None, option("N", "Also say the chance of this or more.", parser=parse_integer)] = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Work out the exact odds of dice, a check, a task or a turn of attacks.

    \b
    fracas odds 2d6+1 --at-least 9
    fracas odds might=2 --skill 2 --difficulty tough
    fracas odds vigor=1 luck=4 --advantage 1 --push-luck
    fracas odds endurance vitality=d10 --wounded
    fracas odds clever=1 --effort 12
    fracas odds --weapon 2d6 --target '{health: 4, threshold: 6}'
    """
    top = {"rules": rules, "actor": actor, "target": target, "weapon": weapon, "attacks": attacks, "aim": aim}
    top |= {"cover": cover, "luck": luck, "wounded": wounded, "effort": effort, "successes": successes}
    top |= {"cover_grade": cover_grade, "long_range": long_range}
    roll = {"skill": skill, "advantage": advantage, "difficulty": difficulty, "against": against}
    words, given = words or [], [{k: v for k, v in part.items() if v not in (None, False)} for part in (top, roll)]
    file = next((word for word in words[:1] if word == "-" or word.lower().endswith((".yaml", ".yml", ".json"))), "")
    if file and (len(words) > 1 or house_rule or any(given)):
        fail("a file holds the whole question, so leave out the other words and flags", INVALID)
    inputs, problems = Inputs(file, bestiary, {} if file else _FLAGS), Problems()
    inputs.kind = None
    with inputs.exit_if_invalid(), connection.connect(server) as simulator:
        question = inputs.text if file else _build_question(words, given[0], given[1], house_rule or [], problems)
        if isinstance(question, OddsQuestion) and not question.rules and given[0].keys() & _BESTIARY_KEYS:
            question.rules = _ruleset_for_entries(question, simulator.list_bestiaries(bestiaries=inputs.bestiaries))
        if isinstance(question, OddsQuestion):
            validate_speeds("", Scenario(rules=question.rules, house_rules=question.house_rules), problems)
            problems.raise_errors()
        result = simulator.odds(question, bestiaries=inputs.bestiaries)
    if isinstance(question, OddsQuestion):  # It was sent as a message, so only we know how it was worded.
        scenario = Scenario(rules=result.rules, house_rules=question.house_rules)
        warn_of_target_words(rulesets.rules_in_force(scenario), problems)
        result.warnings.extend(problems.warnings())
    if as_json:
        print(output.to_json(result))
    else:
        print_odds(result, at_least)
        inputs.print_problems(result.warnings, "warning")


def _build_question(
    words: list[str], top: dict[str, Any], roll: dict[str, Any], house_rules: list[str], problems: Problems
) -> OddsQuestion:
    question, line = OddsQuestion(), re.sub(r"\s*=\s*", "=", " ".join(map(str.strip, words)))
    for key, value in top.items():
        _merge(question, problems, {key: value}, key)
    for rule in house_rules:
        switch, _, value = rule.replace(":", "=").partition("=")
        _merge(question, problems, {"house_rules": {switch.strip(): value.strip() or "on"}})
    if dice_notation.looks_like_damage(line):
        if roll:
            message = "it does not apply to plain dice; name an attribute to roll, or use --at-least"
            raise invalid_input(message, f"check.{min(roll)}")
        question.dice = line
        return question
    named, bare = [], " ".join(word for word in line.split() if "=" not in word)
    for name, _, value in (word.partition("=") for word in line.split() if "=" in word):
        _merge(question, problems, {"actor": {"attributes": {name: value}}})
        named.append(name)
    if "=" in roll.get("against", ""):
        roll["against"], _, value = (part.strip() for part in roll["against"].partition("="))
        stated = {roll["against"]: value}
        is_defence = scalars.fold(roll["against"]) == "defence"
        _merge(question, problems, {"target": stated if is_defence else {"attributes": stated}})
    implied = "target" in top and not roll.keys() & {"against", "difficulty"}
    if bare == "attack" or (not bare and (implied or top.keys() & _ATTACK_KEYS)):
        if "difficulty" in roll:
            raise invalid_input("an attack is against the target's defence; give that in --target", "check.difficulty")
        if scalars.fold(roll.get("against", "")) == "defence":  # As every attack is, unless it says otherwise.
            del roll["against"]
        _merge(question, problems, {"weapon": roll})
    elif bare or named or roll:
        rolled = [name for name in named if scalars.fold(name) != "luck" or len(named) == 1]
        attribute = None if bare == "check" else bare or next(iter(rolled), None)
        _merge(question, problems, {"check": {**roll, "attribute": attribute}})
    if not question.rules and not question.house_rules.rolls:
        names = ["" if bare in ("attack", "check") else bare, *named, roll.get("against", "")]
        if game := _ruleset_for_attributes(names):
            question.rules = game
    return question


def _ruleset_for_attributes(names: list[str]) -> Ruleset.ValueType:
    """The first game that has the first of these attributes, even if that is misspelt. Unspecified if none has."""
    matches = (scalars.closest_match(name, _DICE_SYSTEM_OF) for name in names)
    rolls = next((_DICE_SYSTEM_OF[match] for match in matches if match), None)
    return next((game for game, preset in rulesets.PRESETS.items() if rolls == preset.rolls), RULESET_UNSPECIFIED)


def _ruleset_for_entries(question: OddsQuestion, listed: list[Bestiary]) -> Ruleset.ValueType:
    """The only game in which every entry that the question names is found, or else the default."""
    from fracas_sim.exact_odds.question import prepare_question

    chain, games = BestiaryChain([IndexedBestiary(bestiary) for bestiary in listed]), list(rulesets.PRESETS)
    request = CalculateOddsRequest(question=question)
    for game in rulesets.PRESETS:
        request.question.rules = game
        try:
            prepare_question(request, Problems(), chain)
        except InvalidInput as error:
            if any(problem.field.endswith(".base") for problem in error.problems):
                games.remove(game)
    return games[0] if len(games) == 1 else RULESET_WASTELAND


def _merge(question: OddsQuestion, problems: Problems, keys: dict[str, Any], flag: str = "") -> None:
    """Parse part of the question with the file reader, and merge it in. A flag's value in braces is YAML."""
    typed, found = str(keys.get(flag, "")).strip(), Problems()
    try:
        text = f"{flag}: {typed}" if typed.startswith("{") else json.dumps(keys, ensure_ascii=False)
        question.MergeFrom(read_message(text, OddsQuestion, "", found))
        found.raise_errors()
        problems.target_words |= found.target_words
        problems.speeds_in_feet |= dict.fromkeys(found.speeds_in_feet, 0)  # A flag has no line.
    except InvalidInput as error:
        raise InvalidInput(Problem(field=p.field or flag, message=p.message) for p in error.problems) from None
