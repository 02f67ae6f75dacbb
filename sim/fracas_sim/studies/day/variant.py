"""The `Subject` that is a day. Each variant is built again from the day as it is written."""

import contextlib
import copy
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fracas.v1.day_pb2 import Day, DayStop
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, ParseError, Problems, quote
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.planning import planner
from fracas_sim.planning.search import SearchState
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.validate.ranges import validate_ranges
from fracas_sim.studies.day import fights, party, stops
from fracas_sim.studies.day.game import DayGame
from fracas_sim.studies.day.market import Market
from fracas_sim.studies.day.paths import DayPath, StepName
from fracas_sim.studies.day.work import DayRows
from fracas_sim.studies.variants.changes import AxisValue, Edit, NothingToAdd, apply_edits, first_error
from fracas_sim.studies.variants.paths import Match
from fracas_sim.studies.variants.subject import Validated


@dataclass(frozen=True)
class WrittenDay:
    """A valid day, with its scenarios and foes filled in."""

    day: Day
    base: Encounter  # The study's scenario.
    dawn: Encounter
    names: list[StepName]
    own_edits: dict[int, list[Edit]]  # Each fight's, by the number of its step.
    bestiaries: BestiaryChain
    cancel: Cancel

    @functools.cached_property
    def party_overrides(self) -> dict[object, int]:
        """For each field of the party that a fight sets for itself, the number of that step."""
        scenario = apply_edits(self.base.scenario, ())
        return {
            ref.location(): number
            for number, edits in self.own_edits.items()
            for edit in edits
            for ref in ([] if edit.adds else DayPath(edit.path, ()).in_party(scenario))
        }


@dataclass(frozen=True)
class DayVariant:
    day: Day  # Each fight in it is only a complete scenario.
    dawn: Scenario  # For dawn and the stops.
    scenario: Scenario = field(compare=False)
    written: WrittenDay = field(compare=False)
    step_names: Sequence[str] = field(compare=False)
    edits: Sequence[AxisValue] = field(default=(), compare=False)
    warnings: Sequence[str] = field(default=(), compare=False)

    @property
    def fights(self) -> list[Scenario]:
        return list(self.fights_by_step.values())

    @property
    def fights_by_step(self) -> dict[int, Scenario]:
        return {n: step.fight.scenario.scenario for n, step in enumerate(self.day.steps) if not step.HasField("stop")}

    def changed(self, edits: Iterable[AxisValue]) -> "DayVariant":
        """A new scenario comes before the earlier changes, so that it does not undo them."""
        if not (new := list(edits)):
            return self
        ordered = sorted([*self.edits, *new], key=lambda edit: isinstance(edit, Edit))
        return _Builder(self.written, ordered).build()

    def count_changes(self, edit: Edit) -> int:
        (builder := _Builder(self.written, [*self.edits, edit])).build()
        return builder.changes[-1]

    def find(self, path: str) -> list[Match]:
        day_path, scenario = DayPath(path, self.written.names), apply_edits(self.scenario, ())
        if matches := day_path.in_day(self.written.day):
            return matches
        copies = {number: apply_edits(fight, ()) for number, fight in self.fights_by_step.items()}
        in_party = day_path.in_party(scenario)
        matches = [Match(in_party)] * bool(in_party)
        if not (matches := [*matches, *day_path.in_fights(copies, is_in_party=bool(in_party)).values()]):
            raise day_path.no_match(scenario, self.fights)
        return matches

    def validate(self, cancel: Cancel, *, warns: bool = True) -> Validated:
        encounters = []
        for number, fight in self.fights_by_step.items():
            try:
                encounters.append(validate_resolved(apply_edits(fight, ()), cancel, warns=warns))
            except InvalidInput as error:
                message = f"in {quote(self.written.names[number].name)}, {first_error(error)}"
                raise InvalidInput([Problem(message=message)]) from None
        return Validated(encounters, self.warnings)

    def game(self) -> DayGame:
        return DayGame(self.day.SerializeToString(), self.dawn.SerializeToString())

    def with_plans(self, state: SearchState | None) -> "DayVariant":
        if state is None:
            return self
        planned = replace(self, day=copy.deepcopy(self.day))
        for number, scenario in enumerate(planned.fights):
            scenario.CopyFrom(planner.with_plans(scenario, state, number))
        return planned

    def rows(self) -> DayRows:
        return DayRows(self.day.SerializeToString(), self.dawn.SerializeToString(), len(self.fights))


class _Builder:
    """Changes to the party, the rules and the stops come first. Those to the fights come after the fights' own."""

    def __init__(self, written: WrittenDay, edits: Sequence[AxisValue]) -> None:
        self._written, self._edits, self._day = written, edits, written.day
        self._scenario, self._warnings = apply_edits(written.base.scenario, ()), list[str]()
        self.changes = [0] * len(edits)  # For each edit, as `Edit.apply` counts them.

    def build(self) -> DayVariant:
        """Raises `ParseError`."""
        written, remaining = self._written, list(self._change_party_and_stops())
        base, dawn = self._party()
        day, before, after = self._day, dict[int, Scenario](), dict[int, Scenario]()
        for number, own_edits in written.own_edits.items():
            with _in_step(written.names[number]):
                before[number] = fights.build_scenario(
                    day.steps[number].fight, base, written.bestiaries, written.cancel
                )
                after[number] = apply_edits(before[number], own_edits)
        foes_before = {number: fights.foes_of(scenario) for number, scenario in after.items()}
        for index, edit, path, is_in_party in remaining:
            self._change_fights(index, edit, path, is_in_party, after)
        built, names, market = Day(stores=day.stores, prices=day.prices), [], Market(day, dawn)
        _validate(built, validate_ranges)
        for number, (step, name) in enumerate(zip(day.steps, written.names, strict=True)):
            with _in_step(name):
                if name.is_fight:
                    fights.validate_in_day(before[number], after[number])
                    built.steps.add().fight.scenario.scenario.CopyFrom(after[number])
                else:
                    stop = built.steps.add(stop=step.stop).stop
                    self._warnings += stops.drop_lost_orders(stop, written.day.steps[number].stop, name.name, market)
                    _validate(stop, validate_ranges, functools.partial(_validate_stop, market, dawn))
            is_renamed = step.fight.foes and (foes := fights.foes_of(after[number])) != foes_before[number]
            names.append(
                fights.fight_name(step.fight, name.ordinal, foes if is_renamed else None)
                if name.is_fight
                else name.name
            )
        if built.ByteSize() > limits.STUDY_BYTES:
            raise ParseError(f"the day's scenarios are over the limit of {limits.STUDY_BYTES:,} bytes")
        return DayVariant(built, dawn.scenario, base.scenario, written, names, self._edits, self._warnings)

    def _change_party_and_stops(self) -> Iterator[tuple[int, Edit, DayPath, bool]]:
        """Yields the edits that may change the fights too, and whether each matched in the party."""
        written = self._written
        for index, edit in enumerate(self._edits):
            if not isinstance(edit, Edit):
                edit.apply(self._scenario)
                continue
            written.cancel.check()
            if (path := DayPath(edit.path, written.names)).in_day(self._day):
                self._day = copy.deepcopy(self._day) if self._day is written.day else self._day
                refs = [ref for match in path.in_day(self._day) for ref in match.refs]
                self.changes[index] = edit.change(refs, self._scenario)
                continue
            refs = path.in_party(self._scenario)
            for number in sorted({written.party_overrides.get(ref.location(), -1) for ref in refs} - {-1}):
                name = quote(written.names[number].name)
                self._warnings.append(f"{quote(edit.path)} is overridden in {name} by that fight's own set")
            with contextlib.suppress(NothingToAdd):
                self.changes[index] = edit.apply_to(refs, self._scenario) if refs else 0
            yield index, edit, path, bool(refs)

    def _change_fights(
        self, index: int, edit: Edit, path: DayPath, is_in_party: bool, built: dict[int, Scenario]
    ) -> None:
        matches = path.in_fights(built, is_in_party=is_in_party)
        if not matches and not is_in_party:
            raise path.no_match(self._scenario, list(built.values()))
        for number, match in matches.items():
            self._written.cancel.check()
            with contextlib.suppress(NothingToAdd):
                self.changes[index] += edit.apply_to(match.refs, built[number])
        if not self.changes[index]:
            raise NothingToAdd(edit.path)

    def _party(self) -> tuple[Encounter, Encounter]:
        """The study's scenario, and that of dawn."""
        written = self._written
        if self._scenario == written.base.scenario:
            return written.base, written.dawn
        try:
            base = validate_resolved(self._scenario, written.cancel, warns=False)
            dawn = validate_resolved(party.build_stop_scenario(base), written.cancel, warns=False)
        except InvalidInput as error:
            raise ParseError(f"the changed scenario cannot be played: {first_error(error)}") from None
        party.validate_size(dawn, len(written.names))
        return base, dawn


@contextlib.contextmanager
def _in_step(name: StepName) -> Iterator[None]:
    try:
        yield
    except ParseError as cause:
        raise ParseError(f"{'in' if name.is_fight else 'at'} {quote(name.name)}, {cause}") from None


def _validate_stop(market: Market, dawn: Encounter, stop: DayStop, path: str, problems: Problems) -> None:
    stops.validate_stop(stop, path, market, dawn.rules, problems)


def _validate(part: Any, *validators: Callable[[Any, str, Problems], None]) -> None:
    """Raises the first error as a `ParseError`."""
    for validator in validators:
        validator(part, "", problems := Problems())
        if problems.has_errors:
            raise ParseError(first_error(problems.invalid_input()).lstrip("."))
