"""Validates the names in scripts against the combatants who follow them."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Ground, Scenario
from fracas_sim import rulesets
from fracas_sim.errors import ParseError, Problems, quote
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.action_kinds import ActionItem, ActionKind
from fracas_sim.kernel.model.script import ScriptCommand, signature_of
from fracas_sim.scenario.maps.layout import Arena
from fracas_sim.scenario.maps.spaces import MapSpace
from fracas_sim.scenario.resolve import conditions
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.roster import RosterEntry
from fracas_sim.scenario.script.bind import Script, ScriptBinder, scripts_of
from fracas_sim.scenario.script.parse_do import ParsedAction
from fracas_sim.scenario.script.parse_line import parse_line
from fracas_sim.scenario.script.parse_when import why_never_true

_STYLES = (ScriptCommand.SIMPLE, ScriptCommand.TACTICAL)
_ALWAYS_POSSIBLE = (ActionKind.SURRENDER, ActionKind.END_TURN, *_STYLES)
_OFFENSIVE_ACTIONS = (ActionKind.ATTACK, ActionKind.USE, ActionKind.WORK, *_STYLES)


def validate_scripts(
    scenario: Scenario,
    rules: HouseRules,
    combatants: list[RosterEntry],
    table: ConditionTable,
    arena: Arena | None,
    problems: Problems,
) -> None:
    """On a map, `arena` is None only after an error, and then doors and areas are not checked."""
    if scripts := scripts_of(scenario, combatants):
        validator = _ScriptValidator(ScriptBinder(scenario, combatants, table, arena), rules, arena, problems)
        for script in scripts:
            validator.validate(script)


class _ScriptValidator:
    def __init__(self, binder: ScriptBinder, rules: HouseRules, arena: Arena | None, problems: Problems) -> None:
        self._binder, self._combatants, self._problems, self._hints = binder, binder.combatants, problems, 0
        self._conditions = [*binder.conditions.sources, *conditions.BUILT_IN]
        self._has_map = has_map = binder.scenario.HasField("map")
        self._space = MapSpace(arena.map, arena.layout) if arena and arena.map else None
        has_doors = bool(self._space.map.doors) if self._space else has_map
        has_cover = any(ground.kind == Ground.KIND_COVER for ground in binder.scenario.ground)
        weapons = [weapon for entry in self._combatants for weapon in entry.member.weapons.items]
        aim_advice = '; under action points, write "aim at" and a target' * rulesets.has_ap(rules)
        needs: list[tuple[bool, str, *tuple[int, ...]]] = [
            (rules.turn == HouseRules.TURN_TWO_ACTIONS, "turn: two_actions", ActionKind.DODGE),
            (rules.turn == HouseRules.TURN_TWO_ACTIONS, f"turn: two_actions{aim_advice}", ActionKind.AIM),
            (rulesets.has_ap(rules), "turn: action_points", ActionKind.ASSIST, ActionKind.AIM_AT),
            (rulesets.has_extra_actions(rules), "rolls: step_dice and turn: move_and_action", ActionKind.EXTRA_ACTION),
            (rules.free_attacks, "free_attacks", ActionKind.WITHDRAW),
            (any(weapon.clip for weapon in weapons), "a weapon with a clip", ActionKind.RELOAD),
            (rules.harm == HouseRules.HARM_HEALTH_AND_GRIT, "harm: health_and_grit", ActionKind.RECOVER),
            (has_cover, "ground that gives cover", ScriptCommand.TAKE_COVER),
            (has_cover or has_map, "ground that gives cover, or a map", ActionKind.HIDE),
            (has_map, "a map", ScriptCommand.BREAK_SIGHT, ScriptCommand.HOLD_DOORWAY),
            (has_doors, "a map with a door", ActionKind.OPEN, ActionKind.CLOSE),
        ]
        self._requirements = {kind: what for is_met, what, *kinds in needs if not is_met for kind in kinds}

    def validate(self, script: Script) -> None:
        problems, is_reached, only_exceptions = self._problems, True, True
        for number, line in enumerate(script.tactics.script):
            problems.cancel.check()
            path = f"{script.path}.script[{number}]"
            if problems.is_invalid(f"{path}.when") or problems.is_invalid(f"{path}.do"):
                continue
            groups, do = parse_line(line.when, line.do)
            names_place = do.kind == ActionKind.MOVE or signature_of(do.kind).item == ActionItem.DOOR
            if self._space or not (names_place and self._has_map):
                problems.attempt(f"{path}.do", self._validate_names, do, script)
            self._warn_of_unusable_square(do, f"{path}.do")
            for name in {test.condition: None for group in groups for test in group if test.condition}:
                if scalars.fold(name) not in self._conditions:
                    problems.warn(f"{path}.when", f"nothing in this fight gives the condition {quote(name)}")
            reasons = [next(filter(None, (why_never_true(t, self._has_map) for t in group)), None) for group in groups]
            if not is_reached:
                problems.warn(path, "this line never fires, because one above it always does")
            elif do.kind in self._requirements:
                problems.warn(f"{path}.do", f"this line never fires, because it needs {self._requirements[do.kind]}")
            elif all(reasons):
                problems.warn(f"{path}.when", f"this line never fires, because {reasons[0]}")
            is_reached &= bool(groups[0]) or do.kind not in _ALWAYS_POSSIBLE
            only_exceptions &= bool(groups[0]) and do.kind not in _OFFENSIVE_ACTIONS
        if only_exceptions:
            message = 'this script never attacks, and when no line holds the turn ends; add a last line "do: tactical"'
            problems.warn(f"{script.path}.script", message)

    def _warn_of_unusable_square(self, do: ParsedAction, path: str) -> None:
        if self._space and do.kind == ActionKind.MOVE and not do.item and (why := self._space.why_unusable(*do.square)):
            self._problems.warn(path, f"nobody can get to {list(do.square)}, which is {why}")

    def _validate_names(self, do: ParsedAction, script: Script) -> None:
        """A line is valid if at least one follower can take its action. The others skip it."""
        named, errors = self._binder.find_named(do), list[ParseError]()
        for who in {self._combatants[who].path: who for who in script.followers}.values():
            try:
                self._binder.bind(do, named, who)
            except ParseError as error:
                errors.append(error)
            else:
                return
        missing = [error for error in errors if isinstance(error, scalars.UnknownName)]
        self._hints += 1
        if len(missing) < len(errors):
            raise next(error for error in errors if error not in missing)
        if not (known := {name: None for error in missing for name in error.known}):
            raise ParseError(f"{missing[0]}; nobody who follows this script has any")
        raise scalars.UnknownName(missing[0].what, do.item, known if self._hints <= scalars.MAX_HINTS else [])
