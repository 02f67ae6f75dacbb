"""Plays one fight of a recording as its match or tournament did: in a batch, with the answers that were given."""

from fracas_sim.errors import InvalidInput, invalid_input
from fracas_sim.execution.agent_answers import AnswerSubmitter, IllegalAnswer
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.kernel.model.action_kinds import NO_ACTION
from fracas_sim.kernel.model.batch import Command
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight
from fracas_sim.replays.recordings.answers import read_answers
from fracas_sim.replays.recordings.lookup import FightSetup


class RecordedFight:
    def __init__(self, setup: FightSetup, template: Fight) -> None:
        self.setup, self._batch = setup, FightBatch(template, setup.agent_sides, 1)
        self.fight, self._slot = self._batch.fight, self._batch.slots[0]
        self.forfeited_by: int | None = None
        self.cause = ""  # Of the forfeit.
        self._submitter = AnswerSubmitter(setup.encounter, self._batch)
        self._answers, self._given, self._is_waiting = read_answers(b""), 0, False

    def start(self) -> None:
        """Set the fight up, from any state but the middle of a search."""
        self._answers, self._given, self._is_waiting = read_answers(self.setup.answers), 0, False
        self.forfeited_by, self.fight.batch.slot_loaded = None, False
        self._slot["seed"], self._slot["number"] = self.setup.seed, self.setup.dice_number
        self._slot["choice"] = Command.START
        self._batch.play_slot(0, 0)

    def play(self, actions: int) -> bool:
        """Play up to that many actions, and return whether the fight is finished. Raises `InvalidInput`."""
        if not self._is_waiting:
            if self._resume(actions):
                return True
            if not self._is_waiting or self.fight.last_action.kind != NO_ACTION:
                return False
        return self._take_answer(actions)

    def _resume(self, actions: int) -> bool:
        is_done = self._batch.play_slot(0, actions)
        self._is_waiting = is_done and not self._slot["over"]
        if is_done and self._slot["over"]:
            self._check_ending(None if self._slot["winner"] == NONE else int(self._slot["winner"]))
        return is_done and not self._is_waiting

    def _take_answer(self, actions: int) -> bool:
        answer, self._given = next(self._answers, None), self._given + 1
        if answer is None:
            raise self._mismatch(f"it needs more than the {self._given - 1:,} that are recorded")
        if not isinstance(answer, str):
            self._batch.clear_choices()
            try:
                self._submitter.submit(0, answer)
            except IllegalAnswer as cause:
                raise self._mismatch(f"in answer {self._given:,}, {cause}") from None
            is_finished = self._resume(actions)
            if not self._slot["rejected"]:
                return is_finished
            if not isinstance(answer := next(self._answers, None), str):  # The kernel's refusal forfeited the fight.
                raise self._mismatch(f"in answer {self._given:,}, the actor cannot move toward that square")
        self.forfeited_by, self.cause = int(self._slot["side"]), answer
        self._check_ending(None)
        return True

    def _check_ending(self, winner: int | None) -> None:
        if next(self._answers, None) is not None:
            raise self._mismatch(f"it ends after {self._given:,}, and more are recorded")
        if (result := self.setup.result) is not None:
            recorded_winner = result.winner if result.HasField("winner") else None
            forfeited_by = result.forfeited_by if result.HasField("forfeited_by") else None
            if (recorded_winner, forfeited_by) != (winner, self.forfeited_by):
                raise invalid_input("this fight does not end as is recorded; was the recording changed?", "recording")

    @staticmethod
    def _mismatch(cause: str) -> InvalidInput:
        return invalid_input(f"the answers do not fit this fight: {cause}", "recording.answer_pages")
