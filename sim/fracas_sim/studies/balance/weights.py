"""What is one more point of each stat worth, and what is gear worth for each chip?"""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from fracas.v1.changes_pb2 import Change
from fracas.v1.estimate_pb2 import Interval
from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR, StudyResult, Weight
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.run.runner import Runner
from fracas_sim.scenario import attributes, crafting, defaults
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.problems import InvalidInput, Unreadable, quote
from fracas_sim.scenario.suspects import NEVER_READ
from fracas_sim.studies.balance import measures, paths, words
from fracas_sim.studies.balance.changes import Edit, Edits, changed
from fracas_sim.studies.balance.compare import read_variant
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.balance.measures import Arm
from fracas_sim.studies.balance.repeats import Repeats
from fracas_sim.studies.balance.reversals import reversals, upsets
from fracas_sim.studies.playing import checked


class _Subject(NamedTuple):
    name: str
    edits: list[Edit]
    units: int
    sign: int = 1  # An item is weighed by taking it away.


class Weighing:
    def __init__(self, brief: Brief) -> None:
        weights, self._place = brief.study.weights, measures.place_of(brief.study.weights.measure)
        if weights.stats or weights.gear:
            self._stats, self._gear = list(_given_stats(brief)), list(_given_gear(brief))
        else:
            self._stats, self._gear = list(_usual_stats(brief)), list(_usual_gear(brief))
        self._left_out = max(0, len(self._gear) - limits.COMPARED_VARIANTS)
        del self._gear[limits.COMPARED_VARIANTS :]
        variants = [[], *(subject.edits for subject in self._stats + self._gear)]
        self._repeats = Repeats(variants, weights.repeat_over, "weights.repeat_over", brief)
        self.most_fights, self._cancel = self._repeats.most_fights, brief.problems.cancel

    def play(self, runner: Runner) -> Iterator[float]:
        return self._repeats.play(runner)

    def report(self, result: StudyResult) -> None:
        found, confidence, subjects = result.weights, result.confidence, self._stats + self._gear
        found.measure, result.fights = measures.measure_at(self._place), self._repeats.fights
        for setting in self._repeats.played:
            self._cancel.check()
            first, *others = setting.arms
            weighing = found.weighings.add(setting=setting.changes, fights=first.fights)
            first.write_figures(weighing.figures, confidence)
            for number, (subject, arm) in enumerate(zip(subjects, others, strict=False)):
                self._write(
                    (weighing.stats if number < len(self._stats) else weighing.gear).add(), subject, arm, confidence
                )
        if result.complete:
            self._repeats.warn(result, self._place)
            if self._left_out:
                cause = f"{self._left_out:,} items were left out, past the limit of {limits.COMPARED_VARIANTS}"
                result.warnings.add(field="weights.gear", message=cause)
            among = self._repeats.played, self._place, confidence, self._cancel
            for sentence in (
                *reversals([s.name for s in subjects], [s.sign for s in subjects], *among),
                *upsets([s.name for s in self._stats], [1 / s.units for s in self._stats], *among),
            ):
                result.warnings.add(field="weights.repeat_over", message=sentence)
                found.conclusion_changes = True
            result.conclusions.extend(self._conclusions(result))

    def _write(self, weight: Weight, subject: _Subject, arm: Arm, confidence: float) -> None:
        gap = arm.difference(self._place, confidence).times(subject.sign)
        weight.name, weight.direction, weight.units = subject.name, gap.direction, subject.units
        gap.write(weight.difference)
        if subject.units:
            gap.times(1 / subject.units).write(weight.per_unit)

    def _conclusions(self, result: StudyResult) -> Iterator[str]:
        written, place, merit = result.weights.weighings[0], self._place, words.merit(self._place)
        for weights, what, unit in (written.stats, "stat", "point"), (written.gear, "gear", "chip"):
            priced = [weight for weight in weights if weight.units > 0]
            merits = [_span(weight.per_unit).times(merit) for weight in priced]
            for clear, pick, title in (
                ([n for n, span in enumerate(merits) if span.low > 0], max, f"The best {what} is"),
                (
                    [n for n, span in enumerate(merits) if span.high < 0],
                    min,
                    f"The {what} that hurts the party most is",
                ),
            ):
                if clear:
                    weight = priced[chosen := pick(clear, key=merits.__getitem__)]
                    each = f"each {unit} changes {words.phrase(place)} by {words.gap(place, _span(weight.per_unit))}"
                    rivals = words.rivals([w.name for w in priced], merits, chosen) * (pick is max)
                    yield f"{title} {quote(weight.name)}: {each}.{rivals}"
        if free := [quote(w.name) for w in written.gear if w.units <= 0 and w.direction != DIRECTION_UNCLEAR]:
            yield f"There is a clear change, but no worth for each chip, in what adds no chips: {words.some(free)}."
        if unclear := [quote(w.name) for w in (*written.stats, *written.gear) if w.direction == DIRECTION_UNCLEAR]:
            yield f"No clear worth was found in {words.some(unclear)}."


def _span(interval: Interval) -> measures.Span:
    return measures.Span(interval.value, interval.low, interval.high)


def _given_stats(brief: Brief) -> Iterator[_Subject]:
    for number, path in enumerate(brief.study.weights.stats):
        edits = Edits([], [Change(path=path, value="1")], "", brief, at=f"weights.stats[{number}]")
        if encounter := edits.check(brief.base.scenario):
            brief.pass_on_warnings(encounter, f"weights.stats[{number}]")
            yield _Subject(path, edits.edits, edits.edits[0].make(changed(brief.base.scenario, ())))


def _given_gear(brief: Brief) -> Iterator[_Subject]:
    scenario = brief.base.scenario
    for number, variant in enumerate(brief.study.weights.gear):
        name, edits = read_variant(variant, path := f"weights.gear[{number}]", brief)
        if not edits:
            brief.problems.fault(path, "this changes nothing; give it a set, such as {Rex.armour: riot vest}")
        elif not brief.problems.has_faults_within(path):
            yield _Subject(name, edits, _chips(changed(scenario, edits)) - _chips(scenario))


def _usual_stats(brief: Brief) -> Iterator[_Subject]:
    scenario, rules, cancel = brief.base.scenario, brief.base.rules, brief.problems.cancel
    stats = ["health", *["threshold"] * (rules.harm == HouseRules.HARM_THRESHOLD), "speed", "*.damage"]
    stats += ["defence", "*.skill"] * (rules.rolls != HouseRules.ROLLS_D12)
    stats += ["grit"] * (rules.harm == HouseRules.HARM_HEALTH_AND_GRIT)
    stats += [
        *attributes.NAMES[rules.rolls],
        "armour.reduction",
        *["armour.durability"] * rules.armour_sacrifice,
        "bullets",
    ]
    party = defaults.side_name(scenario.sides[0], 0)
    fighters = {n: member for n, member in enumerate(scenario.sides[0].members) if not defaults.is_object(member)}
    for stat in dict.fromkeys(stats):
        variant, edits, units = changed(scenario, ()), list[Edit](), 0
        for number in (n for n, m in fighters.items() if m.HasField("armour") or not stat.startswith("armour")):
            edit = Edit(f"sides[0].members[{number}].{stat}", "1", brief.shelf, cancel, adds=True)
            with contextlib.suppress(Unreadable):  # This member has none, or it can go no higher.
                units += edit.make(variant)
                edits.append(edit)
        with contextlib.suppress(InvalidInput):  # It is past its limit.
            if edits and _unread(checked(variant, cancel)) <= _unread(brief.base):
                yield _Subject(f"{paths.spell(party)}.*.{stat}", edits, units)


def _unread(encounter: Encounter) -> int:
    """How many kinds of key the rules in force never read."""
    return sum(NEVER_READ in warning.message for warning in encounter.warnings)


def _usual_gear(brief: Brief) -> Iterator[_Subject]:
    scenario, owners = brief.base.scenario, {seat.path: seat for seat in reversed(brief.base.seats)}
    for number, member in enumerate(scenario.sides[0].members):
        owner = f"sides[0].members[{number}]"
        places = [f"weapons[{slot}]" for slot in range(len(member.weapons.items))]
        places += [gear for gear in ("armour", "shield") if member.HasField(gear)]
        places += [f"abilities[{slot}]" for slot in range(len(member.abilities.items))]
        for place, (name, item) in zip(places, crafting.items_of(member), strict=True):
            edits = [Edit(f"{owner}.{place}", "none", brief.shelf, brief.problems.cancel)]
            if item.HasField("recipe") and _can_be_played(without := changed(scenario, edits), brief):
                label = member.name or owners[owner].label
                yield _Subject(f"{label}: {name}", edits, _chips(scenario) - _chips(without), sign=-1)


def _can_be_played(scenario: Scenario, brief: Brief) -> bool:
    """A script may name the item that was taken away."""
    try:
        return bool(checked(scenario, brief.problems.cancel))
    except InvalidInput:
        return False


def _chips(scenario: Scenario) -> int:
    return sum(crafting.gear_value(member) for side in scenario.sides for member in side.members)
