"""Bounds on the solver's work, so that a case that is too large is rejected before it takes minutes."""

from tools.exact.errors import UnsupportedCase

MAX_STATES = 20_000  # Different states between turns.
MAX_ATTACKS = 500_000  # Attacks resolved: one for each state, and each way that the dice can fall.
MAX_BRANCHES = 2_000_000  # Uses of those results, over the turns from all states.
MAX_UPDATES = 20_000_000  # Probabilities carried from one state to another, over all rounds.


class WorkBudget:
    """Counts one kind of work, and rejects the case when it passes the limit."""

    def __init__(self, limit: int, unit: str) -> None:
        self._limit, self._unit = limit, unit
        self.count = 0

    def add(self, amount: int) -> None:
        self.count += amount
        if self.count > self._limit:
            raise UnsupportedCase(
                f"too large: over {self._limit:,} {self._unit}; "
                "use fewer combatants, less health or ammunition, or a lower round_limit"
            )
