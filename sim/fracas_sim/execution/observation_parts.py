"""Takes apart the observations of a `FightBatch`: one, or any array of them."""

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.model.batch import COMBATANT_FEATURES, GLOBAL_FEATURES

Features = NDArray[np.float32]


def split_common(observations: Features, combatants: int) -> tuple[Features, Features]:
    """What every scenario has, as `[..., GlobalFeature]` and `[..., combatant, CombatantFeature]`."""
    rows = observations[..., GLOBAL_FEATURES : GLOBAL_FEATURES + combatants * COMBATANT_FEATURES]
    return observations[..., :GLOBAL_FEATURES], rows.reshape(*rows.shape[:-1], combatants, COMBATANT_FEATURES)


def split_map(observations: Features, combatants: int, columns: int, doors: int) -> tuple[Features, Features]:
    """What follows, as `[..., combatant, MapFeature]` and `[..., door]`. `columns` is 0 if there is no such part."""
    first = GLOBAL_FEATURES + combatants * COMBATANT_FEATURES
    rows, states, _rest = np.split(observations[..., first:], np.cumsum([combatants * columns, doors]), axis=-1)
    return rows.reshape(*rows.shape[:-1], combatants, columns), states


def split_stat_blocks(observations: Features, combatants: int, turn: int, columns: int) -> tuple[Features, Features]:
    """The last part, as `[..., TurnFeature]` and `[..., combatant, StatBlockFeature]`. Both sizes are 0 without it."""
    first = observations.shape[-1] - turn - combatants * columns
    of_turn, rows = np.split(observations[..., first:], [turn], axis=-1)
    return of_turn, rows.reshape(*rows.shape[:-1], combatants, columns)
