"""One fight of a run, a match or a tournament, played again an action at a time with logging on."""

from fracas.v1.simulator_pb2 import ReplayRequest
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.progress import finish
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.execution.time_slices import actions_per_slice
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model.action_kinds import NO_ACTION
from fracas_sim.kernel.model.enums import Status
from fracas_sim.kernel.model.state import Fight, copy_setup
from fracas_sim.planning.encounters import Planned, plan_encounter, plan_lineups
from fracas_sim.replays.recordings.lookup import find_fight
from fracas_sim.replays.recordings.recorded_fight import RecordedFight
from fracas_sim.request_options import check_engine_version, effort_of, seed_of
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.cache import prepare_and_pack
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES, Encounter

INITIAL_LOG_LENGTH = 1 << 12  # Entries. It grows for an action that rolls more dice than this.
MAX_LOG_LENGTH = 1 << 21


class Playback:
    """`fight` is the live record, paused before an action. Its log holds what the last step did, or the set-up."""

    def __init__(
        self,
        encounter: Encounter,
        planned: Planned,
        fight: Fight,
        seed: int,
        number: int,
        cancel: Cancel,
        recorded: RecordedFight | None = None,
    ) -> None:
        """`encounter` is as it was given, without the plans that were found. `recorded` plays in `fight`."""
        self.encounter, self.planned, self.effort, self.fight = encounter, planned, planned.effort, fight
        self.agent_sides = recorded.setup.agent_sides if recorded else []
        self.players = recorded.setup.players if recorded else []  # A name for each side.
        self.is_finished = False  # The fight is over, and dying and wear are resolved.
        self.seed, self.number, self._recorded = seed, number, recorded
        self._cancel, self._slice = cancel, actions_per_slice(fight)
        self._skipped_to = self._steps = 0  # A turn, and the steps since its start.
        resize(fight, log=INITIAL_LOG_LENGTH)
        self._start()
        self._fit_log()

    @property
    def forfeited_by(self) -> int | None:
        return self._recorded.forfeited_by if self._recorded else None

    @property
    def forfeit_cause(self) -> str:
        return self._recorded.cause if self._recorded else ""

    @property
    def goes_on(self) -> bool:
        return not (self.is_finished or self.fight.now.over)

    def step(self) -> bool:
        """Play one action, which `fight.last_action` then holds, and return whether the fight goes on.

        A forfeit is no action, and nor are the steps after the end, which resolve dying until `is_finished`.
        """
        self._take_actions(1)
        self._steps += 1
        self._fit_log()
        return self.goes_on

    def skip_to_turn(self, turn: int) -> bool:
        """Play to the very start of a turn, faster than by steps and with no log. False if the fight ends first."""
        fight = self.fight
        while fight.turn.number < turn and self.goes_on:
            # A turn takes at least one action, so this never runs past the start of the one asked for.
            self._take_actions(min(self._slice, turn - fight.turn.number))
            fight.logged, self._skipped_to, self._steps = 0, turn, 0
        return fight.turn.number >= turn and self.goes_on

    def _start(self) -> None:
        now, self.fight.logged = self.fight.now, 0
        if self._recorded:
            self._recorded.start()
        else:
            now.seed, now.number, now.last_number = self.seed, self.number, self.number + 1
            now.started, now.budget = False, 0
            loader.play(self.fight)

    def _play(self, actions: int) -> None:
        """Play up to that many actions, or some of a search."""
        if self._recorded:
            self.is_finished = self._recorded.play(actions)
        else:
            self.fight.now.budget, self.fight.search.budget = actions, self._slice
            self.is_finished = loader.play(self.fight) == Status.DONE

    def _take_actions(self, actions: int) -> None:
        """Play at least one action, and up to that many. It never stops inside a search, or before its decision."""
        fight = self.fight
        fight.logged, fight.last_action.kind = 0, NO_ACTION
        while not self.is_finished:
            self._cancel.check()
            self._play(actions)
            if not fight.search.is_running and (fight.now.over or fight.turn.decision.kind == NO_ACTION):
                return
            actions = 1

    def _fit_log(self) -> None:
        """The dice are seeded, so after an overflow the same actions are played again into a longer log."""
        fight, steps = self.fight, self._steps
        check_log_length(fight.logged)
        if fight.logged > len(fight.log):
            resize(fight, log=min(2 * fight.logged, MAX_LOG_LENGTH))
            self.is_finished = False
            self._start()
            self.skip_to_turn(self._skipped_to)
            for _ in range(steps):
                self._take_actions(1)
            self._steps = steps


def check_log_length(entries: int) -> None:
    if entries > MAX_LOG_LENGTH:
        raise invalid_input(f"one action of this fight has over {MAX_LOG_LENGTH:,} dice and events, too many to replay")


def open_playback(
    request: ReplayRequest, pool: ThreadPool, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> Playback:
    """The requested fight, paused before its first action. Raises `InvalidInput`."""
    check_engine_version(request)
    if request.HasField("recording"):
        setup = find_fight(request, cancel)
        (planned,) = plan_lineups([(setup.encounter, setup.agent_sides)], setup.effort, pool, cancel)
        recorded = RecordedFight(setup, planned.template)
        return Playback(setup.encounter, planned, recorded.fight, setup.seed, request.fight, cancel, recorded)
    problems = Problems(cancel)
    if request.fight >= limits.FIGHT_NUMBERS:
        problems.add_error("fight", f"fights are numbered from 0 to the limit of {limits.FIGHT_NUMBERS - 1:,}")
    effort = effort_of(request, problems)
    encounter, template, _is_shared = prepare_and_pack(request, problems, chain)
    planned = finish(plan_encounter(Runner(ThreadBackend(pool), cancel), encounter, template, effort))
    return Playback(encounter, planned, copy_setup(planned.template), seed_of(request), request.fight, cancel)
