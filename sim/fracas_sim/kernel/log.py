"""Events for whoever is watching. When nobody is, they cost nothing."""

from fracas_sim.kernel.codes import Event
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import watched
from fracas_sim.kernel.state import LOG_LENGTH, Body, Fight


@rule
def report(fight: Fight, event: Event, who: Body, a: int = 0, b: int = 0, c: int = 0, d: int = 0) -> None:
    """Log an event, with the figures that `Event` lists for it."""
    if watched():
        _append(fight, event, who, a, b, c, d)


@rare
def _append(fight: Fight, event: Event, who: Body, a: int, b: int, c: int, d: int) -> None:
    log = fight.log
    if log.length < LOG_LENGTH:
        entry = log.entries[log.length]
        entry.event, entry.who = event.value, who.index
        entry.figures[0], entry.figures[1], entry.figures[2], entry.figures[3] = a, b, c, d
    log.length += 1  # Even past the end, so that the reader can tell.
