"""The compare study: plays variants on the same seeds, and reports each one's difference from the first."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR, StudyResult
from fracas.v1.study_pb2 import Variant
from fracas_sim.errors import quote
from fracas_sim.execution.runner import Runner
from fracas_sim.studies.analysis import measures
from fracas_sim.studies.analysis.confirmation import ConfirmationRun
from fracas_sim.studies.analysis.reversals import describe_near_ties, find_rank_change, find_reversals
from fracas_sim.studies.analysis.wording import (
    format_difference,
    format_interval,
    format_value,
    measure_name,
    quote_label,
)
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.day.variant import DayVariant
from fracas_sim.studies.variants.change_lists import Edits
from fracas_sim.studies.variants.changes import Edit
from fracas_sim.studies.variants.repeats import Repeats

_MAX_SENTENCES = 8
_AS_WRITTEN = "as written"


class ResolvedVariant(NamedTuple):
    name: str
    label: str
    edits: list[Edit]


def resolve_variant(variant: Variant, path: str, spec: StudySpec) -> ResolvedVariant:
    """Its edits are validated on the study's subject."""
    edits = Edits(variant, path, spec)
    changed = edits.validate(spec.subject)
    label = variant.name or (edits.describe(spec.subject, changed) if changed else "")
    return ResolvedVariant(variant.name or str(edits) or _AS_WRITTEN, label or _AS_WRITTEN, edits.edits)


def _warn_of_split_variants(variants: Sequence[Variant], spec: StudySpec) -> None:
    """A stray dash in YAML splits a variant into two: one with the name, and one with the changes."""
    for number, pair in enumerate(itertools.pairwise(variants), 1):
        for named, nameless in itertools.permutations(pair):
            if named.name and not (named.set or named.add or nameless.name):
                cause = f"{quote(named.name)} changes nothing, and the variant beside it has no name"
                advice = "if they are one variant, remove the dash between them"
                spec.problems.warn(f"compare.variants[{number}]", f"{cause}; {advice}")


class CompareStudy:
    def __init__(self, spec: StudySpec) -> None:
        compare, self._spec = spec.study.compare, spec
        resolved = [resolve_variant(v, f"compare.variants[{n}]", spec) for n, v in enumerate(compare.variants)]
        if not any(variant.edits for variant in resolved) and not spec.problems.has_errors_within("compare"):
            spec.problems.add_error("compare.variants", "give a variant that changes something, with set or add")
        _warn_of_split_variants(compare.variants, spec)
        resolved = [ResolvedVariant(_AS_WRITTEN, _AS_WRITTEN, [])] * (len(resolved) < 2) + resolved
        self._names, self._labels = [variant.name for variant in resolved], [variant.label for variant in resolved]
        self._variants = [variant.edits for variant in resolved]
        is_pair = len(resolved) == 2
        self.topic = " against ".join(reversed(self._labels)) if is_pair else f"{len(resolved)} variants compared"
        self.topic = self.topic.removesuffix(f" against {_AS_WRITTEN}")
        self._repeats = Repeats(self._variants, compare, "compare.repeat_over", spec)
        self._measure, self._best = self._repeats.measure, ConfirmationRun(spec.study)
        self.max_fights = self._repeats.max_fights + 2 * spec.study.fights * (len(resolved) > 2)

    def play(self, runner: Runner) -> Iterator[float]:
        part = self._repeats.max_fights / self.max_fights
        yield from (part * share for share in self._repeats.play(runner))
        if len(self._names) > 2:
            means = [arm.mean(self._measure) for arm in self._repeats.played[0].arms]
            best = means.index(max(means) if measures.benefit_sign(self._measure) > 0 else min(means))
            pair = [self._spec.subject.changed(self._variants[n]) for n in dict.fromkeys((0, best))]
            yield from (part + (1 - part) * share for share in self._best.play(runner, best, *pair))

    def report(self, result: StudyResult) -> None:
        found, confidence, measure = result.compare, result.confidence, self._measure
        found.measure, result.fights = measures.measure_at(measure), self._repeats.fights + self._best.fights
        for setting in self._repeats.played:
            self._spec.problems.cancel.check()
            comparison = found.comparisons.add(
                setting=setting.changes, label=setting.label, fights=setting.arms[0].fights
            )
            for number, (name, arm) in enumerate(zip(self._names, setting.arms, strict=False)):
                variant = comparison.variants.add(name=name, label=self._labels[number])
                arm.write_figures(variant.figures, confidence)
                if number:
                    arm.write_differences(variant.difference, confidence)
                    variant.direction = arm.difference(measure, confidence).direction
        if result.complete:
            self._best.write(found.best)
            self._repeats.warn(result)
            variants = self._labels[1:], [1.0] * (len(self._names) - 1)
            for sentence in *find_reversals(*variants, self._repeats), *find_rank_change(*variants, self._repeats):
                result.warnings.add(field="compare.repeat_over", message=sentence)
                found.conclusion_changes = True
            result.conclusions.extend(self._conclusions(confidence, found.conclusion_changes))

    def _conclusions(self, confidence: float, changes: bool) -> Iterator[str]:
        measure, (written, *repeats), labels = self._measure, self._repeats.played, self._labels
        (first, *others), metric = written.arms, measure_name(measure, self._spec.is_day)
        later = list(zip(labels[1:], others, self._variants[1:], strict=True))
        later.sort(key=lambda entry: -abs(entry[1].diffs[measure]))
        for name, arm, edits in later[:_MAX_SENTENCES]:
            against, diff = (
                f"Against {quote_label(labels[0])}, {quote_label(name)}",
                arm.difference(measure, confidence),
            )
            if not any(arm.diff_squares):
                hint = " A stop does only what the party can pay for." * self._changes_a_stop(edits)
                yield f"{against} plays exactly the same fights: the change has no effect here.{hint}"
            elif diff.direction == DIRECTION_UNCLEAR:
                yield f"{against} makes no clear difference to {metric}: {format_difference(measure, diff)}."
            else:
                before, after = format_value(measure, first.mean(measure)), format_value(measure, arm.mean(measure))
                yield f"{against} changes {metric} by {format_difference(measure, diff)}, from {before} to {after}."
        if best := self._best.arm:
            fresh, index = format_interval(measure, best.interval(measure, confidence)), self._best.index
            benefits = [arm.difference(measure, confidence).scaled(measures.benefit_sign(measure)) for arm in others]
            ties = describe_near_ties(labels, [measures.ConfidenceInterval(0, 0, 0), *benefits], index)
            yield f"The best for the party is {quote_label(labels[index])}: {metric} is {fresh} on fresh seeds.{ties}"
        if repeats and changes:
            yield f"The conclusion changes in some of the {len(repeats):,} other settings."
        elif repeats:
            clear = [n for n, arm in enumerate(written.arms) if n and self._is_clear(arm)]
            unclear = sum(not all(self._is_clear(setting.arms[n]) for n in clear) for setting in repeats)
            though = f", though in {unclear:,} of them a difference is no longer clear" * bool(unclear)
            yield f"Nothing clearly contradicts that in any of the {len(repeats):,} other settings{though}."

    def _changes_a_stop(self, edits: list[Edit]) -> bool:
        """From the first variant."""
        if not isinstance(subject := self._spec.subject, DayVariant):
            return False
        first, other = (subject.changed(each).day.steps for each in (self._variants[0], edits))
        return any(one.stop != two.stop for one, two in zip(first, other, strict=True))

    def _is_clear(self, arm: measures.Arm) -> bool:
        return arm.difference(self._measure, self._spec.study.confidence).direction != DIRECTION_UNCLEAR
