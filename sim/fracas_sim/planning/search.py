"""One stage of a search, as work for a `Runner`. A search gives the same plan however it is cut into stages."""

import io
import json
import zlib
from collections.abc import Generator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.model.plans import CERTAINTY, VALUES
from fracas_sim.planning import exponential_weights
from fracas_sim.planning.exponential_weights import Settings, Weights
from fracas_sim.planning.games import GENERATION, MIN_TURNS, Game, Generation, Integers, PreparedGame
from fracas_sim.planning.priors import priors_of
from fracas_sim.scenario.plans.messages import write_plan

TURNS_PER_EFFORT = 1_000
ALL_SIDES = -1
MAX_LAG, STEADY_GENERATIONS = 0.006, 6  # A search has converged once its plan's lag stays that small for that long.
MIN_EFFORT_SHARE = 0.5  # It goes on for this much even so, since a good plan may not have been tried yet.
MAX_WIN_CHANGE, MAX_LENGTH_RATIO = 0.15, 1.2  # Between two samples. Each is over three standard errors.
_MAX_SAMPLE_TURNS = 200_000  # Fights that are too long to sample count as unchanged. A brief search fits none either.


class Phase(IntEnum):
    """Each has a stream of dice of its own, which no counted fight shares."""

    SELF_PLAY = 0  # The `adaptive` sides learn at once.
    LOOKAHEAD = 1  # Then the `lookahead` sides, against those plans.
    VARIANT = 2  # All of them go on from a neighbour's plans.
    RESPONSE = 3  # One side goes on alone.
    MEASURE = 4  # Nobody learns.


_SELF_PLAY = Settings(
    step=8,
    regularisation=0.011,
    exploration=0.05,
    exponent=1,
    min_probability=0.1,
    min_mixed_probability=0.025,
    min_odds_ratio=2.5,
)
_BEST_RESPONSE = Settings(
    step=12,
    regularisation=0.001,
    exploration=0.15,
    exponent=3,
    min_probability=0.3,
    min_mixed_probability=0.3,
    min_odds_ratio=0,
)
_FIRST_GENERATIONS = {Phase.VARIANT: 48, Phase.RESPONSE: 8}  # A later start means shorter steps, and a longer memory.
_RESPONSE_SHARPENING = 1.6  # A best response starts from self-play's logits times this, as if less regularised.
_SEEDS = {phase: 2**64 - 1 - phase for phase in Phase}
_SEARCHERS = {Phase.SELF_PLAY: [Tactics.STYLE_ADAPTIVE], Phase.LOOKAHEAD: [Tactics.STYLE_LOOKAHEAD], Phase.MEASURE: []}


class Progress(NamedTuple):
    generation: int = 0
    turns: int = 0
    fights: int = 0
    steady: int = 0  # How many generations in a row have ended with the plan's lag under `MAX_LAG`.
    wins: tuple[int, ...] = (0,) * limits.SIDES
    is_finished: bool = False  # It has converged, or no further generation fits in the effort.


class Sample(NamedTuple):
    """One generation under a plan, always with the same dice. A change that has no effect leaves it the same."""

    checksum: int = 0
    wins: int = 0  # The first side's.
    turns: int = 0

    def is_far_from(self, other: "Sample") -> bool:
        shorter, longer = sorted((self.turns, other.turns))
        return abs(self.wins - other.wins) > MAX_WIN_CHANGE * GENERATION or longer > MAX_LENGTH_RATIO * shorter


class SearchState(NamedTuple):
    """The result of a stage, and the start of the next. Each array has a row for each choice."""

    progress: Progress
    keys: NDArray[np.uint64]  # They match choices between variants of a scenario.
    weights: Weights
    shares: Integers  # The plan so far.
    plans: list[bytes]  # For each fight, a `Scenario` that has nothing but the plans of the sides that have any.
    sample: Sample = Sample()

    def followed_by(self, later: "SearchState") -> "SearchState":
        return later

    def to_bytes(self) -> bytes:
        head = json.dumps([self.progress, [plan.hex() for plan in self.plans], self.sample]).encode() + b"\n"
        return head + b"".join(table.tobytes() for table in (self.keys, self.shares, *self.weights))

    @classmethod
    def from_bytes(cls, data: bytes) -> "SearchState":
        stream = io.BytesIO(data)
        (*counts, wins, is_finished), plans, sample = json.loads(stream.readline())
        words = np.frombuffer(stream.read(), np.uint64)
        count = len(words) // (1 + 3 * VALUES)
        shares, *weights = words[count:].reshape(3, count, VALUES)
        progress, tables = Progress(*counts, tuple(wins), is_finished), (table.view(np.float64) for table in weights)  # type: ignore[call-arg]
        return cls(
            progress,
            words[:count],
            Weights(*tables),
            shares.view(np.int64),
            list(map(bytes.fromhex, plans)),
            Sample(*sample),
        )


@dataclass(frozen=True)
class SearchStage:
    """Plays generations until they have taken `until` of effort, but none that would take them past `effort`."""

    game: Game
    phase: Phase
    side: int  # The one that learns, or ALL_SIDES.
    start: bytes  # A `SearchState`, or empty for the priors.
    is_new: bool  # `start` is from another phase or another scenario, and not from an earlier stage of this search.
    until: int
    effort: int
    is_sampled: bool  # Its last stage fills in `sample`, for variants to start from.
    stops_if_far: bool  # A variant learns nothing if its sample under the neighbour's plan is far from the neighbour's.
    weight: int

    def open(self, cancel: Cancel) -> "_PreparedStage":
        return _PreparedStage(self, self.game.open(cancel))

    def from_bytes(self, data: bytes) -> SearchState:
        return SearchState.from_bytes(data)


def max_fights(effort: int) -> int:
    return effort * TURNS_PER_EFFORT // MIN_TURNS


class _PreparedStage:
    def __init__(self, stage: SearchStage, game: PreparedGame) -> None:
        self._stage, self._game = stage, game
        self._settings = _BEST_RESPONSE if stage.phase == Phase.RESPONSE else _SELF_PLAY
        choices = [(number, choice) for number, listed in enumerate(game.choices) for choice in listed]
        searchers = _SEARCHERS.get(stage.phase, [Tactics.STYLE_ADAPTIVE, Tactics.STYLE_LOOKAHEAD])
        self._keys = np.array([choice.key ^ number for number, choice in choices], np.uint64)
        self._players = np.array([number * limits.SIDES + choice.address.side for number, choice in choices], np.int64)
        self._learns = np.array(
            [c.searcher in searchers and stage.side in (ALL_SIDES, c.address.side) for _, c in choices], bool
        )[:, None]
        self._is_open = np.array([bool(choice.searcher) for _number, choice in choices], bool)
        self._priors = priors_of(game.choices)
        self._stated = np.array([_padded(choice.shares) for _number, choice in choices], np.int64).reshape(-1, VALUES)

    def play(self, _start: int, _stop: int) -> Generator[None, None, SearchState]:
        stage, state = self._stage, self._first_state()
        if stage.is_new and stage.phase == Phase.VARIANT and stage.is_sampled:
            sample = yield from self._sample(state.shares)
            if sample == state.sample or (stage.stops_if_far and sample.is_far_from(state.sample)):
                weights = self._matched(SearchState.from_bytes(stage.start))[0]
                finished = Progress(is_finished=True)
                return self._with_plans(state._replace(progress=finished, weights=weights, sample=sample))
        progress, weights = yield from self._measure(state) if stage.phase == Phase.MEASURE else self._learn(state)
        found = exponential_weights.plan_shares(weights, self._priors, self._settings)
        shares = np.where(self._learns & (progress.fights > 0), found, state.shares)
        sample = Sample()
        if stage.is_sampled and (progress.is_finished or stage.until == stage.effort):
            sample = yield from self._sample(shares)
        return self._with_plans(state._replace(progress=progress, weights=weights, shares=shares, sample=sample))

    def _measure(self, state: SearchState) -> Generator[None, None, tuple[Progress, Weights]]:
        progress, cumulative = state.progress, state.shares.cumsum(1)
        while self._goes_on(progress):
            progress = _after(progress, (yield from self._play_generation(cumulative, progress)))
        return progress, state.weights

    def _learn(self, state: SearchState) -> Generator[None, None, tuple[Progress, Weights]]:
        priors, settings, learns, planned = self._priors, self._settings, self._learns, state.shares.cumsum(1)
        progress, weights = state.progress._replace(is_finished=not learns.any()), state.weights
        chances = exponential_weights.probabilities(priors, weights)
        while self._goes_on(progress):
            explored = exponential_weights.with_exploration(chances, priors, settings)
            drawn = np.rint(CERTAINTY * np.add.accumulate(explored, 1)).astype(np.int64)
            played = yield from self._play_generation(np.where(learns, drawn, planned), progress)
            progress = _after(progress, played)
            if played:
                number = progress.generation
                weights = exponential_weights.update(weights, chances, played, self._players, number, priors, settings)
                chances = exponential_weights.probabilities(priors, weights)
                lags = exponential_weights.lags(weights, chances, number, priors, settings)
                is_steady = self._stage.phase != Phase.RESPONSE and not (lags[learns] > MAX_LAG).any()
                progress = progress._replace(steady=progress.steady + 1 if is_steady else 0)
        tables = (np.where(learns, new, old) for new, old in zip(weights, state.weights, strict=True))
        return progress, Weights(*tables)

    def _goes_on(self, progress: Progress) -> bool:
        return progress.turns < self._stage.until * TURNS_PER_EFFORT and not progress.is_finished

    def _play_generation(self, cumulative: Integers, progress: Progress) -> Generator[None, None, Generation | None]:
        """None if the search has converged, or if this generation or an average one does not fit in the effort."""
        allowed, seed = self._stage.effort * TURNS_PER_EFFORT, _SEEDS[self._stage.phase]
        has_converged = progress.steady >= STEADY_GENERATIONS and progress.turns >= MIN_EFFORT_SHARE * allowed
        left = allowed - progress.turns
        if has_converged or progress.turns * GENERATION > left * progress.fights:
            return None
        return (yield from self._game.play(cumulative, seed, progress.generation * GENERATION, left))

    def _first_state(self) -> SearchState:
        stage, nothing = self._stage, np.zeros((len(self._keys), VALUES))
        if not stage.start:
            return SearchState(Progress(), self._keys, Weights(nothing, nothing), self._stated, [])
        state = SearchState.from_bytes(stage.start)
        if not stage.is_new:
            return state._replace(progress=state.progress._replace(is_finished=False))
        weights, shares = self._matched(state)
        first = _FIRST_GENERATIONS.get(stage.phase, 0)
        if stage.phase == Phase.VARIANT:
            weights = exponential_weights.with_memory_of(first, weights)
        elif stage.phase == Phase.RESPONSE:
            weights = Weights(_RESPONSE_SHARPENING * weights.logits, nothing)
        return SearchState(Progress(first), self._keys, weights, shares, [], state.sample)

    def _matched(self, other: SearchState) -> tuple[Weights, Integers]:
        """Its weights and its plan, for the open choices that this game has too."""
        rows = {key: row for row, key in enumerate(other.keys.tolist())}
        found = np.array([rows.get(key, -1) for key in self._keys.tolist()], np.int64)
        is_shared, padding = (self._is_open & (found >= 0))[:, None], np.zeros((1, VALUES), np.int64)
        weights = Weights(*(np.where(is_shared, np.vstack([table, padding])[found], 0) for table in other.weights))
        return weights, np.where(is_shared, np.vstack([other.shares, padding])[found], self._stated)

    def _sample(self, shares: Integers) -> Generator[None, None, Sample]:
        played = yield from self._game.play(shares.cumsum(1), _SEEDS[Phase.MEASURE], 0, _MAX_SAMPLE_TURNS)
        if played is None:
            return Sample()
        checksum = zlib.crc32(np.nan_to_num(played.rewards).astype("<f8").tobytes())
        return Sample(checksum, int((played.winners == 0).sum()), played.turns)

    def _with_plans(self, state: SearchState) -> SearchState:
        rows, plans = iter(state.shares.tolist()), []
        for listed in self._game.choices:
            found = [choice._replace(shares=tuple(next(rows)[: len(choice.shares)])) for choice in listed]
            holder = Scenario(sides=[{}] * limits.SIDES)  # type: ignore[list-item]
            for side in {choice.address.side for choice in listed if choice.searcher}:
                holder.sides[side].plan.CopyFrom(write_plan(found, side))
            plans.append(holder.SerializeToString())
        return state._replace(plans=plans)


def _after(progress: Progress, played: Generation | None) -> Progress:
    if played is None:
        return progress._replace(is_finished=True)
    wins = np.bincount(played.winners[played.winners >= 0], minlength=limits.SIDES) + progress.wins
    counts = progress.generation + 1, progress.turns + played.turns, progress.fights + GENERATION
    return Progress(*counts, progress.steady, tuple(wins.tolist()))


def _padded(values: tuple[int, ...]) -> tuple[int, ...]:
    return (*values, *[0] * (VALUES - len(values)))
