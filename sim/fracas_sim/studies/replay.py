"""One fight of a run, played again by the same kernel with someone watching."""

from collections.abc import Generator, Iterator

from fracas.v1.simulator_pb2 import ReplayRequest, ReplayResponse
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.kernel.codes import Status
from fracas_sim.kernel.records import resize
from fracas_sim.kernel.state import Fight
from fracas_sim.run.slices import actions_per_slice
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN, Encounter, prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems
from fracas_sim.studies.events import Kind, Narrator
from fracas_sim.studies.options import check_engine_version, seed_of

ENTRIES_PER_PAGE = 1_000  # Of the kernel's log: a few milliseconds' work, and far below gRPC's 4 MB.
INITIAL_LOG_LENGTH = 1 << 12  # Entries. It grows for an action that rolls more dice than this.


def open_fight(request: ReplayRequest, cancel: Cancel, shelf: Shelf, log_length: int = 0) -> tuple[Encounter, Fight]:
    """The requested fight, paused at the start of its first turn."""
    check_engine_version(request)
    problems = Problems(cancel)
    if request.fight >= limits.FIGHT_NUMBERS:
        problems.fault("fight", f"fights are numbered from 0 to the limit of {limits.FIGHT_NUMBERS - 1:,}")
    encounter = prepare(request, problems, shelf)
    fight = pack(encounter, cancel)
    fight.now.seed, fight.now.last_number = seed_of(request), request.fight + 1
    _rewind(fight, log_length)
    return encounter, fight


def _rewind(fight: Fight, log_length: int) -> None:
    """Set the fight up from its start, with an empty log."""
    resize(fight, log=log_length)
    fight.logged, fight.now.number, fight.now.begun, fight.now.budget = 0, fight.now.last_number - 1, False, 0
    engine.play(fight)


def take_actions(fight: Fight, actions: int, cancel: Cancel, a_slice: int) -> bool:
    """Play on, and say whether the fight is still going. It never stops inside something that is only imagined."""
    fight.now.budget = actions
    while True:
        fight.search.budget = a_slice
        status = engine.play(fight)
        if not fight.search.is_open:
            return status != Status.DONE
        cancel.check()


def replay(request: ReplayRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> Generator[ReplayResponse, None, None]:
    """The fight's events, a page at a time. Nothing is played ahead of the reader."""
    encounter, fight = open_fight(request, cancel, shelf, INITIAL_LOG_LENGTH)
    narrator, page = Narrator(encounter, fight), ReplayResponse()
    page.events.add(**narrator.first_event())
    for entries, event in enumerate(_entries(fight, narrator, cancel), 1):
        if event:
            page.events.add(**event)
        if entries % ENTRIES_PER_PAGE == 0:
            cancel.check()
            if page.events:
                yield page
                page = ReplayResponse()
    page.events.add(**narrator.last_event())
    yield page


def _entries(fight: Fight, narrator: Narrator, cancel: Cancel) -> Iterator[Kind | None]:
    going, taken, a_slice, log_length = True, 0, actions_per_slice(fight), len(fight.log)
    while going:
        going = take_actions(fight, 1, cancel, a_slice)
        if fight.logged > log_length:  # The dice are seeded, so the same actions are played into a longer log.
            _rewind(fight, log_length := 2 * fight.logged)
            for _ in range(taken):
                cancel.check()
                take_actions(fight, 1, cancel, a_slice)
                fight.logged = 0
            take_actions(fight, 1, cancel, a_slice)
        taken += 1
        yield None
        yield from narrator.read_log()
