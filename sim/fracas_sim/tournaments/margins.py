"""Measures how decisively fights ended, as `NotableFight.margin`."""

import numpy as np
from numpy.typing import NDArray

from fracas_sim.execution.observation_parts import Features
from fracas_sim.kernel.model.batch import COMBATANT_FEATURES, GLOBAL_FEATURES, CombatantFeature
from fracas_sim.kernel.model.state import Fight

Margins = NDArray[np.float64]


class HealthMargins:
    def __init__(self, template: Fight, side: int) -> None:
        members = [member for member in template.fresh[: template.setup.count] if not member.is_object]
        starts = GLOBAL_FEATURES + COMBATANT_FEATURES * np.array([member.index for member in members], np.intp)
        self._columns = np.stack([starts + CombatantFeature.HEALTH, starts + CombatantFeature.FULL_HEALTH])
        is_own = np.array([member.side == side for member in members], np.float64)
        self._teams = np.stack([is_own, 1 - is_own], axis=1)

    def measure(self, observations: Features) -> Margins:
        """The sums are of whole numbers, so they are exact in any order."""
        values = observations.take(self._columns, axis=1).reshape(2 * len(observations), -1).astype(np.float64)
        sums = values @ self._teams
        shares: Margins = np.minimum(1, sums[::2] / np.maximum(1, sums[1::2]))
        return shares[:, 0] - shares[:, 1]
