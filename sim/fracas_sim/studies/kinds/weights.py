"""The weights study: the effect of one more point of each stat, and of each item per chip of its value."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from fracas.v1.changes_pb2 import Change
from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR, StudyResult
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.study_pb2 import Variant
from fracas_sim import limits
from fracas_sim.errors import InvalidInput, ParseError, join_names
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.execution.runner import Runner
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import attributes, crafting, defaults
from fracas_sim.scenario.validate.warnings import NEVER_READ
from fracas_sim.studies.analysis import measures
from fracas_sim.studies.analysis.reversals import describe_near_ties, find_rank_change, find_reversals
from fracas_sim.studies.analysis.wording import format_difference, measure_name, quote_label
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.kinds.compare import resolve_variant
from fracas_sim.studies.variants import paths
from fracas_sim.studies.variants.change_lists import Edits
from fracas_sim.studies.variants.changes import Edit, apply_edits
from fracas_sim.studies.variants.labels import label_of
from fracas_sim.studies.variants.repeats import Repeats
from fracas_sim.studies.variants.subject import Subject


class _Candidate(NamedTuple):
    name: str
    label: str
    edits: list[Edit]
    units: int  # Points added, or chips of value.
    sign: int = 1  # -1 for an item that is weighed by removing it.


class WeightsStudy:
    topic = "what stats and gear are worth"

    def __init__(self, spec: StudySpec) -> None:
        weights, self._cancel = spec.study.weights, spec.problems.cancel
        if weights.stats or weights.gear:
            self._stats, self._gear = list(_given_stats(spec)), list(_given_gear(spec))
        else:
            self._stats, self._gear = list(_default_stats(spec)), list(_default_gear(spec))
        self._left_out = max(0, len(self._gear) - limits.COMPARED_VARIANTS)
        del self._gear[limits.COMPARED_VARIANTS :]
        variants = [[], *(candidate.edits for candidate in self._stats + self._gear)]
        self._repeats = Repeats(variants, weights, "weights.repeat_over", spec)
        self.max_fights, self._measure = self._repeats.max_fights, self._repeats.measure

    def play(self, runner: Runner) -> Iterator[float]:
        return self._repeats.play(runner)

    def report(self, result: StudyResult) -> None:
        found, confidence, candidates = result.weights, result.confidence, self._stats + self._gear
        found.measure, result.fights = measures.measure_at(self._measure), self._repeats.fights
        for setting in self._repeats.played:
            self._cancel.check()
            first, *others = setting.arms
            weighing = found.weighings.add(setting=setting.changes, label=setting.label, fights=first.fights)
            first.write_figures(weighing.figures, confidence)
            for number, (candidate, arm) in enumerate(zip(candidates, others, strict=False)):
                weights = weighing.stats if number < len(self._stats) else weighing.gear
                diff = arm.difference(self._measure, confidence).scaled(candidate.sign)
                weight = weights.add(name=candidate.name, direction=diff.direction, units=candidate.units)
                weight.label = candidate.label
                diff.write(weight.difference)
                if candidate.units:
                    diff.scaled(1 / candidate.units).write(weight.per_unit)
        if result.complete:
            self._repeats.warn(result)
            if self._left_out:
                cause = f"{self._left_out:,} items were left out, over the limit of {limits.COMPARED_VARIANTS}"
                result.warnings.add(field="weights.gear", message=cause)
            reversals = find_reversals([c.label for c in candidates], [c.sign for c in candidates], self._repeats)
            ranks = find_rank_change([s.label for s in self._stats], [1 / s.units for s in self._stats], self._repeats)
            for sentence in *reversals, *ranks:
                result.warnings.add(field="weights.repeat_over", message=sentence)
                found.conclusion_changes = True
            result.conclusions.extend(self._conclusions(result))

    def _conclusions(self, result: StudyResult) -> Iterator[str]:
        written, measure = result.weights.weighings[0], self._measure
        metric = measure_name(measure, self._repeats.spec.is_day)
        for weights, what, unit in (written.stats, "stat", "point"), (written.gear, "gear", "chip"):
            priced = [weight for weight in weights if weight.units > 0]
            per_unit = [measures.ConfidenceInterval.from_message(weight.per_unit) for weight in priced]
            benefits = [interval.scaled(measures.benefit_sign(measure)) for interval in per_unit]
            helpful = [n for n, benefit in enumerate(benefits) if benefit.low > 0]
            harmful = [n for n, benefit in enumerate(benefits) if benefit.high < 0]
            best, worst = f"The best {what}", f"The {what} that hurts the party most"
            for clear, pick, title in (helpful, max, best), (harmful, min, worst):
                if clear:
                    chosen = pick(clear, key=benefits.__getitem__)
                    effect = f"changes {metric} by {format_difference(measure, per_unit[chosen])}"
                    ties = describe_near_ties([w.label for w in priced], benefits, chosen) * (pick is max)
                    yield f"{title} is {quote_label(priced[chosen].label)}: each {unit} {effect}.{ties}"
        if free := [quote_label(w.label) for w in written.gear if w.units <= 0 and w.direction != DIRECTION_UNCLEAR]:
            yield f"There is a clear effect, but no weight per chip, for gear that adds no chips: {join_names(free)}."
        if unclear := [
            quote_label(w.label) for w in (*written.stats, *written.gear) if w.direction == DIRECTION_UNCLEAR
        ]:
            yield f"No clear effect was found for {join_names(unclear)}."


def _given_stats(spec: StudySpec) -> Iterator[_Candidate]:
    for number, stat in enumerate(spec.study.weights.stats):
        path = f"weights.stats[{number}]"
        edits = Edits(Variant(add=[Change(path=stat, value="1")]), path, spec, at=path)
        if edits.validate(subject := spec.subject):
            yield _Candidate(stat, str(label_of(stat, subject)), edits.edits, subject.count_changes(edits.edits[0]))


def _given_gear(spec: StudySpec) -> Iterator[_Candidate]:
    for number, variant in enumerate(spec.study.weights.gear):
        name, label, edits = resolve_variant(variant, path := f"weights.gear[{number}]", spec)
        if not edits:
            spec.problems.add_error(path, "this changes nothing; give it a set, such as {Rex.armour: riot vest}")
        elif not spec.problems.has_errors_within(path):
            chips = _total_gear_value(spec.subject.changed(edits)) - _total_gear_value(spec.subject)
            yield _Candidate(name, label, edits, chips)


def _default_stats(spec: StudySpec) -> Iterator[_Candidate]:
    scenario, rules, cancel = spec.base.scenario, spec.base.rules, spec.problems.cancel
    stats = ["health", *["threshold"] * (rules.harm == HouseRules.HARM_THRESHOLD), "speed", "*.damage"]
    stats += ["defence", "*.skill"] * (rules.rolls != HouseRules.ROLLS_D12)
    stats += ["grit"] * (rules.harm == HouseRules.HARM_HEALTH_AND_GRIT)
    stats += attributes.NAMES[rules.rolls]
    stats += ["armour.reduction", *["armour.durability"] * rules.armour_sacrifice, "bullets", "*.clip"]
    members = scenario.sides[0].members
    stats += [f"armour.{name}" for name in ("threshold", "defence") if any(getattr(m.armour, name) for m in members)]
    stats += ["plot_points"] * any(member.HasField("plot_points") for member in members)
    party = defaults.side_name(scenario.sides[0], 0)
    fighters = {n: member for n, member in enumerate(members) if not defaults.is_object(member)}
    for stat in dict.fromkeys(stats):
        variant, edits, units = apply_edits(scenario, ()), list[Edit](), 0
        for number in (n for n, m in fighters.items() if m.HasField("armour") or not stat.startswith("armour")):
            edit = Edit(f"sides[0].members[{number}].{stat}", "1", spec.bestiaries, cancel, adds=True)
            with contextlib.suppress(ParseError):  # This member lacks the stat, or it is at its maximum.
                units += edit.apply(variant)
                edits.append(edit)
        with contextlib.suppress(InvalidInput, ParseError):  # The raised stat is over its limit.
            if edits and _count_unread_keys(validate_resolved(variant, cancel)) <= _count_unread_keys(spec.base):
                if spec.is_day:  # A fight may add to it.
                    spec.subject.changed(edits).validate(cancel, warns=False)
                words = stat.replace("*.", "weapon ").replace(".", " ").replace("_", " ")
                yield _Candidate(f"{paths.quote_name(party)}.*.{stat}", f"the party's {words}", edits, units)


def _count_unread_keys(encounter: Encounter) -> int:
    """How many kinds of key the rules in force never read."""
    return sum(NEVER_READ in warning.message for warning in encounter.warnings)


def _default_gear(spec: StudySpec) -> Iterator[_Candidate]:
    scenario, owners = spec.base.scenario, {entry.path: entry for entry in reversed(spec.base.combatants)}
    total = _total_gear_value(spec.subject)
    for number, member in enumerate(scenario.sides[0].members):
        if member.HasField("summoned_by"):
            continue
        owner = f"sides[0].members[{number}]"
        item_paths = [f"weapons[{slot}]" for slot in range(len(member.weapons.items))]
        item_paths += [gear for gear in ("armour", "shield") if member.HasField(gear)]
        item_paths += [f"abilities[{slot}]" for slot in range(len(member.abilities.items))]
        for path, (name, item) in zip(item_paths, crafting.items_of(member), strict=True):
            edits = [Edit(f"{owner}.{path}", "none", spec.bestiaries, spec.problems.cancel)]
            if item.HasField("recipe"):
                with contextlib.suppress(InvalidInput, ParseError):  # A script or a fight's change names the item.
                    (without := spec.subject.changed(edits)).validate(spec.problems.cancel, warns=False)
                    chips, who = total - _total_gear_value(without), member.name or owners[owner].label
                    yield _Candidate(f"{who}: {name}", f"{who}'s {name}", edits, chips, sign=-1)


def _total_gear_value(subject: Subject) -> int:
    """Nobody pays for the gear of the summoned. In a day it is that of the study's scenario."""
    members = [member for side in subject.scenario.sides for member in side.members]
    return sum(crafting.gear_value(m) for m in members if not m.HasField("summoned_by"))
