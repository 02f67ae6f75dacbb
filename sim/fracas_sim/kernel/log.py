"""Logs events for a replay. In builds without logging, the calls are compiled out."""

from fracas_sim.kernel.compiler.intrinsics import i64, logging_enabled
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Event, ModifierKind, ModifierSource
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def log_event(
    fight: Fight, event: Event, who: Combatant, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0, f: int = 0
) -> None:
    """Log an event, with the values that `Event` lists for it."""
    if logging_enabled() and not fight.search.in_rollout:
        _append(fight, event, who, (i64(a), i64(b), i64(c), i64(d), i64(e), i64(f)))


@inline
def itemise(
    fight: Fight, who: Combatant, source: ModifierSource, kind: ModifierKind, amount: int, number: int = 0
) -> int:
    """Log a modifier of the next roll, unless it is 0, and return it. `number` names an attribute or a condition."""
    if logging_enabled() and amount != 0:
        log_event(fight, Event.MODIFIER, who, source.value, kind.value, amount, number)
    return amount


@noinline
def _append(fight: Fight, event: Event, who: Combatant, values: tuple[int, ...]) -> None:
    if fight.logged < len(fight.log):
        entry = fight.log[fight.logged]
        entry.event, entry.combatant = event.value, who.index
        for index in range(len(values)):
            entry.values[index] = values[index]
    fight.logged += 1  # Even past the end, so that the reader can detect an overflow.
