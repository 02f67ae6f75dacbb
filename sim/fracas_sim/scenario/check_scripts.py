"""Checks scripts: their wording on its own, and then their names against those who follow them."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Ground, Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel.scripts import Deed
from fracas_sim.scenario import conditions, roster, rulesets, spelling
from fracas_sim.scenario.conditions import Glossary
from fracas_sim.scenario.problems import Problems, Unreadable, quote
from fracas_sim.scenario.script_do import Do, read_do
from fracas_sim.scenario.script_when import why_never
from fracas_sim.scenario.scripts import Interpreter, Lacking, Script, read_line, scripts_of

_ALWAYS_POSSIBLE = (Deed.SURRENDER, Deed.END_TURN, Deed.SIMPLE, Deed.TACTICAL)
_FIGHTING = (Deed.ATTACK, Deed.USE, Deed.WORK, Deed.SIMPLE, Deed.TACTICAL)
_MOST_HINTS = 10  # Finding the nearest of many names is slow.


def check_wording(tactics: Tactics, path: str, problems: Problems) -> None:
    if tactics.style == Tactics.STYLE_SCRIPT and not tactics.script:
        problems.fault(f"{path}.script", 'the script style needs a script: a list of lines such as "do: attack"')
    for number, line in enumerate(tactics.script):
        problems.cancel.check()
        inner = f"{path}.script[{number}]"
        if not problems.is_spoiled(f"{inner}.do"):
            problems.attempt(f"{inner}.do", read_do, line.do)
        if not problems.is_spoiled(f"{inner}.when"):
            do = "attack" if problems.is_spoiled(f"{inner}.do") else line.do  # So that both faults come at once.
            problems.attempt(f"{inner}.when", read_line, line.when, do)


def check_scripts(
    scenario: Scenario, rules: HouseRules, seats: list[roster.Seat], glossary: Glossary, problems: Problems
) -> None:
    if scripts := scripts_of(scenario, seats):
        checker = _Checker(scenario, rules, seats, glossary, problems)
        for script in scripts:
            checker.check(script)


class _Checker:
    def __init__(
        self, scenario: Scenario, rules: HouseRules, seats: list[roster.Seat], glossary: Glossary, problems: Problems
    ) -> None:
        self._seats, self._problems, self._hints = seats, problems, 0
        self._interpreter = Interpreter(scenario, seats, glossary)
        self._conditions = [*glossary.sources, *conditions.BUILT_IN]
        has_cover = any(ground.kind == Ground.KIND_COVER for ground in scenario.ground)
        needs = [
            (rules.turn == HouseRules.TURN_TWO_ACTIONS, "turn: two_actions", Deed.AIM, Deed.DODGE),
            (rulesets.has_ap(rules), "turn: action_points", Deed.ASSIST),
            (rules.harm == HouseRules.HARM_HEALTH_AND_GRIT, "harm: health_and_grit", Deed.RECOVER),
            (has_cover, "ground that gives cover", Deed.HIDE, Deed.TAKE_COVER),
        ]
        self._lacks = {deed: what for is_met, what, *deeds in needs if not is_met for deed in deeds}

    def check(self, script: Script) -> None:
        problems, is_reached, only_exceptions = self._problems, True, True
        for number, line in enumerate(script.tactics.script):
            problems.cancel.check()
            path = f"{script.path}.script[{number}]"
            if problems.is_spoiled(f"{path}.when") or problems.is_spoiled(f"{path}.do"):
                continue
            groups, do = read_line(line.when, line.do)
            problems.attempt(f"{path}.do", self._check_names, do, script)
            for name in {test.condition: None for group in groups for test in group if test.condition}:
                if spelling.fold(name) not in self._conditions:
                    problems.warn(f"{path}.when", f"nothing in this fight gives the condition {quote(name)}")
            nevers = [next(filter(None, map(why_never, group)), None) for group in groups]
            if not is_reached:
                problems.warn(path, "this line never fires, because one above it always does")
            elif do.deed in self._lacks:
                problems.warn(f"{path}.do", f"this line never fires, because it needs {self._lacks[do.deed]}")
            elif all(nevers):
                problems.warn(f"{path}.when", f"this line never fires, because {nevers[0]}")
            is_reached &= bool(groups[0]) or do.deed not in _ALWAYS_POSSIBLE
            only_exceptions &= bool(groups[0]) and do.deed not in _FIGHTING
        if only_exceptions:
            cause = 'this script never attacks, and when no line holds the turn ends; add a last line "do: tactical"'
            problems.warn(f"{script.path}.script", cause)

    def _check_names(self, do: Do, script: Script) -> None:
        """It is enough that one follower can do it. The others pass the line by."""
        named, causes = self._interpreter.find_named(do), list[Unreadable]()
        for seat in {self._seats[who].path: self._seats[who] for who in script.followers}.values():
            try:
                self._interpreter.meaning(do, named, seat)
            except Unreadable as cause:
                causes.append(cause)
            else:
                return
        lacks = [cause for cause in causes if isinstance(cause, Lacking)]
        known = list({name: None for lack in lacks for name in lack.known})
        self._hints += 1
        if len(lacks) < len(causes):
            raise next(cause for cause in causes if not isinstance(cause, Lacking))
        if not known:
            raise Unreadable(f"{lacks[0]}; nobody who follows this script has any")
        raise lacks[0] if self._hints > _MOST_HINTS else Unreadable(spelling.unknown(lacks[0].what, do.thing, known))
