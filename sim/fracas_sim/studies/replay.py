"""One fight of a run, played again by the same kernel with someone watching."""

from collections.abc import Generator

from fracas.v1.simulator_pb2 import ReplayRequest, ReplayResponse
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.kernel.codes import Status
from fracas_sim.kernel.state import Fight
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN, Encounter, prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems
from fracas_sim.studies.events import Narrator
from fracas_sim.studies.options import check_engine_version, seed_of

ENTRIES_PER_PAGE = 1_000  # Of the kernel's log: a few milliseconds' work, and far below gRPC's 4 MB.


def open_fight(request: ReplayRequest, cancel: Cancel, shelf: Shelf, *, watched: bool) -> tuple[Encounter, Fight]:
    """The requested fight, paused at the start of its first turn."""
    check_engine_version(request)
    problems = Problems(cancel)
    if request.fight >= limits.FIGHT_NUMBERS:
        problems.fault("fight", f"fights are numbered from 0 to the limit of {limits.FIGHT_NUMBERS - 1:,}")
    encounter = prepare(request, problems, shelf)
    fight = pack(encounter, cancel)
    fight.setup.watched = watched
    fight.now.seed, fight.now.number, fight.now.last_number = seed_of(request), request.fight, request.fight + 1
    engine.play(fight)
    return encounter, fight


def take_actions(fight: Fight, actions: int) -> bool:
    """Play on, and say whether the fight is still going."""
    fight.now.budget = actions
    return engine.play(fight) != Status.DONE


def replay(request: ReplayRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> Generator[ReplayResponse, None, None]:
    """The fight's events, a page at a time. Nothing is played ahead of the reader."""
    encounter, fight = open_fight(request, cancel, shelf, watched=True)
    narrator, page, entries = Narrator(encounter, fight), ReplayResponse(), 0
    narrator.begin(page)
    going = True
    while going:
        going = take_actions(fight, 1)
        entries += 1 + narrator.read_log(page)
        if entries >= ENTRIES_PER_PAGE:
            cancel.check()
            yield page
            page, entries = ReplayResponse(), 0
    narrator.end(page)
    yield page
