"""One fight of a run, a match or a tournament, as pages of events."""

from collections.abc import Generator, Iterator

from fracas.v1.simulator_pb2 import ReplayRequest, ReplayResponse
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.replays.events import EventDecoder, Fields
from fracas_sim.replays.playback import Playback, open_playback
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES

ENTRIES_PER_PAGE = 1_000  # Of the kernel's log: a few milliseconds' work, and far below gRPC's 4 MB.


def replay(
    request: ReplayRequest, pool: ThreadPool, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> Generator[ReplayResponse, None, None]:
    """The fight's events, a page at a time. Nothing is played ahead of the reader."""
    yield from replay_pages(open_playback(request, pool, cancel, chain), cancel)


def replay_pages(playback: Playback, cancel: Cancel) -> Iterator[ReplayResponse]:
    """All the events of a playback that has not yet taken a step."""
    decoder, page = EventDecoder(playback.encounter, playback.fight), ReplayResponse()
    started = page.events.add(**decoder.first_event(playback.effort)).fight_started
    started.fight = playback.number
    started.players.extend(playback.players)
    for entries, event in enumerate(_play_and_decode(playback, decoder), 1):
        if event:
            page.events.add(**event)
        if entries % ENTRIES_PER_PAGE == 0:
            cancel.check()
            if page.events:
                yield page
                page = ReplayResponse()
    page.events.add(**decoder.last_event(playback.forfeited_by, playback.forfeit_cause))
    yield page


def _play_and_decode(playback: Playback, decoder: EventDecoder) -> Iterator[Fields | None]:
    yield from decoder.read_log()
    while not playback.is_finished:
        playback.step()
        yield None
        yield from decoder.read_log()
