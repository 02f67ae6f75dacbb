"""A fight is played to a finish, unless it reaches a round limit or makes no progress for too long (C7)."""

from fracas_sim.kernel.compiler.intrinsics import select
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.state import Fight


@inline
def record_progress(fight: Fight, amount: int) -> None:
    """Someone has lost this much health, or an objective has advanced by this much."""
    fight.now.last_progress = select(amount > 0, fight.now.round, fight.now.last_progress)


@inline
def last_round(fight: Fight) -> int:
    """The round after which the fight runs out of time, if there is no more progress."""
    return min(fight.setup.round_limit, fight.now.last_progress + fight.setup.stalemate_rounds)
