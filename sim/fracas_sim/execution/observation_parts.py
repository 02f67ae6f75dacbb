"""Takes apart the observations of a `FightBatch`: one, or any array of them."""

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.model.batch import COMBATANT_FEATURES, GLOBAL_FEATURES

Features = NDArray[np.float32]


def split_common(observations: Features, combatants: int) -> tuple[Features, Features]:
    """What every scenario has, as `[..., GlobalFeature]` and `[..., combatant, CombatantFeature]`."""
    rows = observations[..., GLOBAL_FEATURES : GLOBAL_FEATURES + combatants * COMBATANT_FEATURES]
    return observations[..., :GLOBAL_FEATURES], rows.reshape(*rows.shape[:-1], combatants, COMBATANT_FEATURES)


def split_map(observations: Features, combatants: int, columns: int) -> tuple[Features, Features]:
    """What follows, as `[..., combatant, MapFeature]` and `[..., door]`. `columns` is 0 if nothing does."""
    first = GLOBAL_FEATURES + combatants * COMBATANT_FEATURES
    rows, doors = np.split(observations[..., first:], [combatants * columns], axis=-1)
    return rows.reshape(*rows.shape[:-1], combatants, columns), doors
