"""Many fights in one call, for Gymnasium."""

import copy
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas_learn import _checks
from fracas_learn._core import EnvCore
from fracas_learn._layout import build_observation_space
from fracas_sim.errors import invalid_input
from fracas_sim.request_builders.estimate import Bestiaries, Source


class FightVectorEnv(VectorEnv[NDArray[np.float32], ArrayLike, NDArray[Any]]):
    """`num_envs` fights as `FightEnv` plays them. The step after a fight ends ignores its action and resets it.

    With `sides`, you decide for several sides. `info["side"]` then says whose observation, mask and reward each row
    holds, and as a fight ends, `info["rewards"]` has a reward for each side.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        scenario: Source,
        num_envs: int,
        *,
        side: int | str | None = None,
        sides: Iterable[int | str] | None = None,
        may_leave: bool = False,
        bestiaries: Bestiaries = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _checks.validate_render_mode(render_mode)
        if side is not None and sides is not None:
            raise invalid_input("give either side or sides, and not both", "sides")
        self._reports_sides = sides is not None
        argument, sides = ("side", [0 if side is None else side]) if sides is None else ("sides", sides)
        self._core = EnvCore(scenario, bestiaries, sides, num_envs, may_leave=may_leave, argument=argument)
        self.layout, self.num_envs = self._core.layout, self._core.size
        self._has_ended = np.zeros(self.num_envs, np.bool_)
        self._side_rewards = np.zeros((self.num_envs, len(self.layout.sides)))  # In each fight so far.
        self.single_observation_space = space = build_observation_space(self.layout)
        self.single_action_space = Discrete(len(self.layout.actions))
        self.observation_space = batch_space(space, self.num_envs)
        self.action_space = MultiDiscrete(np.full(self.num_envs, len(self.layout.actions)))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        if options and "reset_mask" in options:
            raise invalid_input("fights are reset all together, or each by itself once it ends", "options.reset_mask")
        seed = _checks.validate_seed(seed)
        super().reset(seed=seed)
        self._core.reset(seed, self.np_random)
        self._has_ended[:], self._side_rewards[:] = False, 0
        return self._core.observations(), self._info(np.zeros(self.num_envs, np.bool_))

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        core, resetting = self._core, self._has_ended
        illegal = core.act(_checks.validate_actions(actions, (self.num_envs,), len(self.layout.actions)), resetting)
        results = self._results_of_sides(resetting) if self._reports_sides else core.results(core.sides[0])
        rewards, terminated, truncated = results
        rewards[resetting] = terminated[resetting] = truncated[resetting] = False
        self._has_ended = terminated | truncated
        return core.observations(), rewards, terminated, truncated, self._info(illegal)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, with a row for each fight."""
        return self._core.masks()

    def clone(self, *, seed: int | None = None) -> Self:
        """The same fights as far as players can see, with different future dice. `copy.deepcopy` keeps the dice."""
        clone = copy.deepcopy(self)
        clone._np_random, clone._np_random_seed = seeding.np_random(_checks.validate_seed(seed))
        clone._core.reseed(clone._np_random_seed % 2**64)
        return clone

    def export_scenario(self, index: int) -> Scenario:
        """The fight in that row as it stands, in the middle of its turn, with nothing that players cannot see."""
        return self._core.export(_checks.validate_integer(index, "index", 0, self.num_envs - 1))

    def render(self) -> Any:
        """A text for each fight."""
        return tuple(map(self._core.render, range(self.num_envs))) if self.render_mode else None

    def _results_of_sides(
        self, resetting: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """A side that is wiped out has lost, whatever the others then do. It is rewarded when the fight ends."""
        core, side_rewards = self._core, self._side_rewards
        over, truncated = core.slots["over"], np.zeros(self.num_envs, np.bool_)
        for side in core.sides:
            rewards, _, is_truncated = core.results(side)
            is_undecided = side_rewards[:, side] == 0
            np.copyto(side_rewards[:, side], rewards, where=is_undecided)
            truncated |= is_truncated & is_undecided
        side_rewards[resetting] = 0
        rewards = np.where(over, side_rewards[core.rows, core.viewing_sides()], 0.0)
        return rewards, over & ~truncated, truncated

    def _info(self, illegal: NDArray[np.bool_]) -> dict[str, Any]:
        """Gymnasium pairs each key with one that says which fights have it."""
        info = {"action_mask": self.action_masks().view(np.int8), "illegal": illegal}
        if self._reports_sides:
            info["side"] = self._core.viewing_sides()
            info["rewards"] = np.where(self._has_ended[:, None], self._side_rewards, 0.0)
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
