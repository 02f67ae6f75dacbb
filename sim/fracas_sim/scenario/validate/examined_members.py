"""Finds the members that may draw a warning, so that those known to draw none need not be examined again."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, finds_nothing
from fracas_sim.scenario import member_cache
from fracas_sim.scenario.resolve import roster
from fracas_sim.scenario.validate.stat_block_warnings import warn_of_stat_block
from fracas_sim.scenario.validate.warnings import warn_of_member, warn_of_unread

_CONTEXT_FIELDS = "chaos", "sunlight", "round_limit", "attacker"  # All that a member's warnings read of its scenario.


def members_to_examine(scenario: Scenario, rules: HouseRules, cancel: Cancel) -> dict[str, Member]:
    """By path. A state is judged on a member of its own, since its warnings depend on no other key but `actions`."""
    members = roster.members_of(scenario)
    setting = Scenario(**{name: getattr(scenario, name) for name in filter(scenario.HasField, _CONTEXT_FIELDS)})
    has_actions = any(member.HasField("actions") for _path, _side, member in members)
    context = setting.SerializeToString(), rules.SerializeToString(), has_actions
    examined = {}
    for path, _side, member in members:
        cancel.check()
        state = Member(state=member.state, actions=member.actions or None) if member.HasField("state") else None
        if not _draws_no_warning(member_cache.without_position(member), *context) or (
            state and not _draws_no_warning(state, *context)
        ):
            examined[path] = member
    return examined


@member_cache.cached
def _draws_no_warning(member: Member, setting: bytes, switches: bytes, has_actions: bool) -> bool:
    scenario, rules = Scenario.FromString(setting), HouseRules.FromString(switches)

    def warn(problems: Problems) -> None:
        warn_of_unread(member, rules, problems, has_actions=has_actions)
        warn_of_member(member, scenario, rules, "", problems)
        warn_of_stat_block(member, scenario, rules, "", problems)

    return finds_nothing(warn)
