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

from fracas_learn import _checks
from fracas_learn._fights import Fights
from fracas_learn._layout import Layout, sight_space
from fracas_sim._requests import Bestiaries, Source
from fracas_sim.scenario.problems import refusal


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
        self.render_mode = _checks.render_mode_of(render_mode)
        sides = [sides] if isinstance(sides, int | str) else sides
        self._fights = Fights(scenario, bestiaries, sides, 1, may_leave=may_leave, argument="sides")
        self._sides = {f"side_{side}": side for side in self._fights.sides}
        self._viewers: dict[str, int] = {}  # The member of each agent who was asked last.
        self._asked: str | None = None
        self.layout, self.possible_agents, self.agents = self._fights.layout, list(self._sides), []
        self.action_spaces = {agent: Discrete(len(self.layout.actions)) for agent in self._sides}
        self.observation_spaces = {agent: _space(self.layout) for agent in self._sides}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[self._known(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._fights.deal(_checks.seed_of(seed), np.random.default_rng())
        self.agents = list(self._sides)
        self._viewers = {agent: self._fights.first_members[side] for agent, side in self._sides.items()}
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {"illegal": False} for agent in self.agents}
        self._asked = self.agent_selection = self._ask() or self.agents[0]

    def step(self, action: int | np.integer[Any] | None) -> None:
        if not self.agents:
            raise ResetNeeded("no fight is under way: call reset()")
        acting = self.agent_selection
        if self.terminations[acting] or self.truncations[acting]:
            self._was_dead_step(action)
            return
        illegal = self._fights.act(_checks.actions_of(action, (), len(self.layout.actions))).item()
        self.infos[acting] = {"illegal": illegal}
        for agent in self.agents:
            reward, terminated, truncated = self._fights.results(self._sides[agent])
            self.rewards[agent] = self._cumulative_rewards[agent] = reward.item()  # An agent's only reward is its last.
            self.terminations[agent], self.truncations[agent] = terminated.item(), truncated.item()
        self._asked = self._ask()
        self.agent_selection = self._asked or acting
        self._deads_step_first()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        mask = self._fights.masks()[0] & (self._known(agent) == self._asked)
        return {"observation": self._fights.sights(self._viewers[agent])[0], "action_mask": mask.view(np.int8)}

    def clone(self, *, seed: int | None = None) -> Self:
        """The same fight as far as players can see, with other dice to come. `copy.deepcopy` keeps the dice."""
        seed, twin = _checks.seed_of(seed), copy.deepcopy(self)
        twin._fights.reseed(secrets.randbits(64) if seed is None else seed)
        return twin

    def render(self) -> str | None:
        return self._fights.render(0) if self.render_mode else None

    def close(self) -> None:
        """It holds only memory."""

    def _ask(self) -> str | None:
        """The agent whose decision the fight waits for, unless it is over."""
        seat = self._fights.seats[0]
        if seat["over"]:
            return None
        agent = f"side_{seat['side']}"
        self._viewers[agent] = int(seat["actor"])
        return agent

    def _known(self, agent: str) -> str:
        if agent not in self._sides:
            raise refusal(f"there is no agent {agent!r}, only {', '.join(self._sides)}", "agent")
        return agent


def _space(layout: Layout) -> Space[Any]:
    return Dict(observation=sight_space(layout), action_mask=Box(0, 1, (len(layout.actions),), np.int8))
