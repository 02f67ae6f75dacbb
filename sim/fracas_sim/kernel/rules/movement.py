"""Moving toward a square (C2), at 1 AP a metre (F1)."""

from fracas_sim.kernel.codes import Event
from fracas_sim.kernel.field import square_of
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.action_points import spend_ap
from fracas_sim.kernel.state import Body, Fight


@rule
def move_toward(fight: Fight, mover: Body, to_x: int, to_y: int, metres: int) -> None:
    """With each metre, x and y each step toward the square, or stay once level."""
    x, y = square_of(fight, mover)
    x += max(-metres, min(metres, to_x - x))
    y += max(-metres, min(metres, to_y - y))
    fight.field.x[mover.index], fight.field.y[mover.index] = x, y
    spend_ap(fight, mover, metres)
    if metres > 0:
        report(fight, Event.MOVED, mover, x, y, metres, metres)
