"""Finds the members that may draw a warning, so that those known to draw none need not be examined again."""

import functools
from typing import Final

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, MemberState, Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, finds_nothing
from fracas_sim.scenario import member_cache
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex
from fracas_sim.scenario.validate.stat_block_warnings import warn_of_stat_block
from fracas_sim.scenario.validate.warnings import warn_of_member, warn_of_unread

# All that a member's warnings read of its scenario.
_CONTEXT_FIELDS: Final = "chaos", "sunlight", "round_limit", "attacker"


def members_to_examine(
    scenario: Scenario, index: ScenarioIndex, rules: HouseRules, cancel: Cancel
) -> dict[str, Member]:
    """By path. A state is judged apart from its member, since only `actions` can make it draw a further warning."""
    given = {name: getattr(scenario, name) for name in _CONTEXT_FIELDS if scenario.HasField(name)}
    setting, examined = Scenario(**given).SerializeToString(), {}
    has_actions = any(member.HasField("actions") for _path, _side, member in index.members)
    context = setting, rules.SerializeToString(), has_actions
    for path, _side, member in index.members:
        cancel.check()
        state = member.state.SerializeToString()
        is_small = max(len(setting), len(state)) <= member_cache.MAX_KEY_BYTES
        if not (
            is_small and _stat_block_draws_none(member, *context) and _state_draws_none(state, member.actions, *context)
        ):
            examined[path] = member
    return examined


def _draws_no_warning(member: Member, setting: bytes, switches: bytes, has_actions: bool) -> bool:
    scenario, rules = Scenario.FromString(setting), HouseRules.FromString(switches)

    def warn(problems: Problems) -> None:
        warn_of_unread(member, rules, problems, has_actions=has_actions)
        warn_of_member(member, scenario, rules, "", problems)
        warn_of_stat_block(member, scenario, rules, "", problems)

    return finds_nothing(warn)


_stat_block_draws_none = member_cache.cached(_draws_no_warning)


@functools.lru_cache(member_cache.MAX_ENTRIES)
def _state_draws_none(state: bytes, actions: int, setting: bytes, switches: bytes, has_actions: bool) -> bool:
    member = Member(state=MemberState.FromString(state), actions=actions or None)
    return not state or _draws_no_warning(member, setting, switches, has_actions)
