"""Dice, and the chances of what they roll."""

from functools import cache
from typing import NamedTuple

from tools.exact.distributions import Distribution, certain, negate, total, uniform

MIN_EXPLOSION_CHANCE = 1e-15  # A chain of explosions is followed until it is this unlikely.


class Die(NamedTuple):
    faces: int
    explodes: bool = False
    subtracted: bool = False


class Dice(NamedTuple):
    """Such as 2d6+1."""

    dice: tuple[Die, ...] = ()
    bonus: int = 0


@cache
def die(faces: int) -> Distribution[int]:
    return uniform(range(1, faces + 1))


def exploding_die(faces: int) -> Distribution[int]:
    """F3: on its top face, roll it again and add."""
    chances, subtotal, chain_chance = {}, 0, 1.0
    while chain_chance > MIN_EXPLOSION_CHANCE:
        chain_chance /= faces
        chances.update({subtotal + face: chain_chance for face in range(1, faces)})
        subtotal += faces
    return {**chances, subtotal: chain_chance}


@cache
def dice_distribution(dice: Dice) -> Distribution[int]:
    """C9: dice explode, subtracted ones too, and a flat bonus never does."""
    terms = [certain(dice.bonus)]
    for faces, explodes, subtracted in dice.dice:
        term = exploding_die(faces) if explodes else die(faces)
        terms.append(negate(term) if subtracted else term)
    return total(*terms)


def step_dice(top: int) -> Dice:
    """S1: the step of the ladder none, d2 ... d12, d12+d2 ... d12+d12 whose top faces add up to `top`."""
    return Dice(tuple(Die(faces) for faces in (min(top, 12), top - 12) if faces > 0))
