"""Validates a study's day as it is written, with each error at its own path."""

from collections import Counter

from fracas.v1.day_pb2 import Day
from fracas.v1.study_pb2 import Study
from fracas_sim.errors import join_names, quote
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.studies.base import StudySpec, check_study_size
from fracas_sim.studies.day import fights, party
from fracas_sim.studies.day.market import Market
from fracas_sim.studies.day.paths import DayPath, StepName, comes_from_study, is_in_foes
from fracas_sim.studies.day.stops import validate_stop
from fracas_sim.studies.day.variant import DayVariant, WrittenDay
from fracas_sim.studies.variants.change_lists import Edits
from fracas_sim.studies.variants.changes import Edit, apply_edits


def day_field(study: Study) -> str | None:
    """The field that holds the study's day, if it has one."""
    return "over_day" if study.HasField("over_day") else "day" if study.HasField("day") else None


def read_day(spec: StudySpec, field: str) -> DayVariant | None:
    """Fills in the fights' `foes` in place. Returns None if there is an error, which is in `spec.problems`."""
    day: Day = getattr(spec.study, field)
    problems, dawn = spec.problems, validate_resolved(party.build_stop_scenario(spec.base), spec.problems.cancel)
    if all(step.HasField("stop") for step in day.steps) and not problems.has_errors_within(field):
        problems.add_error(f"{field}.steps", "a day needs at least one fight; for the study's scenario, write: - fight")
    if not problems.attempt(f"{field}.steps", party.validate_size, dawn, len(day.steps)):
        return None
    built, market, counts = Day(stores=day.stores, prices=day.prices), Market(day, dawn), Counter[str]()
    names, own_edits = list[StepName](), dict[int, list[Edit]]()
    for number, step in enumerate(day.steps):
        counts[kind := "stop" if step.HasField("stop") else "fight"] += 1
        path, ordinal = f"{field}.steps[{number}].{kind}", f"{kind} {counts[kind]}"
        if kind == "stop":
            validate_stop(step.stop, path, market, dawn.rules, problems)
            built.steps.add(stop=step.stop)
            names.append(StepName(step.stop.name or ordinal, ordinal, is_fight=False))
            continue
        edits = Edits(step.fight, path, spec)
        if encounter := fights.prepare_fight(step.fight, path, edits, spec):
            built.steps.add().fight.scenario.scenario.CopyFrom(encounter.scenario)
            spec.forward_warnings(encounter, path)
        check_study_size(max(built.ByteSize(), spec.study.ByteSize()))
        names.append(StepName(fights.fight_name(step.fight, ordinal), ordinal, is_fight=True))
        own_edits[number] = edits.edits
    if problems.has_errors_within(field) or len(built.steps) < len(day.steps):
        return None
    written = WrittenDay(day, spec.base, dawn, names, own_edits, spec.bestiaries, problems.cancel)
    _check_foes_axis(written, spec)
    return DayVariant(built, dawn.scenario, spec.base.scenario, written, [name.name for name in names])


def _fights_with_own_foes(written: WrittenDay) -> list[int]:
    steps = written.day.steps
    return [n for n in written.own_edits if steps[n].fight.foes or steps[n].fight.HasField("scenario")]


def _check_foes_axis(written: WrittenDay, spec: StudySpec) -> None:
    if not spec.study.sweep.foes or not (own := _fights_with_own_foes(written)):
        return
    if len(own) == len(written.own_edits):
        cause = "these replace the scenario's foes, but every fight has its own; leave one without, as in - fight"
        spec.problems.add_error("sweep.foes", cause)
    else:
        names = join_names(quote(written.names[number].name) for number in own)
        spec.problems.warn("sweep.foes", f"these replace the scenario's foes, and not those of {names}")


def warn_of_overridden_edits(edits: Edits, variant: DayVariant, spec: StudySpec) -> None:
    """The study's own changes to its scenario do not reach what a fight has of its own."""
    written = variant.written
    own = _fights_with_own_foes(written)
    copies = {number: apply_edits(variant.fights_by_step[number], ()) for number in own if edits.edits}
    for at, edit in edits.by_path.items() if own else ():
        spec.problems.cancel.check()
        path, missed = DayPath(edit.path, ()), []
        for number, scenario in copies.items():
            has_scenario = written.day.steps[number].fight.HasField("scenario")
            refs = [ref for ref in path.in_scenario(scenario) if not comes_from_study(ref)]
            missed += [quote(written.names[number].name)] * any(has_scenario or is_in_foes(ref) for ref in refs)
        if missed:
            advice = f"to change every fight, write {quote(f'day.{edit.path}')}"
            spec.problems.warn(at, f"this changes the study's scenario, and not {join_names(missed)}; {advice}")
        elif len(own) == len(written.own_edits):
            refs = path.in_scenario(apply_edits(variant.scenario, ()))
            if refs and all(map(is_in_foes, refs)):
                spec.problems.warn(at, f"{quote(edit.path)} does nothing, because every fight has its own foes")
