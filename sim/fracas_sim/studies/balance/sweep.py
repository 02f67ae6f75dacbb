"""How does a grid, or a sample, of variants play?"""

import hashlib
import itertools
import math
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from fracas.v1.findings_pb2 import StudyResult, SweepResult, SweepVariant
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.run.runner import Runner
from fracas_sim.run.work import Portion
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.studies.balance import axes, draws, matchups, outliers, words
from fracas_sim.studies.balance.changes import Edits, changed, why_refused
from fracas_sim.studies.balance.confirming import Confirming
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.balance.measures import WIN, Moments
from fracas_sim.studies.balance.pairs import fights_of
from fracas_sim.studies.summary import MANY_DRAWS

Setting = tuple[int, ...]

_PROBED_VALUES, _MOST_ANCHORS = 16, 8


class Sweeping:
    def __init__(self, brief: Brief) -> None:
        study, problems, sweep = brief.study, brief.problems, brief.study.sweep
        self._brief, self._axes = brief, matchups.axes(study, brief.base.scenario, brief.shelf, problems)
        # A new party or foe would undo the study's own changes, so they are made again after it.
        self._matchups = len(self._axes)
        self._own = Edits(study.set, study.add, "", brief).edits if self._axes else []
        self._start = study.scenario.scenario if self._axes else brief.base.scenario
        for number, axis in enumerate(sweep.vary):
            if found := axes.read_axis(axis, f"sweep.vary[{number}]", brief.base.scenario, brief):
                for earlier in self._axes[self._matchups :] if len(sweep.vary) <= limits.AXES else ():
                    if axes.undoes(found, earlier, brief.base.scenario):
                        cause = f"{quote(found.name)} undoes every change to {quote(earlier.name)}"
                        problems.fault(f"sweep.vary[{number}]", f"{cause}; put it first, or leave one out")
                self._axes.append(found)
        self._grid = axes.count_settings(self._axes)
        self._count = min(self._grid, sweep.sample or self._grid)
        if not 1 <= len(self._axes) <= limits.AXES and not problems.has_faults_within("sweep"):
            problems.fault("sweep", f"give from 1 to the limit of {limits.AXES} axes: vary, parties or foes")
        elif self._count > limits.VARIANTS:
            cause = f"this makes {self._grid:,} variants, over the limit of {limits.VARIANTS:,}"
            problems.fault("sweep", f"{cause}; play some of them with sample: 1000")
        self._walks = [axes.spread(len(axis.values), _PROBED_VALUES) for axis in self._axes]
        star = max(1, sum(map(len, self._walks)))
        self._anchors = max(1, min(_MOST_ANCHORS, self._count // (4 * star))) if self._count < self._grid else 0
        self._most_variants = self._count + self._anchors * star + 2
        self.most_fights = self._most_variants * study.fights
        self._found = SweepResult(fights=study.fights, sampled=self._count < self._grid)
        self._made: list[tuple[int, Scenario]] = []
        self._picks, self._played = (Confirming(study), Confirming(study)), 0
        self._unfinished = Counter[str]()  # Variants with many draws, by how those fights end.

    def play(self, runner: Runner) -> Iterator[float]:
        for done in self._stages(runner):
            yield (len(self._found.variants) + done) / self._most_variants

    def _stages(self, runner: Runner) -> Iterator[float]:
        yield from self._play(runner, self._settings(), probe=False)
        yield from self._play(runner, self._probes(), probe=True)
        wins = {n: v.figures.win.value for n, v in enumerate(self._found.variants) if not v.fault}
        for done, (pick, choose) in enumerate(zip(self._picks, (max, min), strict=True) if wins else ()):
            index = choose(wins, key=wins.__getitem__)
            scenario = self._variant(tuple(self._found.variants[index].values))
            yield from (done + share for share in pick.play(runner, index, scenario))

    def _settings(self) -> Iterator[Setting]:
        sizes = [len(axis.values) for axis in self._axes]
        for number in _sample(self._grid, self._count, self._brief.study.seed):
            setting = []
            for size in reversed(sizes):
                number, place = divmod(number, size)
                setting.append(place)
            yield tuple(reversed(setting))

    def _probes(self) -> Iterator[Setting]:
        """No two variants of a sample need differ in one axis alone, so each axis is walked from the closest fights."""
        played = [variant for variant in self._found.variants if not variant.fault] if self._anchors else []
        anchors = [
            tuple(v.values) for v in sorted(played, key=lambda v: abs(v.figures.win.value - 0.5))[: self._anchors]
        ]
        seen = {tuple(variant.values) for variant in played}
        for anchor, (axis, walk) in itertools.product(anchors, enumerate(self._walks)):
            for setting in ((*anchor[:axis], place, *anchor[axis + 1 :]) for place in walk):
                if setting not in seen:
                    seen.add(setting)
                    yield setting

    def _variant(self, setting: Setting) -> Scenario:
        """Neighbours in a grid differ only in their last axes, so the scenario after each axis is kept."""
        for number, place in enumerate(setting):
            if number >= len(self._made) or self._made[number][0] != place:
                del self._made[number:]
                choices = [self._axes[number].values[place], *(self._own if number + 1 == self._matchups else ())]
                self._made.append((place, changed(self._made[-1][1] if number else self._start, choices)))
        return self._made[-1][1]

    def _play(self, runner: Runner, settings: Iterable[Setting], probe: bool) -> Iterator[float]:
        study, waiting = self._brief.study, deque[SweepVariant]()

        def portions() -> Iterator[Portion[Moments]]:
            for setting in settings:
                waiting.append(variant := SweepVariant(values=setting, probe=probe))
                try:
                    yield fights_of(self._variant(setting), seed=study.seed, stop=study.fights)
                except Unreadable as cause:
                    variant.fault = str(cause)
                    yield fights_of(seed=study.seed, stop=0)  # It keeps its place in the order.

        for report in runner.play(portions()):
            if report.done:
                variant = waiting.popleft()
                if report.refusal:
                    variant.fault = why_refused(report.refusal)
                elif report.sums:
                    arm = report.sums.arms()[0]
                    arm.write_figures(variant.figures, study.confidence)
                    if draws.affect(arm, WIN, math.inf):
                        self._unfinished[draws.outcome(arm)] += 1
                    self._played += 1
                self._found.variants.append(variant)
            yield report.sums.fights / study.fights if report.sums and not report.done else 0.0

    def report(self, result: StudyResult) -> None:
        found = result.sweep
        found.CopyFrom(self._found)
        result.fights = self._played * found.fights + sum(pick.fights for pick in self._picks)
        for axis in self._axes:
            found.axes.add(name=axis.name, ordered=axis.is_ordered, values=[{"label": v.label} for v in axis.values])
        outliers.sum_up_values(found)
        if result.complete:
            self._picks[0].write(found.best)
            self._picks[1].write(found.worst)
            found.outliers.extend(outliers.find(found, result.confidence, self._brief.problems.cancel))
            self._brief.problems.cancel.check()
            result.conclusions.extend(self._conclusions(found, result.confidence))
            _warn(found, self._unfinished, result)

    def _conclusions(self, found: SweepResult, confidence: float) -> Iterator[str]:
        for pick, what in zip(self._picks, ("best", "worst"), strict=True):
            if pick.arm:
                setting = outliers.in_words(found, found.variants[pick.index].values)
                chance = words.figure(WIN, pick.arm.figure(WIN, confidence))
                win = found.variants[pick.index].figures.win.value
                ties = sum(not variant.fault and variant.figures.win.value == win for variant in found.variants)
                tied = f" It is the first of {ties:,} variants that tie." * (ties > 1)
                yield f"The party does {what} with {setting}: it wins {chance} on fresh seeds.{tied}"
        if not self._played:
            yield "None of the variants can be played."
        elif not found.outliers:
            one_sided = outliers.is_one_sided(found)
            yield "Every variant is one-sided, so try a closer fight." if one_sided else "Nothing stands out."


def _sample(grid: int, count: int, seed: int) -> Iterable[int]:
    """Drawn by hashing, so that no version of Python draws another."""
    if count == grid:
        return range(grid)
    drawn: set[int] = set()
    for draw in itertools.takewhile(lambda _: len(drawn) < count, itertools.count()):
        drawn.add(int.from_bytes(hashlib.blake2b(f"{seed} {draw}".encode(), digest_size=24).digest()) % grid)
    return sorted(drawn)


def _warn(found: SweepResult, unfinished: Counter[str], result: StudyResult) -> None:
    if refused := [variant for variant in found.variants if variant.fault]:
        first = f"{outliers.in_words(found, refused[0].values)}: {refused[0].fault}"
        result.warnings.add(
            field="sweep", message=f"{len(refused):,} of the variants cannot be played, such as {first}"
        )
    for outcome, count in unfinished.items():
        cause = f"in {count:,} of the variants, over {MANY_DRAWS:.0%} of the fights {outcome}"
        result.warnings.add(field="sweep", message=f"{cause}, so their figures are not of fights played to a finish")
