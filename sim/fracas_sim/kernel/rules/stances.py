"""Aiming and dodging (D2), and all else that makes one attack easier or harder."""

from typing import Final

from fracas_sim.kernel.codes import Turn
from fracas_sim.kernel.features import extra_of
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.rules.ground import worth_of_cover
from fracas_sim.kernel.state import Body, Fight

AIM: Final = 2
DODGE: Final = 2


@rule
def can_aim(fight: Fight) -> bool:
    return (fight.setup.turn == Turn.TWO_ACTIONS) & (fight.now.aim == 0)


@rule
def take_aim(fight: Fight) -> None:
    fight.now.aim = AIM


@rule
def can_dodge(fight: Fight, actor: Body) -> bool:
    return (fight.setup.turn == Turn.TWO_ACTIONS) & (not extra_of(fight, actor).dodging)


@rule
def dodge(fight: Fight, actor: Body) -> None:
    extra_of(fight, actor).dodging = True


@rule
def hindrance(fight: Fight, target: Body, covered: bool) -> int:
    """What is added to the number to hit, or where attacks always hit, taken off the damage."""
    extra = extra_of(fight, target)
    return extra.defence + extra.guard + DODGE * extra.dodging + covered * worth_of_cover(fight)


@rule
def drop_stances(fight: Fight, target: Body) -> None:
    """An aim, a dodge and a stunt's guard each count for one attack."""
    extra = extra_of(fight, target)
    fight.now.aim, extra.dodging, extra.guard = 0, False, 0
