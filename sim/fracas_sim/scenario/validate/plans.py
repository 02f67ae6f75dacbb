"""Validates plans: their probabilities, and their names against the members and items of the fight."""

from fracas.v1.plan_pb2 import MemberPlan, Plan
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim.errors import ParseError, Problems
from fracas_sim.scenario.plans import kinds
from fracas_sim.scenario.plans.choices import PlanMember, find_item, find_members, plan_members
from fracas_sim.scenario.plans.kinds import Distribution, Kind
from fracas_sim.scenario.resolve.roster import RosterEntry
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex

_SIDE_KINDS = {"stance": kinds.STANCE, "focus": kinds.FOCUS, "luck": kinds.LUCK}
_MEMBER_KINDS = {"stance": kinds.STANCE, "armour": kinds.ARMOUR, "objectives": kinds.USAGE}


def validate_plans(scenario: Scenario, index: ScenarioIndex, combatants: list[RosterEntry], problems: Problems) -> None:
    for path, _side, member in index.members:
        if member.HasField("plan"):
            if member.plan.HasField("name"):
                problems.add_error(f"{path}.plan.name", "a member's own plan takes no name")
            _validate_member_plan(member.plan, [member], f"{path}.plan", problems)
    planned = [k for k, side in enumerate(scenario.sides) if side.HasField("plan")]
    members = plan_members(scenario, combatants) if planned else []
    for k in planned:
        plan, path, own = scenario.sides[k].plan, f"sides[{k}].plan", [m for m in members if m.side == k]
        _validate_fields(plan, _SIDE_KINDS, path, problems)
        enemies = [member for member in members if member.side != k]
        for n, priority in enumerate(plan.targets):
            _find(priority.name, enemies, "enemy", f"{path}.targets[{n}]", problems)
            _validate_shares(kinds.PRIORITY, priority, f"{path}.targets[{n}]", problems)
        for n, entry in enumerate(plan.members):
            named = _find(entry.name, own, "member", f"{path}.members[{n}]", problems)
            _validate_member_plan(entry, [each.member for each in named], f"{path}.members[{n}]", problems)
        if plan.ListFields() and not any(member.follows_plans for member in own):
            problems.warn(path, "nobody follows this plan, since the styles simple and random ignore plans")


def _find(name: str, among: list[PlanMember], what: str, path: str, problems: Problems) -> list[PlanMember]:
    problems.cancel.check()

    def find() -> list[PlanMember]:
        stem, _, number = name.rpartition(" ")
        if (
            number.isdigit()
            and name not in (m.label for m in among)
            and any(m.label == stem and len(m.combatants) > 1 for m in among)
        ):
            raise ParseError(
                "a plan is for all of a count at once; leave out the number, or list this one as a member of its own"
            )
        return find_members(name, among, what)

    if not name:
        problems.add_error(f"{path}.name", f"give the name of the {what}")
    return (name and problems.attempt(f"{path}.name", find)) or []


def _validate_member_plan(plan: MemberPlan, members: list[Member], path: str, problems: Problems) -> None:
    _validate_fields(plan, _MEMBER_KINDS, path, problems)
    for n, usage in enumerate(plan.uses):
        _validate_shares(kinds.USAGE, usage, f"{path}.uses[{n}]", problems)
        for member in members:
            if problems.attempt(f"{path}.uses[{n}].name", find_item, usage.name, member) is None:
                break


def _validate_fields(plan: Plan | MemberPlan, kinds_by_field: dict[str, Kind], path: str, problems: Problems) -> None:
    for field, value in plan.ListFields():
        if field.name in kinds_by_field:
            _validate_shares(kinds_by_field[field.name], value, f"{path}.{field.name}", problems)


def _validate_shares(kind: Kind, message: Distribution, path: str, problems: Problems) -> None:
    if not problems.has_errors_within(path):
        problems.attempt(path, kind.read, message)
