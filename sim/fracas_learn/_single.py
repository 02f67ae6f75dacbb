"""One fight at a time, for Gymnasium."""

import copy
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils import seeding
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas_learn import _checks
from fracas_learn._core import EnvCore
from fracas_learn._layout import build_observation_space
from fracas_sim.request_builders.estimate import Bestiaries, Source


class FightEnv(gymnasium.Env[NDArray[np.float32], int | np.integer[Any]]):
    """You decide for every member of one side, and the other sides play their scenario's styles."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 - as Gymnasium declares it

    def __init__(
        self,
        scenario: Source,
        *,
        side: int | str = 0,
        may_leave: bool = False,
        bestiaries: Bestiaries = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _checks.validate_render_mode(render_mode)
        self._core = EnvCore(scenario, bestiaries, [side], 1, may_leave=may_leave)
        self._has_ended = False
        self.layout = self._core.layout
        self.observation_space = build_observation_space(self.layout)
        self.action_space = Discrete(len(self.layout.actions))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        seed = _checks.validate_seed(seed)
        super().reset(seed=seed)
        self._core.reset(seed, self.np_random)
        self._has_ended = False
        return self._core.observations()[0], self._info(illegal=False)

    def step(self, action: int | np.integer[Any]) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        if self._has_ended:
            raise ResetNeeded("the fight is over: call reset()")
        core = self._core
        illegal = core.act(_checks.validate_actions(action, (), len(self.layout.actions))).item()
        reward, terminated, truncated = (part.item() for part in core.results(core.sides[0]))
        self._has_ended = bool(terminated or truncated)
        return core.observations()[0], float(reward), bool(terminated), bool(truncated), self._info(illegal=illegal)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        return self._core.masks().reshape(-1)

    def clone(self, *, seed: int | None = None) -> Self:
        """The same fight as far as players can see, with different future dice. `copy.deepcopy` keeps the dice."""
        clone = copy.deepcopy(self)
        clone._np_random, clone._np_random_seed = seeding.np_random(_checks.validate_seed(seed))
        clone._core.reseed(clone._np_random_seed % 2**64)
        return clone

    def export_scenario(self) -> Scenario:
        """The fight as it stands, in the middle of its turn, with nothing that players cannot see."""
        return self._core.export(0)

    def render(self) -> Any:
        return self._core.render(0) if self.render_mode else None

    def _info(self, *, illegal: bool) -> dict[str, Any]:
        return {"action_mask": self.action_masks().view(np.int8), "illegal": illegal}
