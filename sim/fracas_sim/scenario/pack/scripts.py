"""Packs each script once for every member that follows it."""

from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import ParseError
from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model.action_kinds import ActionItem
from fracas_sim.kernel.model.script import ScriptCommand, ScriptLine, TargetGroup, TargetSelector, signature_of
from fracas_sim.kernel.model.setup import TASK_REACH
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.predicates import pack_predicates
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.script.bind import BoundLine, ScriptBinder, scripts_of
from fracas_sim.scenario.script.parse_do import ParsedAction
from fracas_sim.scenario.script.parse_line import parse_line

_DEFAULT_SELECTORS = {Tactics.TARGET_WEAKEST: TargetSelector.WEAKEST, Tactics.TARGET_RANDOM: TargetSelector.RANDOM}
_DEFAULT_METRES: dict[int, int] = {ScriptCommand.APPROACH: 1, ScriptCommand.RETREAT: 2 * limits.COORDINATE + 1}


def pack_scripts(fight: Fight, encounter: Encounter, cancel: Cancel) -> None:
    """Call after packing members and objectives. Counters are numbered in the line order of `scripts_of`."""
    scenario, combatants, setup = encounter.scenario, encounter.combatants, fight.setup
    if not (scripts := scripts_of(scenario, combatants)):
        return
    binder = ScriptBinder(scenario, combatants, encounter.conditions, encounter.arena)
    line_count = sum(len(s.tactics.script) * len({combatants[who].path for who in s.followers}) for s in scripts)
    resize(fight, lines=line_count)
    for script in scripts:
        lines = [parse_line(line.when, line.do) for line in script.tactics.script]
        named, first_lines = [binder.find_named(do) for _, do in lines], dict[str, int]()
        for who in script.followers:
            cancel.check()
            entry, orders = combatants[who], fight.fresh[who].orders
            orders.script = first_lines.setdefault(entry.path, setup.line_count)
            for number, (groups, do) in enumerate(lines if orders.script == setup.line_count else []):
                line, setup.line_count = fight.lines[setup.line_count], setup.line_count + 1
                line.counter, line.is_last = setup.counter_count + number, number == len(lines) - 1
                try:
                    bound = binder.bind(do, named[number], who)
                except ParseError:  # The line is for other followers. With no groups it never holds.
                    continue
                default = _DEFAULT_SELECTORS.get(Tactics.Target.ValueType(orders.target), TargetSelector.NEAREST)
                _pack_do(fight, line, do, bound, default)
                pack_predicates(line.when, groups, encounter.conditions)
        setup.counter_count += len(lines)


def _pack_do(fight: Fight, line: ScriptLine, do: ParsedAction, bound: BoundLine, default: TargetSelector) -> None:
    line.action, line.at_long_range, item = do.kind, do.at_long_range, signature_of(do.kind).item
    line.target_group, line.named, line.slot, line.mutation, (line.x, line.y) = bound
    if do.target.selector is not None:
        line.selector = do.target.selector
    elif line.target_group == TargetGroup.ENEMIES:
        line.selector = TargetSelector.NEAREST if do.kind == ScriptCommand.RETREAT else default
    else:
        line.selector = TargetSelector.WEAKEST if item == ActionItem.ABILITY else TargetSelector.NEAREST
    line.metres = _DEFAULT_METRES.get(do.kind, 0) if do.metres is None else do.metres
    if item == ActionItem.TASK:
        task = fight.setup.objectives[line.slot]
        line.x, line.y, line.metres = task.x, task.y, TASK_REACH
