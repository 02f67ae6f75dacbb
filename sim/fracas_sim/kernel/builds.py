"""The builds of the kernel. Each is the one source with a set of features compiled in, and no code for the rest."""

import functools
from typing import NamedTuple

from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Fight


class Build(NamedTuple):
    name: str
    features: int  # The `Feature` bits that it supports.
    logging: bool


_TACTICS_FEATURES = Feature.MANOEUVRES | Feature.LOOKAHEAD | Feature.VALUES
_GAMES_FEATURES = Feature.ACTIONS | Feature.TO_HIT | Feature.GRIT | Feature.WOUNDS | Feature.LUCK
_GAMES_FEATURES |= Feature.ABILITIES | Feature.BLASTS | Feature.ITEM_TESTS
_STAT_BLOCK_FEATURES = Feature.WEAPON_LIMITS | Feature.MEMBER_ACTIONS | Feature.DAMAGE_TYPES | Feature.ARMOUR_BONUS
_STAT_BLOCK_FEATURES |= Feature.ARRIVALS | Feature.REACTIONS | Feature.PLOT_POINTS | Feature.MORALE
BUILDS = (  # Smallest first.
    Build("plain", Feature.CROWD.value, logging=False),
    Build("tactics", _TACTICS_FEATURES | Feature.CROWD, logging=False),
    Build("games", _TACTICS_FEATURES | _GAMES_FEATURES, logging=False),
    Build("stat_blocks", _TACTICS_FEATURES | _GAMES_FEATURES | _STAT_BLOCK_FEATURES, logging=False),
    Build("full", Feature.ANY | Feature.CROWD | Feature.STOP, logging=False),
    Build("replay", Feature.ANY | Feature.CROWD, logging=True),
)


def build_for(fight: Fight) -> Build:
    return _smallest_build(fight.setup.features, len(fight.log) > 0)


@functools.cache
def _smallest_build(features: int, logs_events: bool) -> Build:
    return next(build for build in BUILDS if build.logging == logs_events and not features & ~build.features)
