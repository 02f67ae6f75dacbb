"""Axes: the values to try for a path."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fracas.v1.changes_pb2 import Axis
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.scenario import notation, spelling
from fracas_sim.scenario.problems import InvalidInput, Unreadable, quote
from fracas_sim.studies.balance.changes import Choice, Edit, changed, why_refused
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.playing import checked

_WHOLE = r"([+-]?[0-9]{1,9})(?: ?m)?"
_RANGE = re.compile(rf"(?:from )?{_WHOLE} ?(?:\.\.\.?|…|to|-(?= ?[0-9])) ?{_WHOLE}(?:,? (?:by|step) {_WHOLE})?")
_MOST_CHECKED = 50  # Values of one axis that get the scenario's whole check before anything is played.


class Choices(NamedTuple):
    """An axis, spelt out."""

    name: str
    values: Sequence[Choice]

    @property
    def is_ordered(self) -> bool:
        """Whether its values are numbers that only rise or only fall."""
        numbers = self._numbers()
        return bool(numbers) and numbers in (sorted(numbers), sorted(numbers, reverse=True))

    def in_order(self) -> "Choices":
        """Jumbled numbers, sorted. Anything else stays as it is."""
        if self.is_ordered or not (numbers := self._numbers()):
            return self
        return Choices(self.name, [self.values[n] for n in sorted(range(len(numbers)), key=numbers.__getitem__)])

    def _numbers(self) -> list[float]:
        try:
            return [_number(value.label) for value in self.values]
        except Unreadable:
            return []


def _number(text: str) -> float:
    return float(
        spelling.read_metres(text) if spelling.is_in_feet(text) else spelling.read_number(text.removesuffix("m"))
    )


def read_axis(axis: Axis, path: str, scenario: Scenario, brief: Brief) -> Choices | None:
    """None if a fault was noted. Values are tried on that scenario."""
    if brief.problems.has_faults_within(path):
        return None
    return brief.problems.attempt(path, _read_axis, axis, path, scenario, brief)


def _read_axis(axis: Axis, path: str, scenario: Scenario, brief: Brief) -> Choices:
    if bool(axis.values) == bool(axis.add):
        raise Unreadable(f"give {quote(axis.path)} either values, such as [1, 2, 4] or 1..8, or amounts to add")
    spelt = itertools.chain.from_iterable(map(_spell_out, axis.values or axis.add))
    if len(values := list(itertools.islice(spelt, limits.AXIS_VALUES + 1))) > limits.AXIS_VALUES:
        raise Unreadable(f"this is over the limit of {limits.AXIS_VALUES:,} values; take longer steps, as 0..90 by 10")
    cancel = brief.problems.cancel
    edits = [Edit(axis.path, value, brief.shelf, cancel, adds=bool(axis.add)) for value in dict.fromkeys(values)]
    choices = Choices(axis.path, edits)
    for number, edit in enumerate([edits[0], edits[-1]] if choices.is_ordered else edits):
        variant = changed(scenario, [edit])
        # Whether a mix of rules can be played may hang on another axis.
        if number < _MOST_CHECKED and (variant.rules, variant.house_rules) == (scenario.rules, scenario.house_rules):
            try:
                encounter = checked(variant, cancel)
            except InvalidInput as refused:
                raise Unreadable(
                    f"with {quote(str(edit))} the fight cannot be played: {why_refused(refused)}"
                ) from None
            brief.pass_on_warnings(encounter, path)
    return choices


def _spell_out(value: str) -> Iterator[str]:
    if found := _RANGE.fullmatch(spelling.tidy(value[:100]).lower()):
        first, last, step = int(found[1]), int(found[2]), abs(int(found[3] or 1))
        if step == 0:
            raise Unreadable(f"{quote(value)} takes steps of 0")
        yield from map(str, range(first, last + 1, step) if first <= last else range(first, last - 1, -step))
    elif (ends := spelling.split_span(value)) and not all(map(notation.looks_like_dice, ends)):
        raise Unreadable(f"{quote(value)} is not a range of whole numbers or metres; list the values in [ ]")
    elif "," in value and all(map(notation.looks_like_dice, parts := value.split(","))):
        raise Unreadable(f"{quote(value)} is {len(parts)} values; put them in [ ]")
    else:
        yield value


def undoes(later: Choices, earlier: Choices, scenario: Scenario) -> bool:
    """Whether the later axis writes over all that the earlier one changes, as far as their ends show."""
    ends = earlier.values[0], earlier.values[-1]
    try:
        return changed(scenario, ends[:1]) != changed(scenario, ends[1:]) and all(
            changed(scenario, [ends[0], after]) == changed(scenario, [ends[1], after])
            for after in (later.values[0], later.values[-1])
        )
    except Unreadable:
        return False


def count_settings(axes: Sequence[Choices]) -> int:
    return math.prod(len(axis.values) for axis in axes)


def spread(count: int, most: int) -> list[int]:
    """Up to `most` places among `count`, evenly apart, with both ends."""
    return sorted({step * (count - 1) // (most - 1) for step in range(most)}) if count else []
