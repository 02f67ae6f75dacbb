"""An option is one way to spend the rest of a turn, as a list of actions."""

from typing import Final, NamedTuple

from fracas_sim.kernel.model.action_kinds import ActionKind


class Step(NamedTuple):
    """An action of the kernel's, with a move given by its square alone."""

    kind: int
    target: int = 0
    slot: int = 0
    x: int = 0
    y: int = 0


Option = tuple[Step, ...]
"""One that does not end the turn leaves the rest of it to `tactical`."""

END_TURN: Final = Step(ActionKind.END_TURN.value)
