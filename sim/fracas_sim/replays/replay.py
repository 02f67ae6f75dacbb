"""One fight of a run, played again by the same kernel with logging on."""

from collections.abc import Generator, Iterator

from fracas.v1.simulator_pb2 import ReplayRequest, ReplayResponse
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
from fracas_sim.kernel.model.enums import Status
from fracas_sim.kernel.model.state import Fight, copy_setup
from fracas_sim.planning.encounters import plan_encounter
from fracas_sim.replays.events import EventDecoder, Fields
from fracas_sim.request_options import check_engine_version, effort_of, seed_of
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.cache import prepare_and_pack
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES, Encounter

ENTRIES_PER_PAGE = 1_000  # Of the kernel's log: a few milliseconds' work, and far below gRPC's 4 MB.
INITIAL_LOG_LENGTH = 1 << 12  # Entries. It grows for an action that rolls more dice than this.
MAX_LOG_LENGTH = 1 << 21


def open_fight(
    request: ReplayRequest, pool: ThreadPool, cancel: Cancel, chain: BestiaryChain, log_length: int = 0
) -> tuple[Encounter, Fight, int | None]:
    """The requested fight, paused at the start of its first turn, with the effort of its plans if it needed any."""
    check_engine_version(request)
    problems = Problems(cancel)
    if request.fight >= limits.FIGHT_NUMBERS:
        problems.add_error("fight", f"fights are numbered from 0 to the limit of {limits.FIGHT_NUMBERS - 1:,}")
    effort = effort_of(request, problems)
    encounter, template = prepare_and_pack(request, problems, chain)
    planned = finish(plan_encounter(Runner(ThreadBackend(pool), cancel), encounter, template, effort))
    fight = copy_setup(planned.template)
    fight.now.seed, fight.now.last_number = seed_of(request), request.fight + 1
    _rewind(fight, log_length)
    return encounter, fight, planned.effort


def _rewind(fight: Fight, log_length: int) -> None:
    """Set the fight up from its start, with an empty log."""
    resize(fight, log=log_length)
    fight.logged, fight.now.number, fight.now.started, fight.now.budget = 0, fight.now.last_number - 1, False, 0
    loader.play(fight)


def take_actions(fight: Fight, actions: int, cancel: Cancel, slice_budget: int) -> bool:
    """Play that many actions, and return whether the fight goes on. It never stops inside a rollout."""
    fight.now.budget = actions
    while True:
        fight.search.budget = slice_budget
        status = loader.play(fight)
        if not fight.search.is_running:
            return status != Status.DONE
        cancel.check()


def replay(
    request: ReplayRequest, pool: ThreadPool, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> Generator[ReplayResponse, None, None]:
    """The fight's events, a page at a time. Nothing is played ahead of the reader."""
    encounter, fight, effort = open_fight(request, pool, cancel, chain, INITIAL_LOG_LENGTH)
    decoder, page = EventDecoder(encounter, fight), ReplayResponse()
    page.events.add(**decoder.first_event(effort))
    for entries, event in enumerate(_play_and_decode(fight, decoder, cancel), 1):
        if event:
            page.events.add(**event)
        if entries % ENTRIES_PER_PAGE == 0:
            cancel.check()
            if page.events:
                yield page
                page = ReplayResponse()
    page.events.add(**decoder.last_event())
    yield page


def _play_and_decode(fight: Fight, decoder: EventDecoder, cancel: Cancel) -> Iterator[Fields | None]:
    is_running, taken, slice_budget, log_length = True, 0, actions_per_slice(fight), len(fight.log)
    while is_running:
        is_running = take_actions(fight, 1, cancel, slice_budget)
        if fight.logged > MAX_LOG_LENGTH:
            raise invalid_input(
                f"one action of this fight has over {MAX_LOG_LENGTH:,} dice and events, too many to replay"
            )
        if fight.logged > log_length:  # The dice are seeded, so the same actions are played into a longer log.
            _rewind(fight, log_length := min(2 * fight.logged, MAX_LOG_LENGTH))
            for _ in range(taken):
                cancel.check()
                take_actions(fight, 1, cancel, slice_budget)
                fight.logged = 0
            take_actions(fight, 1, cancel, slice_budget)
        taken += 1
        yield None
        yield from decoder.read_log()
