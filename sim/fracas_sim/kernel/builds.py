"""The builds of the kernel. Each is the one source with a set of features compiled in, and no code for the rest."""

import functools
from typing import NamedTuple

from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Fight


class Build(NamedTuple):
    name: str
    features: int  # The `Feature` bits that it supports.
    logging: bool = False


_SWITCHES = Feature.TURN | Feature.ROLLS | Feature.HARM
_PLAIN = Feature.ACTION_POINTS | Feature.D12 | Feature.THRESHOLDS | Feature.HEALTH | Feature.CROWD
_TACTICS = Feature.MANOEUVRES | Feature.LOOKAHEAD | Feature.VALUES
_CREATURES = _TACTICS | Feature.ABILITIES | Feature.BLASTS | Feature.ITEM_TESTS | Feature.WEAPON_LIMITS
_CREATURES |= Feature.DAMAGE_TYPES | Feature.ARMOUR_BONUS | Feature.ARRIVALS | Feature.REACTIONS | Feature.MORALE
ALL_FEATURES = Feature.ANY | _SWITCHES | Feature.CROWD | Feature.STOP
BUILDS = (  # Smallest first.
    Build("plain", _PLAIN),
    Build("tactics", _PLAIN | _TACTICS),
    Build("flare_fall", _CREATURES | Feature.ACTION_POINTS | Feature.D12 | Feature.THRESHOLDS | Feature.MEMBER_ACTIONS),
    Build("dallaire", _CREATURES | Feature.TWO_ACTIONS | Feature.THREE_D6 | Feature.HEALTH),
    Build("punkapocalyptic", _CREATURES | Feature.MOVE_AND_ACTION | Feature.D20 | Feature.GRIT | Feature.LUCK),
    Build("serenity", _CREATURES | Feature.MOVE_AND_ACTION | Feature.STEP_DICE | Feature.WOUNDS | Feature.PLOT_POINTS),
    Build("mixed", _CREATURES | _SWITCHES | Feature.MEMBER_ACTIONS | Feature.LUCK | Feature.PLOT_POINTS),
    Build("full", ALL_FEATURES),
    Build("replay", ALL_FEATURES & ~Feature.STOP, logging=True),
)


def build_for(fight: Fight) -> Build:
    return _smallest_build(fight.setup.features, len(fight.log) > 0)


@functools.cache
def _smallest_build(features: int, logs_events: bool) -> Build:
    return next(build for build in BUILDS if build.logging == logs_events and not features & ~build.features)
