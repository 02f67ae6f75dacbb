"""The sweep study: plays a grid of variants, or a sample of it, and reports the outliers."""

import functools
import hashlib
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator

from fracas.v1.findings_pb2 import StudyResult, SweepResult
from fracas_sim import limits
from fracas_sim.errors import join_names, quote
from fracas_sim.estimates.result import DRAW_WARNING_SHARE
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.studies.analysis import draws, outliers
from fracas_sim.studies.analysis.confirmation import ConfirmationRun
from fracas_sim.studies.analysis.measures import WIN
from fracas_sim.studies.analysis.paired_runs import Outcome, play_variants
from fracas_sim.studies.analysis.wording import format_interval, format_value
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.variants import axes, matchups
from fracas_sim.studies.variants.change_lists import Edits
from fracas_sim.studies.variants.changes import Replacement
from fracas_sim.studies.variants.plans import MAX_PLAN_ERROR, VariantPlanner, find_full_plans
from fracas_sim.studies.variants.subject import Subject, styles_to_search

Setting = tuple[int, ...]  # The index of a value on each axis.

_MAX_PROBED_VALUES, _MAX_BASE_POINTS = 16, 8
_MAX_SMALL_SWEEP = 50  # With more variants than this, full searches would take too long.


class SweepStudy:
    def __init__(self, spec: StudySpec) -> None:
        study, problems, sweep = spec.study, spec.problems, spec.study.sweep
        self._spec, self._axes = spec, matchups.build_axes(study, spec.base.scenario, spec.bestiaries, problems)
        # A new party or foe would undo the study's own changes, so those are applied again after it.
        self._matchup_axes = len(self._axes)
        self._study_edits = Edits(study, "", spec)
        if spec.is_day and self._axes:  # The day keeps those that reach into it.
            self._study_edits.take_unmatched(study.scenario.scenario)
        for number, axis in enumerate(sweep.vary):
            if found := axes.resolve_axis(axis, f"sweep.vary[{number}]", spec):
                for earlier in self._axes[self._matchup_axes :] if len(sweep.vary) <= limits.AXES else ():
                    if axes.overwrites(found, earlier, spec.subject):
                        cause = f"{quote(found.name)} undoes every change to {quote(earlier.name)}"
                        problems.add_error(f"sweep.vary[{number}]", f"{cause}; put it first, or leave one out")
                self._axes.append(found)
        self._grid_size = axes.count_settings(self._axes)
        self._count = min(self._grid_size, sweep.sample or self._grid_size)
        if not 1 <= len(self._axes) <= limits.AXES and not problems.has_errors_within("sweep"):
            problems.add_error("sweep", f"give from 1 to the limit of {limits.AXES} axes: vary, parties or foes")
        elif self._count > limits.VARIANTS:
            cause = f"this makes {self._grid_size:,} variants, over the limit of {limits.VARIANTS:,}"
            problems.add_error("sweep", f"{cause}; play some of them with sample: 1000")
        self._probe_indices = [axes.evenly_spaced(len(axis.values), _MAX_PROBED_VALUES) for axis in self._axes]
        probes_per_point = max(1, sum(map(len, self._probe_indices)))
        is_sampled = self._count < self._grid_size
        self._base_count = max(1, min(_MAX_BASE_POINTS, self._count // (4 * probes_per_point))) if is_sampled else 0
        self._max_variants = self._count + self._base_count * probes_per_point + 2
        self.max_fights = self._max_variants * study.fights
        self.topic = f"a sweep of {join_names((str(axis.label) for axis in self._axes), 3)}"
        self._result = SweepResult(fights=study.fights, sampled=is_sampled)
        self._prefixes: list[tuple[Setting, Subject]] = []
        self._confirmations, self._played = (ConfirmationRun(study), ConfirmationRun(study)), 0
        self._unfinished = Counter[str]()  # Variants with many draws, by how those fights end.

    def play(self, runner: Runner) -> Iterator[float]:
        for done in self._stages(runner):
            yield (len(self._result.variants) + done) / self._max_variants

    def _stages(self, runner: Runner) -> Iterator[float]:
        is_day, is_small = self._spec.is_day, self._count <= _MAX_SMALL_SWEEP
        planner = VariantPlanner(
            runner, self._spec.study, verifies=is_day and is_small, is_large=not (is_day or is_small)
        )
        for settings, probe in (self._settings, False), (self._probes, True):
            save = functools.partial(self._save, probe=probe)
            yield from play_variants(runner, self._spec.study, planner, settings(), self._variant, save)
        wins = {n: v.figures.win.value for n, v in enumerate(self._result.variants) if not v.fault}
        extremes = [choose(wins, key=wins.__getitem__) for choose in (max, min) if wins]
        variants = [self._variant(tuple(self._result.variants[index].values)) for index in extremes]
        searches = find_full_plans(runner, self._spec.study.effort, variants)  # Side by side, into the cache.
        yield from rescaled(searches, 0, 0)
        for done, (index, variant) in enumerate(zip(extremes, variants, strict=True)):
            yield from (done + share for share in self._confirmations[done].play(runner, index, variant))

    def _settings(self) -> Iterator[Setting]:
        sizes = [len(axis.values) for axis in self._axes]
        for number in _sample(self._grid_size, self._count, self._spec.study.seed):
            setting = []
            for size in reversed(sizes):
                number, index = divmod(number, size)
                setting.append(index)
            yield tuple(reversed(setting))

    def _probes(self) -> Iterator[Setting]:
        """One-factor-at-a-time settings, which a sample may lack. Their base points are its most even fights."""
        played = [variant for variant in self._result.variants if not variant.fault] if self._base_count else []
        most_even = sorted(played, key=lambda variant: abs(variant.figures.win.value - 0.5))
        base_points = [tuple(variant.values) for variant in most_even[: self._base_count]]
        seen = {tuple(variant.values) for variant in played}
        for point, (axis, indices) in itertools.product(base_points, enumerate(self._probe_indices)):
            for setting in ((*point[:axis], index, *point[axis + 1 :]) for index in indices):
                if setting not in seen:
                    seen.add(setting)
                    yield setting

    def _variant(self, setting: Setting) -> Subject:
        """Consecutive settings of a grid differ only in their last axes, so the variant after each is cached."""
        ends = range(max(1, self._matchup_axes), len(setting) + 1)
        for number, prefix in enumerate(setting[:end] for end in ends):
            if number >= len(self._prefixes) or self._prefixes[number][0] != prefix:
                del self._prefixes[number:]
                self._prefixes.append((prefix, self._extended(prefix)))
        return self._prefixes[-1][1]

    def _extended(self, prefix: Setting) -> Subject:
        values = [axis.values[index] for axis, index in zip(self._axes, prefix, strict=False)]
        if len(prefix) > self._matchup_axes:
            return (self._prefixes[-1][1] if self._prefixes else self._spec.subject).changed(values[-1:])
        replacement = Replacement(self._spec.study.scenario.scenario, [*values, *self._study_edits.edits])
        return self._spec.subject.changed([replacement])

    def _save(self, setting: Setting, outcome: Outcome, probe: bool) -> None:
        variant = self._result.variants.add(values=setting, probe=probe)
        if isinstance(outcome, str):
            variant.fault = outcome
            return
        outcome.write_figures(variant.figures, self._spec.study.confidence)
        if draws.affect_result(outcome, WIN, math.inf):
            self._unfinished[draws.describe_outcome(outcome, self._spec.is_day)] += 1
        self._played += 1

    def report(self, result: StudyResult) -> None:
        found = result.sweep
        found.CopyFrom(self._result)
        result.fights = self._played * found.fights + sum(confirmation.fights for confirmation in self._confirmations)
        for axis in self._axes:
            values = [{"label": value.label} for value in axis.values]
            found.axes.add(name=axis.name, label=str(axis.label), ordered=axis.is_ordered, values=values)
        outliers.summarise_values(found)
        if result.complete:
            self._confirmations[0].write(found.best)
            self._confirmations[1].write(found.worst)
            cancel = self._spec.problems.cancel
            found.outliers.extend(outliers.find(found, self._axes, self._spec.is_day, result.confidence, cancel))
            cancel.check()
            result.conclusions.extend(self._conclusions(found, result.confidence))
            _add_warnings(found, self._axes, self._unfinished, result)
            if message := next(self._describe_plan_errors(found, result.confidence), ""):
                result.warnings.add(field="sweep", message=message)

    def _describe_plan_errors(self, found: SweepResult, confidence: float) -> Iterator[str]:
        """For the best and the worst, if a full search gave clearly other odds than its row has."""
        for run in self._confirmations:
            if not run.arm or not styles_to_search(self._variant(tuple(found.variants[run.index].values))):
                continue
            variant, fresh = found.variants[run.index], run.arm.interval(WIN, confidence)
            if max(fresh.low - variant.figures.win.high, variant.figures.win.low - fresh.high) > MAX_PLAN_ERROR:
                setting = outliers.describe_setting(self._axes, variant.values)
                row, own = format_value(WIN, variant.figures.win.value), format_value(WIN, fresh.value)
                cause = f"with {setting}, plans adapted from a neighbour's give {row}, but a full search gives {own}"
                yield f"{cause}; other rows may be as far off, so play those that matter in a check"

    def _conclusions(self, found: SweepResult, confidence: float) -> Iterator[str]:
        for confirmation, what in zip(self._confirmations, ("best", "worst"), strict=True):
            if confirmation.arm:
                setting = outliers.describe_setting(self._axes, found.variants[confirmation.index].values)
                chance = format_interval(WIN, confirmation.arm.interval(WIN, confidence))
                win = found.variants[confirmation.index].figures.win.value
                ties = sum(not variant.fault and variant.figures.win.value == win for variant in found.variants)
                tied = f" It is the first of {ties:,} variants that tie." * (ties > 1)
                wins = "survives" if self._spec.is_day else "wins"
                yield f"The party does {what} with {setting}: it {wins} {chance} on fresh seeds.{tied}"
        if not self._played:
            yield "None of the variants can be played."
        elif not found.outliers:
            one_sided = outliers.is_one_sided(found)
            yield "Every variant is one-sided, so try a closer fight." if one_sided else "Nothing stands out."


def _sample(grid_size: int, count: int, seed: int) -> Iterable[int]:
    """Draws by hashing, so that the sample does not depend on the version of Python."""
    if count == grid_size:
        return range(grid_size)
    drawn: set[int] = set()
    for draw in itertools.takewhile(lambda _: len(drawn) < count, itertools.count()):
        drawn.add(int.from_bytes(hashlib.blake2b(f"{seed} {draw}".encode(), digest_size=24).digest()) % grid_size)
    return sorted(drawn)


def _add_warnings(
    found: SweepResult, varied: list[axes.ResolvedAxis], unfinished: Counter[str], result: StudyResult
) -> None:
    if invalid := [variant for variant in found.variants if variant.fault]:
        first = f"{outliers.describe_setting(varied, invalid[0].values)}: {invalid[0].fault}"
        message = f"{len(invalid):,} of the variants cannot be played, such as that with {first}"
        result.warnings.add(field="sweep", message=message)
    for outcome, count in unfinished.items():
        cause = f"in {count:,} of the variants, over {DRAW_WARNING_SHARE:.0%} of the {outcome}"
        result.warnings.add(field="sweep", message=f"{cause}, so results may differ if played to a finish")
