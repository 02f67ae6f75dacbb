"""A day as a game for self-play. The party plans all its fights at once, and each fight's foes plan only their own."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from fracas.v1.day_pb2 import Day
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.model.plans import FULL_STRENGTH
from fracas_sim.planning.encounters import choices_of
from fracas_sim.planning.games import GENERATION, STRENGTH_REWARD, Generation, Integers, TrialRecorder
from fracas_sim.studies.day.work import PreparedDay

WINS_REWARD = 0.25  # For winning every fight, beside 1 for surviving the day. It guides a day that is seldom survived.
UNPLAYED_TURNS = 8  # A fight that the day seldom reaches still takes time, so it counts as this many.


@dataclass(frozen=True)
class DayGame:
    day: bytes  # These are as in `DayRows`.
    dawn: bytes

    def open(self, cancel: Cancel) -> "_PreparedDayGame":
        return _PreparedDayGame(PreparedDay(Day.FromString(self.day), Scenario.FromString(self.dawn), cancel))


class _PreparedDayGame:
    def __init__(self, day: PreparedDay) -> None:
        self._day, self.choices = day, [choices_of(encounter) for encounter, _record in day.fights]
        self._recorders = [
            TrialRecorder(record, own) for (_, record), own in zip(day.fights, self.choices, strict=True)
        ]

    def play(
        self, cumulative: Integers, seed: int, first: int, max_turns: float
    ) -> Generator[None, None, Generation | None]:
        recorders, ends = self._recorders, np.cumsum([len(own) for own in self.choices])
        for recorder, own in zip(recorders, np.split(cumulative, ends[:-1]), strict=True):
            recorder.start(own, first)
        self._day.set_seed(seed)
        for number, _pause in enumerate(self._day.slices(first, first + GENERATION)):
            if number % len(recorders) == 0 and self._turns() > max_turns:  # Counting reads every fight's record.
                return None
            yield
        if (turns := self._turns()) > max_turns:
            return None
        rewards = [recorder.rewards() for recorder in recorders]
        strength = np.where(np.isnan(rewards[-1][:, 0]), 0, recorders[-1].results["strength"][:, 0] / FULL_STRENGTH)
        wins = np.count_nonzero([recorder.winners == 0 for recorder in recorders], axis=0) / len(recorders)
        party = ((strength > 0) + STRENGTH_REWARD * strength + WINS_REWARD * wins) / (1 + STRENGTH_REWARD)
        for table in rewards:
            table[:, 0] += party - table[:, 0]  # It stays NaN for a fight that the day never reached.
        draws = np.hstack([recorder.draws() for recorder in recorders])
        return Generation(draws, np.hstack(rewards), recorders[-1].winners.astype(np.int64), int(turns))

    def _turns(self) -> float:
        return sum(max(recorder.turns(), GENERATION * UNPLAYED_TURNS) for recorder in self._recorders)
