"""Packs each script once for every member that follows it."""

from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.codes import Verb
from fracas_sim.kernel.records import resize
from fracas_sim.kernel.scripts import Among, Deed, Line, Pick
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Fight
from fracas_sim.scenario import spelling
from fracas_sim.scenario.conditions import Glossary
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.problems import Unreadable
from fracas_sim.scenario.script_do import Do
from fracas_sim.scenario.script_when import Test
from fracas_sim.scenario.scripts import Interpreter, Meaning, read_line, scripts_of

_ORDERED = {Tactics.TARGET_WEAKEST: Pick.WEAKEST, Tactics.TARGET_RANDOM: Pick.RANDOM}
_VERBS: dict[Deed, Verb] = {
    deed: Verb[deed.name] for deed in Deed if deed.name in Verb.__members__ and deed != Deed.MOVE
}
_USUAL_METRES = {Deed.APPROACH: 1, Deed.WORK: 1, Deed.RETREAT: 2 * limits.COORDINATE + 1}


def pack_scripts(fight: Fight, encounter: Encounter, cancel: Cancel) -> None:
    """After the members and the objectives. Counters are numbered through the lines of `scripts_of`, in order."""
    scenario, seats, setup = encounter.scenario, encounter.seats, fight.setup
    if not (scripts := scripts_of(scenario, seats)):
        return
    interpreter = Interpreter(scenario, seats, encounter.glossary)
    resize(fight, lines=sum(len(s.tactics.script) * len({seats[who].path for who in s.followers}) for s in scripts))
    for script in scripts:
        lines = [read_line(line.when, line.do) for line in script.tactics.script]
        named, firsts = [interpreter.find_named(do) for _, do in lines], dict[str, int]()
        for who in script.followers:
            cancel.check()
            seat, orders = seats[who], fight.fresh[who].orders
            orders.script = firsts.setdefault(seat.path, setup.line_count)
            for number, (groups, do) in enumerate(lines if orders.script == setup.line_count else []):
                line, setup.line_count = fight.lines[setup.line_count], setup.line_count + 1
                line.counter, line.is_last = setup.counter_count + number, number == len(lines) - 1
                try:
                    meaning = interpreter.meaning(do, named[number], seat)
                except Unreadable:  # It is for other followers. With no groups it never holds.
                    continue
                _do(fight, line, do, meaning, _ORDERED.get(Tactics.Target.ValueType(orders.target), Pick.NEAREST))
                _when(line, groups, encounter.glossary)
        setup.counter_count += len(lines)


def _do(fight: Fight, line: Line, do: Do, meaning: Meaning, ordered: Pick) -> None:
    line.deed, line.verb = do.deed, _VERBS.get(do.deed, Verb.UNDECIDED)
    line.among, line.named, line.slot, line.mutation = meaning
    if do.whom.pick is not None:
        line.pick = do.whom.pick
    elif line.among == Among.ENEMIES:
        line.pick = Pick.NEAREST if do.deed == Deed.RETREAT else ordered
    else:
        line.pick = Pick.WEAKEST if do.deed == Deed.USE else Pick.NEAREST
    line.metres = _USUAL_METRES.get(do.deed, 0) if do.metres is None else do.metres
    task = fight.setup.objectives[line.slot] if do.deed == Deed.WORK else None
    line.x, line.y = do.square if task is None else (task.x, task.y)


def _when(line: Line, groups: list[list[Test]], glossary: Glossary) -> None:
    line.groups = (1 << len(groups)) - 1
    for number, group in enumerate(groups):
        for test in group:
            packed, line.test_count = line.tests[line.test_count], line.test_count + 1
            packed.group, packed.subject, packed.figure = 1 << number, test.subject, test.figure
            packed.outcomes, packed.number = test.outcomes, test.number
            packed.negated, packed.percent = test.negated, test.percent
            packed.source = glossary.sources.get(spelling.fold(test.condition), NOBODY)
