"""Many fights in one call, for Gymnasium."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from fracas_learn import _checks
from fracas_learn._fights import Fights
from fracas_learn._layout import sight_space
from fracas_sim._requests import Bestiaries, Source
from fracas_sim.scenario.problems import refusal


class FightVectorEnv(VectorEnv[NDArray[np.float32], ArrayLike, NDArray[Any]]):
    """`num_envs` fights as `FightEnv` plays them. The step after a fight ends ignores its action and deals another."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        scenario: Source,
        num_envs: int,
        *,
        side: int | str = 0,
        may_leave: bool = False,
        bestiaries: Bestiaries = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _checks.render_mode_of(render_mode)
        self._fights = Fights(scenario, bestiaries, [side], num_envs, may_leave=may_leave)
        self.layout, self.num_envs = self._fights.layout, self._fights.size
        self._has_ended = np.zeros(self.num_envs, np.bool_)
        self.single_observation_space = sight = sight_space(self.layout)
        self.single_action_space = Discrete(len(self.layout.actions))
        self.observation_space = batch_space(sight, self.num_envs)
        self.action_space = MultiDiscrete(np.full(self.num_envs, len(self.layout.actions)))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        if options and "reset_mask" in options:
            raise refusal("fights are reset all together, or each by itself once it ends", "options.reset_mask")
        seed = _checks.seed_of(seed)
        super().reset(seed=seed)
        self._fights.deal(seed, self.np_random)
        self._has_ended[:] = False
        return self._fights.sights(), self._info(np.zeros(self.num_envs, np.bool_))

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        fights, dealing = self._fights, self._has_ended
        illegal = fights.act(_checks.actions_of(actions, (self.num_envs,), len(self.layout.actions)), dealing)
        rewards, terminated, truncated = fights.results(fights.sides[0])
        rewards[dealing] = terminated[dealing] = truncated[dealing] = False
        self._has_ended = terminated | truncated
        return fights.sights(), rewards, terminated, truncated, self._info(illegal)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, with a row for each fight."""
        return self._fights.masks()

    def clone(self, *, seed: int | None = None) -> Self:
        """The same fights as far as players can see, with other dice to come. `copy.deepcopy` keeps the dice."""
        twin = copy.deepcopy(self)
        twin._np_random, twin._np_random_seed = seeding.np_random(_checks.seed_of(seed))
        twin._fights.reseed(twin._np_random_seed % 2**64)
        return twin

    def render(self) -> Any:
        """A text for each fight."""
        return tuple(map(self._fights.render, range(self.num_envs))) if self.render_mode else None

    def _info(self, illegal: NDArray[np.bool_]) -> dict[str, Any]:
        """Gymnasium pairs each key with one that says which fights have it."""
        info = {"action_mask": self.action_masks().view(np.int8), "illegal": illegal}
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
