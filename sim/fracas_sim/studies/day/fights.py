"""The scenario of each fight of a day."""

from fracas.v1.day_pb2 import DayFight
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim.scenario import defaults, roster, rulesets, spelling
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.inherit import fill_in
from fracas_sim.scenario.problems import InvalidInput, Unreadable, quote
from fracas_sim.studies.balance.changes import Edits, changed, why_refused
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.balance.words import some
from fracas_sim.studies.day import party
from fracas_sim.studies.playing import checked

_DAY_LONG_RULES = ("rolls", "harm", "luck_pool")  # They say what the figures that carry mean.


def encounter_of(fight: DayFight, path: str, brief: Brief) -> Encounter | None:
    """None if a fault was noted. Its `foes` are filled in."""
    problems = brief.problems
    fill_in(fight, path, brief.base.scenario, brief.shelf, problems)
    if problems.has_faults_within(f"{path}.foes"):
        return None
    _warn_of_a_foe_as_a_name(fight, path, brief)
    if not (scenario := problems.attempt(f"{path}.scenario", _staged, fight, path, brief)):
        return None
    if not (edited := Edits(fight.set, fight.add, path, brief).apply(scenario)):
        return None
    try:
        encounter = checked(edited, problems.cancel)
        _check_it_carries(scenario, edited)
        _check_it_starts_afresh(edited)
    except InvalidInput as refused:
        _blame(refused, fight, path, brief)
    except Unreadable as cause:
        problems.fault(path, str(cause))
    else:
        return encounter
    return None


def name_of(fight: DayFight, number: int) -> str:
    """Call it once the foes are filled in."""
    foes = [
        f"{foe.name} \N{MULTIPLICATION SIGN}{foe.count}" if foe.count > 1 else foe.name
        for foe in fight.foes
        if foe.name
    ]
    return fight.name or some(foes, 3) or fight.scenario.scenario.name or f"fight {number}"


def _warn_of_a_foe_as_a_name(fight: DayFight, path: str, brief: Brief) -> None:
    """`fight: Wrecker` names the fight, and `fight: [Wrecker]` brings one on."""
    if not fight.name or len(fight.ListFields()) > 1:
        return
    base = brief.base.scenario
    present = {spelling.fold(member.name) for member in base.sides[1].members}
    is_an_entry = any(brief.shelf.find("Member", fight.name, rulesets.ruleset_of(base)))
    if is_an_entry and spelling.fold(fight.name) not in present:
        cause = f"{quote(fight.name)} is only this fight's name, and the foes are the scenario's"
        brief.problems.warn(path, f"{cause}; to fight that bestiary entry, put it in [ ]")


def _staged(fight: DayFight, path: str, brief: Brief) -> Scenario:
    """Raises `Unreadable`."""
    base = brief.base.scenario
    scenario = changed(fight.scenario.scenario if fight.HasField("scenario") else base, ())
    if rulesets.ruleset_of(scenario) != rulesets.ruleset_of(base):
        raise Unreadable("this is of another ruleset than the study's scenario, and a day has one ruleset")
    if fight.HasField("scenario"):
        if rulesets.departures(scenario).ListFields() and rulesets.rules_in_force(scenario) != brief.base.rules:
            brief.problems.warn(f"{path}.scenario", "its house rules are not played: a day has those of the study")
        scenario.house_rules.CopyFrom(base.house_rules)
        _bring_the_party(scenario, brief.base)
    if fight.foes:
        objects = _objects(scenario, side=1)
        del scenario.sides[1].members[:]
        scenario.sides[1].members.extend([*fight.foes, *objects])
    return scenario


def _bring_the_party(scenario: Scenario, base: Encounter) -> None:
    """The first side keeps what belongs to the place: its name, its objectives, its objects and its squares."""
    side, members, objects = scenario.sides[0], party.on_the_road(base), _objects(scenario, side=0)
    replaced = [member for member in side.members if not defaults.is_object(member)]
    for number, member in enumerate(members):
        if (before := replaced[min(number, len(replaced) - 1)]).HasField("at"):
            member.at.CopyFrom(before.at)
    brought = type(side)(**{f.name: v for f, v in base.scenario.sides[0].ListFields() if f.name in party.SHARED})
    brought.members.extend([*members, *objects])
    for field in "members", *party.SHARED:
        side.ClearField(field)  # type: ignore[arg-type]
    side.MergeFrom(brought)


def _objects(scenario: Scenario, side: int) -> list[Member]:
    return [member for member in changed(scenario, ()).sides[side].members if defaults.is_object(member)]


def _check_it_carries(before: Scenario, after: Scenario) -> None:
    """Raises `Unreadable` if a change would be undone by what the party brings, or would not fit it."""
    advice = "for one fight; change it for the whole day, with the study's own set or add"
    rules = [[getattr(rulesets.rules_in_force(s), name) for name in _DAY_LONG_RULES] for s in (before, after)]
    if rules[0] != rules[1]:
        raise Unreadable(f"{some(_DAY_LONG_RULES)} cannot change {advice}")
    luck = [{f.name: v for f, v in s.sides[0].ListFields() if f.name in party.LUCK} for s in (before, after)]
    if luck[0] != luck[1]:
        raise Unreadable(f"the party's luck carries, so it cannot change {advice}")
    was, now = ([m for m in s.sides[0].members if not defaults.is_object(m)] for s in (before, after))
    if [max(1, member.count) for member in was] != [max(1, member.count) for member in now]:
        raise Unreadable(f"who is in the party cannot change {advice}")
    for old, new in zip(was, now, strict=True):
        carried = party.carried_by(new)
        if what := next((name for name, value in party.carried_by(old).items() if carried[name] != value), None):
            whose = f" of {quote(old.name)}" if old.name else ""
            raise Unreadable(f"what carries, such as the {what}{whose}, cannot change {advice}")


def _check_it_starts_afresh(scenario: Scenario) -> None:
    """Raises `Unreadable`. These take it for granted who is standing, which earlier fights decide."""
    is_held = any(member.state.HasField("held_by") for _path, _side, member in roster.members_of(scenario))
    if scenario.progress.ListFields() or is_held or any(member.state.left for member in scenario.sides[0].members):
        raise Unreadable(
            "this fight is in progress, and a day's fights start afresh; take out progress, held_by and left"
        )


def _blame(refused: InvalidInput, fight: DayFight, path: str, brief: Brief) -> None:
    """Faults in the foes are told where they were written, unless a change may have caused them."""
    in_foes = [fault for fault in refused.problems if fault.field.startswith("sides[1].members[")]
    if fight.foes and in_foes and not fight.set and not fight.add:
        for fault in in_foes:
            brief.problems.fault(fault.field.replace("sides[1].members", f"{path}.foes", 1), fault.message)
    else:
        brief.problems.fault(path, f"this fight cannot be played: {why_refused(refused)}")
