"""Finds the options that are worth playing out.

There are far too many to try them all. So each legal action starts one, an attack may be repeated while it is legal,
and `tactical` finishes the turn. That is played with several sets of dice, and the actions taken are the option.
"""

import itertools
import math
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np

from fracas.v1.scenario_pb2 import Ground
from fracas_sim.advice.options import END_TURN, Option, Step
from fracas_sim.advice.turn_runner import SAMPLES, Choice, TurnRunner
from fracas_sim.execution.observation_parts import split_common
from fracas_sim.kernel.model.action_kinds import SIGNATURES, ActionKind
from fracas_sim.kernel.model.ai_state import MAX_CANDIDATES
from fracas_sim.kernel.model.batch import CombatantFeature, Command
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.menu import MoveKind

MAX_STARTS: Final = 96  # In one position: the actions with no target, and then those with the nearest.
MAX_STEPS: Final = 48  # In an option. After those, `tactical` plays on.

_NOT_STARTS = ActionKind.END_TURN, MoveKind.STEP, *(kind for kind, one in SIGNATURES.items() if one.leaves_fight)
_REPEATED = ActionKind.ATTACK, ActionKind.WORK


class _Start(NamedTuple):
    choices: list[Choice]
    repeated: int | None = None  # An option of the menu that follows those for as long as it is legal.


class _Trace:
    """The actions that one start led to with one set of dice."""

    def __init__(self, start: _Start, sample: int) -> None:
        self.sample, self.steps = sample, list[Step]()
        self.chosen = 0  # `tactical` took the steps after this many.
        self._choices, self._repeated = deque(start.choices), start.repeated

    @property
    def is_complete(self) -> bool:
        """It is not, if these dice made one of the start's choices illegal."""
        return not self._choices and self.chosen <= len(self.steps)

    def merge_moves(self, start: tuple[int, int], fixed: int) -> None:
        """One move after another gets no farther than a single move to the same square, and may cost more.

        A trace whose moves end where they began is emptied, since what follows them may depend on having moved.
        """
        for at in reversed(range(fixed, len(self.steps) - 1)):
            if self.steps[at].kind == self.steps[at + 1].kind == ActionKind.MOVE:
                del self.steps[at]
                self.chosen -= at + 1 < self.chosen
        squares = [start, *(step[3:] for step in self.steps if step.kind == ActionKind.MOVE)]
        if any(before == after for before, after in itertools.pairwise(squares)):
            self.steps.clear()

    def next_choice(self, is_legal: Sequence[bool]) -> Choice:
        if not self._choices and (self._repeated is None or not is_legal[self._repeated]):
            self._repeated = None
            return Choice(Command.TACTICAL)
        self.chosen += 1
        return self._choices.popleft() if self._choices else Choice(self._repeated or 0)


class OptionFinder:
    def __init__(self, runner: TurnRunner) -> None:
        """If the runner allows it, a prefix can flee or surrender. No option that it finds goes on to do so."""
        self.deadline = math.inf  # By `time.monotonic`. After it, only the turn of `tactical` is tried.
        self._runner, self._position, position = runner, runner.position, runner.position
        self._open = set[Option]()  # Those that stop short because the dice decide what is best next.
        # On open ground a move is straight, so it takes two to go round difficult ground.
        is_level = all(ground.kind == Ground.KIND_COVER for ground in position.encounter.scenario.ground)
        self._merges_moves = bool(position.template.setup.features & Feature.MAP) or is_level

    def starting_with(self, prefix: Option, fixed: int = 0) -> list[Option]:
        """The likeliest to be good come first. There are none if the actor has no decision to make.

        A move of the prefix may be merged with the next, unless it is one of the first `fixed` actions.
        """
        runner = self._runner
        choices = [runner.choice_for(step) for step in prefix]
        if not (runner.start(prefix) and all(map(runner.take, prefix))):
            return []
        candidates = (Choice(Command.CANDIDATE, Step(0, slot=number)) for number in range(MAX_CANDIDATES))
        starts = [_Start(choices), *(_Start([*choices, candidate]) for candidate in candidates)]
        starts += itertools.islice(self._legal_starts(choices), MAX_STARTS)
        options = [runner.remember((*prefix, END_TURN), runner.sample_for(prefix))]
        most = len(runner.batch.slots) // SAMPLES
        size = most if self.deadline == math.inf else 1
        while starts:
            for traces in self._trace(starts[:size]):
                options += (option for option in self._options_in(traces, fixed) if not _wastes_aim(option, fixed))
            if time.monotonic() > self.deadline:
                break
            starts, size = starts[size:], min(most, 2 * size)
        return list(dict.fromkeys([*options[1:2], *options]))

    def complexity(self, option: Option) -> int:
        """Its length, and more if it leaves part of the turn open."""
        return len(option) + MAX_STEPS * (option in self._open)

    def _legal_starts(self, choices: list[Choice]) -> Iterator[_Start]:
        """In the position of the first slot. Single steps are left to `tactical`, and it attacks no ally."""
        batch, fresh, side = self._runner.batch, self._position.template.fresh, self._position.side
        distances = split_common(batch.observations[0], len(fresh))[1][:, CombatantFeature.DISTANCE].tolist()
        legal = [(number, batch.menu[number]) for number in np.flatnonzero(batch.masks[0]).tolist()]
        for number, (kind, target, slot) in sorted(
            legal, key=lambda o: -1 if o[1].target is None else distances[o[1].target]
        ):
            if kind == ActionKind.AIM_AT and choices and choices[-1].step.kind == kind:
                continue  # It would only replace that aim.
            is_enemy = target is not None and fresh[target].side != side
            if kind == MoveKind.APPROACH and is_enemy:
                attack = self._runner.menu_numbers[ActionKind.ATTACK, target or 0, slot or 0]
                yield _Start([*choices, Choice(number)], attack)
                yield _Start([*choices, Choice(number), Choice(attack)])
            elif kind not in _NOT_STARTS and (is_enemy or kind != ActionKind.ATTACK):
                yield from [_Start([*choices, Choice(number)], number)] * (kind in _REPEATED)
                yield _Start([*choices, Choice(number)])

    def _trace(self, starts: list[_Start]) -> Iterator[list[_Trace]]:
        runner, slots = self._runner, self._runner.batch.slots
        traces = [_Trace(start, sample) for start in starts for sample in runner.dice]
        running = list(range(len(traces)))
        runner.start_slots(len(traces))
        for _ in range(MAX_STEPS):
            is_deciding, masks = runner.still_deciding(), runner.batch.masks
            if not (choices := {n: traces[n].next_choice(masks[n]) for n in running if is_deciding[n]}):
                break
            runner.step(choices)
            actions, is_rejected = slots["action"].tolist(), slots["rejected"].tolist()
            for number in (running := [n for n in choices if not is_rejected[n]]):
                traces[number].steps.append(Step(*actions[number][:5]))
        for first in range(0, len(traces), SAMPLES):
            yield [trace for trace in traces[first : first + SAMPLES] if trace.is_complete]

    def _options_in(self, traces: list[_Trace], fixed: int) -> Iterator[Option]:
        """The commonest trace, and that in which the start lasted longest, each also cut short in a few ways.

        If the dice changed the actions, what all the traces began with is an option too. None cuts the first `fixed`.
        """
        for trace in traces if self._merges_moves else ():
            trace.merge_moves(self._position.square, fixed)
        if not (traces := [trace for trace in traces if trace.steps]):
            return
        counts = Counter(tuple(trace.steps) for trace in traces)
        commonest = max(traces, key=lambda trace: counts[tuple(trace.steps)])
        for trace in commonest, max(traces, key=lambda trace: (trace.chosen, counts[tuple(trace.steps)])):
            steps = tuple(trace.steps)
            yield self._runner.remember(steps, trace.sample)
            last = len(steps) - (steps[-1] == END_TURN) - 1
            last_attack = max((n for n, step in enumerate(steps) if step.kind == ActionKind.ATTACK), default=0)
            for length in trace.chosen, last, last_attack:
                if fixed < length <= last:
                    yield self._runner.remember((*steps[:length], END_TURN), trace.sample)
        if len(counts) > 1 and len(shared := _common_prefix(counts)) > fixed:
            self._open.add(shared)
            yield self._runner.remember(shared, commonest.sample)


def _wastes_aim(option: Option, fixed: int) -> bool:
    """Whether, after its first `fixed` actions, it aims and then moves before attacking, which ends the aim (F13)."""
    aimed_at = None
    for step in option[fixed:]:
        if step.kind == ActionKind.MOVE and aimed_at is not None:
            return True
        if step.kind == ActionKind.AIM_AT:
            aimed_at = step.target
        elif step.kind == ActionKind.USE or (step.kind == ActionKind.ATTACK and step.target == aimed_at):
            aimed_at = None
    return False


def _common_prefix(options: Iterable[Option]) -> Option:
    columns = itertools.takewhile(lambda steps: len(set(steps)) == 1, zip(*options, strict=False))
    return tuple(steps[0] for steps in columns)
