"""Axes: the values to try for a path."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fracas.v1.changes_pb2 import Axis
from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.variants.change_lists import validate_variant
from fracas_sim.studies.variants.changes import AxisValue, Edit
from fracas_sim.studies.variants.labels import Label, label_of
from fracas_sim.studies.variants.subject import Subject

_INTEGER = r"([+-]?[0-9]{1,9})(?: ?m)?"
_RANGE = re.compile(rf"(?:from )?{_INTEGER} ?(?:\.\.\.?|…|to|-(?= ?[0-9])) ?{_INTEGER}(?:,? (?:by|step) {_INTEGER})?")
_MAX_VALIDATED = 50  # Values of one axis whose scenario is fully validated before anything is played.


class ResolvedAxis(NamedTuple):
    """An axis with its ranges expanded."""

    name: str
    values: Sequence[AxisValue]
    label: Label
    adds: bool = False

    def describe(self, value: str) -> str:
        """In words, with the label of a value."""
        return self.label.with_value(value, adds=self.adds)

    @property
    def is_ordered(self) -> bool:
        """Whether its values are numbers that only rise or only fall."""
        numbers = self._numbers()
        return bool(numbers) and numbers in (sorted(numbers), sorted(numbers, reverse=True))

    def in_order(self) -> "ResolvedAxis":
        """Sorted, if its values are numbers in no order. Otherwise unchanged."""
        if self.is_ordered or not (numbers := self._numbers()):
            return self
        return self._replace(values=[self.values[n] for n in sorted(range(len(numbers)), key=numbers.__getitem__)])

    def _numbers(self) -> list[float]:
        try:
            return [_parse_number(value.label) for value in self.values]
        except ParseError:
            return []


def _parse_number(text: str) -> float:
    number = scalars.parse_metres(text) if scalars.is_in_feet(text) else scalars.parse_number(text.removesuffix("m"))
    return float(number)


def resolve_axis(axis: Axis, path: str, spec: StudySpec) -> ResolvedAxis | None:
    """Validates the values on the study's subject. Returns None if there is an error, which is in `spec.problems`."""
    if spec.problems.has_errors_within(path):
        return None
    return spec.problems.attempt(path, _resolve_axis, axis, path, spec)


def _resolve_axis(axis: Axis, path: str, spec: StudySpec) -> ResolvedAxis:
    if bool(axis.values) == bool(axis.add):
        raise ParseError(f"give {quote(axis.path)} either values, such as [1, 2, 4] or 1..8, or amounts to add")
    expanded = itertools.chain.from_iterable(map(_expand_range, axis.values or axis.add))
    if len(values := list(itertools.islice(expanded, limits.AXIS_VALUES + 1))) > limits.AXIS_VALUES:
        raise ParseError(f"this is over the limit of {limits.AXIS_VALUES:,} values; use larger steps: 0..90 by 10")
    subject, cancel = spec.subject, spec.problems.cancel
    edits = [Edit(axis.path, value, spec.bestiaries, cancel, adds=bool(axis.add)) for value in dict.fromkeys(values)]
    label = label_of(axis.path, subject, members_vary=bool(spec.study.sweep.parties or spec.study.sweep.foes))
    resolved = ResolvedAxis(axis.path, edits, label, bool(axis.add))
    for number, edit in enumerate([edits[0], edits[-1]] if resolved.is_ordered else edits):
        variant = subject.changed([edit])
        # Whether a combination of rules is valid may depend on another axis.
        if number < _MAX_VALIDATED and _rules(variant) == _rules(subject):
            validate_variant(variant, edit, spec, path)
    return resolved


def _rules(subject: Subject) -> object:
    return subject.scenario.rules, subject.scenario.house_rules


def _expand_range(value: str) -> Iterator[str]:
    if found := _RANGE.fullmatch(scalars.normalise(value[:100]).lower()):
        first, last, step = int(found[1]), int(found[2]), abs(int(found[3] or 1))
        if step == 0:
            raise ParseError(f"{quote(value)} has steps of 0")
        yield from map(str, range(first, last + 1, step) if first <= last else range(first, last - 1, -step))
    elif (ends := scalars.split_range(value)) and not all(map(dice_notation.looks_like_dice, ends)):
        raise ParseError(f"{quote(value)} is not a range of whole numbers or metres; list the values in [ ]")
    elif "," in value and all(map(dice_notation.looks_like_dice, parts := value.split(","))):
        raise ParseError(f"{quote(value)} is {len(parts)} values; put them in [ ]")
    else:
        yield value


def overwrites(later: ResolvedAxis, earlier: ResolvedAxis, subject: Subject) -> bool:
    """Whether the later axis overwrites every change of the earlier one, judged by their first and last values."""
    ends = earlier.values[0], earlier.values[-1]
    try:
        return subject.changed(ends[:1]) != subject.changed(ends[1:]) and all(
            subject.changed([ends[0], after]) == subject.changed([ends[1], after])
            for after in (later.values[0], later.values[-1])
        )
    except ParseError:
        return False


def count_settings(axes: Sequence[ResolvedAxis]) -> int:
    return math.prod(len(axis.values) for axis in axes)


def evenly_spaced(count: int, limit: int) -> list[int]:
    """Up to `limit` evenly spaced indices in `range(count)`, including both ends."""
    return sorted({step * (count - 1) // (limit - 1) for step in range(limit)}) if count else []
