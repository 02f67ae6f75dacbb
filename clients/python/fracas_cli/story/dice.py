"""Dice as they fell."""

import itertools
from collections.abc import Iterable

from fracas.v1.replay_pb2 import Die, Roll


def show_dice(dice: Iterable[Die]) -> str:
    """Such as `d20 [14] - d6 [5 (2)]`. A die that exploded has a !, and one that does not count is in brackets."""
    groups = itertools.groupby(dice, key=lambda die: f"{'-' if die.subtracted else '+'} d{die.faces}")
    return " ".join(f"{kind} [{' '.join(map(_face, alike))}]" for kind, alike in groups).removeprefix("+ ")


def _face(die: Die) -> str:
    return f"({die.face})" if die.dropped else f"{die.face}{'!' * die.exploded}"


def show_roll(roll: Roll) -> str:
    """Such as `d6 [6! 2 3] + 1 = 12`."""
    if not roll.dice:
        return str(roll.total)
    bonus = f" {'-' if roll.bonus < 0 else '+'} {abs(roll.bonus)}" if roll.bonus else ""
    return f"{show_dice(roll.dice)}{bonus} = {roll.total}"


def show_rolls(rolls: Iterable[Roll]) -> str:
    """The roll that counts and any that it was kept over, after a colon. Nothing if there are none."""
    shown = [show_roll(roll) for roll in sorted(rolls, key=lambda roll: not roll.kept)]
    others = f", kept over {' and '.join(shown[1:])}" if shown[1:] else ""
    return f": {shown[0]}{others}" if shown else ""
