"""Events for whoever is watching. When nobody is, they cost nothing."""

from fracas_sim.kernel.events import Event
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import long, watched
from fracas_sim.kernel.state import Body, Fight


@rule
def report(
    fight: Fight, event: Event, who: Body, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0, f: int = 0
) -> None:
    """Log an event, with the figures that `Event` lists for it."""
    if watched() and not fight.search.imagining:
        _append(fight, event, who, (long(a), long(b), long(c), long(d), long(e), long(f)))


@rare
def _append(fight: Fight, event: Event, who: Body, figures: tuple[int, ...]) -> None:
    if fight.logged < len(fight.log):
        entry = fight.log[fight.logged]
        entry.event, entry.who = event.value, who.index
        for place in range(len(figures)):
            entry.figures[place] = figures[place]
    fight.logged += 1  # Even past the end, so that the reader can tell.
