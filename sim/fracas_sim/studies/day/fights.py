"""Builds and validates the scenario of each fight of a day."""

from collections.abc import Iterable

from fracas.v1.day_pb2 import DayFight
from fracas.v1.scenario_pb2 import Member, Scenario, Side
from fracas_sim import rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, ParseError, join_names, quote
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.formats import scalars
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import fill_in
from fracas_sim.scenario.plans.choices import plan_members
from fracas_sim.scenario.plans.messages import rename_members
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import defaults, roster
from fracas_sim.scenario.resolve.stated_turn import is_mid_turn
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.day import party
from fracas_sim.studies.variants import summons
from fracas_sim.studies.variants.change_lists import Edits
from fracas_sim.studies.variants.changes import apply_edits, first_error
from fracas_sim.studies.variants.places import take_places
from fracas_sim.studies.variants.single_fight import SingleFight

_FIXED_RULES = ("rolls", "harm", "luck_pool")  # They define what the state that carries over means.


def prepare_fight(fight: DayFight, path: str, edits: Edits, spec: StudySpec) -> Encounter | None:
    """Fills in the fight's `foes` in place. Returns None if there is an error, which is in `spec.problems`."""
    problems = spec.problems
    fill_in(fight, path, spec.base.scenario, spec.bestiaries, problems)
    if problems.has_errors_within(f"{path}.foes"):
        return None
    _warn_if_named_after_entry(fight, path, spec)
    scenario = problems.attempt(f"{path}.scenario", build_scenario, fight, spec.base, spec.bestiaries, problems.cancel)
    if not scenario:
        return None
    own = fight.scenario.scenario
    has_house_rules = rulesets.effective_house_rules(own).ListFields()
    if has_house_rules and rulesets.rules_in_force(own) != rulesets.rules_in_force(scenario):
        problems.warn(f"{path}.scenario", "its house rules are ignored: a day uses those of the study")
    if not (edited := edits.apply(SingleFight(scenario))):
        return None
    try:
        encounter = validate_resolved(edited.scenario, problems.cancel)
        validate_in_day(scenario, edited.scenario)
        return encounter
    except InvalidInput as error:
        _add_errors(error, fight, path, spec)
    except ParseError as cause:
        problems.add_error(path, str(cause))
    return None


def validate_in_day(before: Scenario, after: Scenario) -> None:
    """The fight, before and after the changes that are for it alone. Raises `ParseError`."""
    if not after.sides:
        raise ParseError("a fight needs its sides")
    if before.sides[:1] != after.sides[:1] or before.rules != after.rules or before.house_rules != after.house_rules:
        _validate_carry_over(before, after)
    _validate_not_in_progress(after)


def fight_name(fight: DayFight, ordinal: str, changed_foes: list[str] | None = None) -> str:
    """The foes must already be filled in from the bestiaries. `changed_foes` is from `foes_of`."""
    foes = _describe_foes(fight.foes) if changed_foes is None else changed_foes
    return fight.name or join_names(foes, 3) or fight.scenario.scenario.name or ordinal


def foes_of(scenario: Scenario) -> list[str]:
    return _describe_foes(foe for side in scenario.sides[1:2] for foe in side.members if not defaults.is_object(foe))


def _describe_foes(foes: Iterable[Member]) -> list[str]:
    named = [foe for foe in foes if foe.name and not foe.summoned_by]
    return [foe.name + f" \N{MULTIPLICATION SIGN}{foe.count}" * (foe.count > 1) for foe in named]


def _warn_if_named_after_entry(fight: DayFight, path: str, spec: StudySpec) -> None:
    """`fight: Wrecker` only names the fight, whereas `fight: [Wrecker]` makes that entry the foe."""
    if not fight.name or len(fight.ListFields()) > 1:
        return
    base = spec.base.scenario
    present = {scalars.fold(member.name) for member in base.sides[1].members}
    is_an_entry = any(spec.bestiaries.find("Member", fight.name, rulesets.ruleset_of(base)))
    if is_an_entry and scalars.fold(fight.name) not in present:
        cause = f"{quote(fight.name)} is only this fight's name, and the foes are the scenario's"
        spec.problems.warn(path, f"{cause}; to fight that bestiary entry, put it in [ ]")


def build_scenario(fight: DayFight, study: Encounter, bestiaries: BestiaryChain, cancel: Cancel) -> Scenario:
    """From the study's scenario, without the fight's own changes. Raises `ParseError`."""
    base = study.scenario
    scenario = apply_edits(fight.scenario.scenario if fight.HasField("scenario") else base, ())
    if rulesets.ruleset_of(scenario) != rulesets.ruleset_of(base):
        raise ParseError("this has a different ruleset from the study's scenario, and a day has one ruleset")
    if fight.HasField("scenario"):
        scenario.house_rules.CopyFrom(base.house_rules)
        _insert_party(scenario, study)
    if fight.foes:
        objects, foes = summons.objects_of(scenario.sides[1]), Side(members=fight.foes).members
        summons.mark_as_listed(foes)
        if scenario.HasField("map"):
            take_places(foes, scenario.sides[1].members, scenario)
        del scenario.sides[1].members[:]
        scenario.sides[1].members.extend([*foes, *objects])
    summons.recount(scenario, bestiaries, cancel)
    for k, side in enumerate(scenario.sides):  # A plan may name those who are in another of the day's fights.
        if side.HasField("plan") and (fight.foes or fight.HasField("scenario")):
            members = plan_members(scenario, roster.build_roster(scenario))
            rename_members(side.plan, k, members, lambda member: [member.label])
    return scenario


def _insert_party(scenario: Scenario, base: Encounter) -> None:
    """Replace the first side's members with the party. The side keeps its name, objectives, objects and places."""
    side, members = scenario.sides[0], party.detached_members(base)
    take_places(members, side.members, scenario)
    members += [*party.detached_summons(base), *summons.objects_of(side)]
    for field in "members", *party.SIDE_FIELDS:
        side.ClearField(field)  # type: ignore[arg-type]
    side.MergeFrom(Side(members=members, **party.given_fields(base.scenario.sides[0], party.SIDE_FIELDS)))


def _validate_carry_over(before: Scenario, after: Scenario) -> None:
    """Raises `ParseError` if a change alters state that carries over between fights, or the rules for that state."""
    advice = "for one fight; change it for the whole day, with the study's own set or add"
    rules = [[getattr(rulesets.rules_in_force(s), name) for name in _FIXED_RULES] for s in (before, after)]
    if rules[0] != rules[1]:
        raise ParseError(f"{join_names(_FIXED_RULES)} cannot change {advice}")
    if party.given_fields(before.sides[0], party.LUCK_FIELDS) != party.given_fields(after.sides[0], party.LUCK_FIELDS):
        raise ParseError(f"the party's luck carries over, so it cannot change {advice}")
    old_members, new_members = (list(filter(party.carries_over, s.sides[0].members)) for s in (before, after))
    if [max(1, member.count) for member in old_members] != [max(1, member.count) for member in new_members]:
        raise ParseError(f"who is in the party cannot change {advice}")
    for old, new in zip(old_members, new_members, strict=True):
        carried = party.carried_state(new)
        if what := next((name for name, value in party.carried_state(old).items() if carried[name] != value), None):
            whose = f" of {quote(old.name)}" if old.name else ""
            raise ParseError(f"state that carries over, such as the {what}{whose}, cannot change {advice}")


def _validate_not_in_progress(scenario: Scenario) -> None:
    """Raises `ParseError`. The keys of a fight in progress assume who is standing, which earlier fights decide."""
    states = [member.state for _path, _side, member in roster.members_of(scenario)]
    names_another = any(state.HasField("held_by") or state.HasField("aiming_at") for state in states)
    if (
        scenario.progress.ListFields()
        or names_another
        or any(member.state.left for member in scenario.sides[0].members)
    ):
        raise ParseError("a day cannot include a fight in progress; remove progress, held_by, aiming_at and left")
    if is_mid_turn(scenario) or any(side.luck_spent for side in scenario.sides):
        raise ParseError(
            "a day cannot include a fight in progress; remove carried, soaked, abilities_used and luck_spent"
        )


def _add_errors(error: InvalidInput, fight: DayFight, path: str, spec: StudySpec) -> None:
    """Errors in the foes are reported at the foes' own paths, unless a change may have caused them."""
    paths = tuple(f"sides[1].members[{number}]" for number in range(len(fight.foes)))
    in_foes = [problem for problem in error.problems if problem.field.startswith(paths)]
    if fight.foes and in_foes and not fight.set and not fight.add:
        for problem in in_foes:
            spec.problems.add_error(problem.field.replace("sides[1].members", f"{path}.foes", 1), problem.message)
    else:
        spec.problems.add_error(path, f"this fight cannot be played: {first_error(error)}")
