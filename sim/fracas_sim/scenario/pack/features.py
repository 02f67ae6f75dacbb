"""The `Feature` bits of a scenario, which decide the rules that the kernel applies, and the build that plays it."""

import functools
import operator
from collections.abc import Iterable

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import count_groups
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.stat_block import PackedMember
from fracas_sim.scenario.prepare import Encounter

_TURNS = {
    HouseRules.TURN_ACTION_POINTS: Feature.ACTION_POINTS,
    HouseRules.TURN_TWO_ACTIONS: Feature.TWO_ACTIONS,
    HouseRules.TURN_MOVE_AND_ACTION: Feature.MOVE_AND_ACTION,
}
_ROLLS = {
    HouseRules.ROLLS_D12: Feature.D12,
    HouseRules.ROLLS_THREE_D6: Feature.THREE_D6,
    HouseRules.ROLLS_D20: Feature.D20,
    HouseRules.ROLLS_STEP_DICE: Feature.STEP_DICE,
}
_HARM = {
    HouseRules.HARM_THRESHOLD: Feature.THRESHOLDS,
    HouseRules.HARM_HEALTH: Feature.HEALTH,
    HouseRules.HARM_HEALTH_AND_GRIT: Feature.GRIT,
    HouseRules.HARM_STUN_AND_WOUNDS: Feature.WOUNDS,
}


def switch_features(rules: HouseRules) -> int:
    return _TURNS[rules.turn] | _ROLLS[rules.rolls] | _HARM[rules.harm]


def optional_features(fight: Fight, encounter: Encounter, members: Iterable[PackedMember]) -> int:
    """The rest of `fight` must be packed already."""
    setup, extras, stat_blocks = fight.setup, fight.fresh_extras[:], fight.stat_blocks[:]
    is_stated = any(extra.dead or extra.left or extra.dodging or extra.guard or extra.holding for extra in extras)
    has_reacted = any(extra.ap_owed or extra.has_reacted for extra in extras)
    used = {
        Feature.LUCK: any(pool.tokens or pool.rolled for pool in setup.pools[: setup.sides]),
        Feature.MANOEUVRES: is_stated or setup.anyone_aims or fight.stated_turn,
        Feature.SCRIPTS: setup.line_count,
        Feature.MAP: encounter.arena is not None,
        Feature.GROUND: setup.ground_count,
        Feature.ABILITIES: setup.ability_count
        or fight.conditions
        or has_reacted
        or any(extra.lost_turn for extra in extras),
        Feature.OBJECTIVES: setup.objective_count,
        Feature.VALUES: setup.ability_count,
        Feature.WEAPON_LIMITS: setup.has_extra_actions,
        Feature.DAMAGE_TYPES: any(stats.resists or stats.vulnerable or stats.immune for stats in stat_blocks),
        Feature.ARRIVALS: any(stats.starts_absent or stats.summoned_by for stats in stat_blocks),
        Feature.REACTIONS: has_reacted or any(ability.is_reaction for ability in fight.abilities),
        Feature.MORALE: any(stats.morale.outcome for stats in stat_blocks),
        Feature.CROWD: count_groups(setup.count) > 1,
    }
    mask = sum(feature for feature, is_used in used.items() if is_used)
    return functools.reduce(operator.or_, (member.features for member in members), mask)
