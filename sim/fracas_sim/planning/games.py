"""What self-play needs of a scenario or a day: its choices, and generations of fights with any probabilities."""

import functools
from collections.abc import Generator, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.fights_work import PreparedFight, validate_resolved
from fracas_sim.execution.time_slices import max_action_nanoseconds
from fracas_sim.kernel.compiler.structs import bytes_of, resize
from fracas_sim.kernel.model import plans
from fracas_sim.kernel.model.enums import Feature, Style
from fracas_sim.kernel.model.groups import count_groups
from fracas_sim.kernel.model.plans import FULL_STRENGTH, TrialResult
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.plans import pack_choices
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.plans.choices import Choice, list_choices

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

GENERATION = 256  # Fights, or days.
MIN_TURNS = 24  # A shorter fight counts as this many, so that a duel does not play millions.
COSTLY_ACTION_NANOSECONDS = 10_000  # If an action can take longer, as with thousands of dice, a turn counts for more.
STRENGTH_REWARD = 1.0  # For a lead of a whole side's strength, beside 1 for a win. It guides one-sided fights too.
UNPLAYED = -2  # In place of a winner: the day ended before that fight.

_SLICES_PER_COUNT = 8  # How often a long generation checks whether it has run past the effort.


class Generation(NamedTuple):
    draws: NDArray[np.uint16]  # For each fight, the value of every choice.
    rewards: Floats  # For each fight, the reward of every player. NaN if it took no part.
    winners: Integers
    turns: int  # As they count toward the effort.


class PreparedGame(Protocol):
    """A player is one side in one fight, and is numbered `limits.SIDES` to a fight."""

    choices: list[list[Choice]]  # For each fight.

    def play(
        self, cumulative: Integers, seed: int, first: int, max_turns: float
    ) -> Generator[None, None, Generation | None]:
        """One generation, with those cumulative probabilities for all the choices. None if it takes more turns."""


class Game(Hashable, Protocol):
    """A frozen dataclass, as `Work` is."""

    def open(self, cancel: Cancel) -> PreparedGame:
        """Raises `InvalidInput` if it cannot be played."""


def turn_cost(fight: Fight) -> float:
    """How many turns each of this scenario's counts as, for its size or its expensive actions."""
    size_cost = (3 + count_groups(fight.setup.count)) / 4
    return max(size_cost, max_action_nanoseconds(fight) / COSTLY_ACTION_NANOSECONDS)


def imagine_lookahead_as_tactical(fight: Fight) -> None:
    fight.setup.features &= ~Feature.LOOKAHEAD
    for combatant in fight.fresh:
        if combatant.orders.style == Style.LOOKAHEAD:
            combatant.orders.style = Style.TACTICAL


class TrialRecorder:
    """Makes a record play trials in place of counted fights, with `lookahead` imagined as `tactical`."""

    def __init__(self, fight: Fight, choices: Sequence[Choice]) -> None:
        self.fight = fight
        imagine_lookahead_as_tactical(fight)
        pack_choices(fight, list(choices))
        resize(fight.trials, results=GENERATION, draws=GENERATION * len(fight.choices))
        self._rows = np.repeat(np.arange(len(choices)), [len(choice.combatants) for choice in choices])
        self._columns = np.searchsorted(self._rows, np.arange(len(choices)))
        self._packed: NDArray[Any] = np.frombuffer(bytes_of(fight.choices), np.dtype(plans.Choice))
        self._draws = np.frombuffer(bytes_of(fight.trials.draws), np.uint16).reshape(GENERATION, len(fight.choices))
        self.results = np.frombuffer(bytes_of(fight.trials.results), np.dtype(TrialResult))
        self._cumulative, self._turn_cost = self._packed["cumulative"], turn_cost(fight)
        self.winners, self._turns = self.results["winner"], self.results["turns"]
        self._strengths = self.results["strength"][:, : fight.setup.sides].T

    def start(self, cumulative: Integers, first: int) -> None:
        self._cumulative[:], self.fight.trials.first = cumulative.take(self._rows, 0), first
        self.winners[:], self.fight.now.started = UNPLAYED, False

    def turns(self) -> float:
        """So far in this generation, with those of any unfinished fight."""
        finished = int(np.add.reduce(np.maximum(self._turns[self.winners != UNPLAYED], MIN_TURNS)))
        return self._turn_cost * (finished + self.fight.turn.number * self.fight.now.started)

    def draws(self) -> NDArray[np.uint16]:
        return self._draws.take(self._columns, 1)

    def rewards(self) -> Floats:
        """For each side: a win, and its lead in strength over the strongest of the others."""
        strengths, rewards = list(self._strengths), np.zeros((GENERATION, limits.SIDES))
        for side, own in enumerate(strengths):
            lead = own - functools.reduce(np.maximum, strengths[:side] + strengths[side + 1 :])
            rewards[:, side] = (self.winners == side) + STRENGTH_REWARD / FULL_STRENGTH * lead
        rewards[self.winners == UNPLAYED] = np.nan
        return rewards / (1 + STRENGTH_REWARD)


@dataclass(frozen=True)
class ScenarioGame:
    scenario: bytes
    packed: tuple[Fight, list[Choice]] | None = field(default=None, compare=False, repr=False)  # As in `FightsWork`.

    def open(self, cancel: Cancel) -> "_PreparedScenario":
        if self.packed:
            template, choices = self.packed
        else:
            encounter = validate_resolved(Scenario.FromString(self.scenario), cancel, warns=False)
            template, choices = (
                pack(encounter, cancel),
                list_choices(encounter.scenario, encounter.rules, encounter.combatants),
            )
        return _PreparedScenario(PreparedFight(self.scenario, 0, cancel, template), choices)

    def __reduce__(self) -> tuple[object, ...]:
        return ScenarioGame, (self.scenario,)


class _PreparedScenario:
    def __init__(self, prepared: PreparedFight, choices: list[Choice]) -> None:
        self.choices, self._prepared, self._recorder = [choices], prepared, TrialRecorder(prepared.fight, choices)

    def play(
        self, cumulative: Integers, seed: int, first: int, max_turns: float
    ) -> Generator[None, None, Generation | None]:
        recorder, self._prepared.fight.now.seed = self._recorder, seed
        recorder.start(cumulative, first)
        for number, _reached in enumerate(self._prepared.slices(first, first + GENERATION), 1):
            if number % _SLICES_PER_COUNT == 0 and recorder.turns() > max_turns:
                return None
            yield
        if (turns := recorder.turns()) > max_turns:
            return None
        return Generation(recorder.draws(), recorder.rewards(), recorder.winners.astype(np.int64), int(turns))
