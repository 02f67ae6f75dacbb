"""One fight with an agent for each side, for PettingZoo."""

import copy
import secrets
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict, Discrete, Space
from numpy.typing import NDArray
from pettingzoo import AECEnv

from fracas.v1.scenario_pb2 import Scenario
from fracas_learn import _checks
from fracas_learn._core import EnvCore
from fracas_learn._layout import Layout, build_observation_space
from fracas_sim.errors import invalid_input
from fracas_sim.request_builders.estimate import Bestiaries, Source


class FightAECEnv(AECEnv[str, dict[str, NDArray[Any]], int | np.integer[Any] | None]):
    """The agent `side_k` decides for every member of side k. Sides left out of `sides` play their scenario's styles."""

    metadata = {"name": "fracas_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012 - as declared

    def __init__(
        self,
        scenario: Source,
        *,
        sides: Iterable[int | str] | None = None,
        may_leave: bool = False,
        bestiaries: Bestiaries = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _checks.validate_render_mode(render_mode)
        self._core = EnvCore(scenario, bestiaries, sides, 1, may_leave=may_leave, argument="sides")
        self._sides = {f"side_{side}": side for side in self._core.sides}
        self._viewers: dict[str, int] = {}  # For each agent, the member who last had to decide.
        self._agent_to_act: str | None = None
        self.layout, self.possible_agents, self.agents = self._core.layout, list(self._sides), []
        self.action_spaces = {agent: Discrete(len(self.layout.actions)) for agent in self._sides}
        self.observation_spaces = {agent: _build_space(self.layout) for agent in self._sides}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[self._validate_agent(agent)]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[self._validate_agent(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._core.reset(_checks.validate_seed(seed), np.random.default_rng())
        self.agents = list(self._sides)
        self._viewers = {agent: self._core.first_members[side] for agent, side in self._sides.items()}
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {"illegal": False} for agent in self.agents}
        self._agent_to_act = self.agent_selection = self._next_agent() or self.agents[0]

    def step(self, action: int | np.integer[Any] | None) -> None:
        if not self.agents:
            raise ResetNeeded("no fight is in progress: call reset()")
        acting = self.agent_selection
        if self.terminations[acting] or self.truncations[acting]:
            self._was_dead_step(action)
            return
        illegal = self._core.act(_checks.validate_actions(action, (), len(self.layout.actions))).item()
        self.infos[acting] = {"illegal": illegal}
        for agent in self.agents:
            reward, terminated, truncated = self._core.results(self._sides[agent])
            self.rewards[agent] = self._cumulative_rewards[agent] = reward.item()  # An agent's only reward is its last.
            self.terminations[agent], self.truncations[agent] = terminated.item(), truncated.item()
        self._agent_to_act = self._next_agent()
        self.agent_selection = self._agent_to_act or acting
        self._deads_step_first()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        mask = self._core.masks()[0] & (self._validate_agent(agent) == self._agent_to_act)
        return {"observation": self._core.observations(self._viewers[agent])[0], "action_mask": mask.view(np.int8)}

    def clone(self, *, seed: int | None = None) -> Self:
        """The same fight as far as players can see, with different future dice. `copy.deepcopy` keeps the dice."""
        seed, clone = _checks.validate_seed(seed), copy.deepcopy(self)
        clone._core.reseed(secrets.randbits(64) if seed is None else seed)
        return clone

    def export_scenario(self) -> Scenario:
        """The fight as it stands, in the middle of its turn, with nothing that players cannot see."""
        return self._core.export(0)

    def render(self) -> str | None:
        return self._core.render(0) if self.render_mode else None

    def close(self) -> None:
        """It holds only memory."""

    def _next_agent(self) -> str | None:
        """The agent whose decision the fight waits for, unless it is over."""
        slot = self._core.slots[0]
        if slot["over"]:
            return None
        agent = f"side_{slot['side']}"
        self._viewers[agent] = int(slot["actor"])
        return agent

    def _validate_agent(self, agent: str) -> str:
        if agent not in self._sides:
            raise invalid_input(f"there is no agent {agent!r}, only {', '.join(self._sides)}", "agent")
        return agent


def _build_space(layout: Layout) -> Space[Any]:
    return Dict(observation=build_observation_space(layout), action_mask=Box(0, 1, (len(layout.actions),), np.int8))
