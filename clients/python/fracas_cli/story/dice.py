"""Formats dice rolls."""

import itertools
from collections.abc import Iterable

from fracas.v1.replay_pb2 import Die, Roll


def format_dice(dice: Iterable[Die]) -> str:
    """Such as `d20 [14] - d6 [5 (2)]`. A die that exploded has a !, and one that does not count is in brackets."""
    groups = itertools.groupby(dice, key=lambda die: f"{'-' if die.subtracted else '+'} d{die.faces}")
    return " ".join(f"{kind} [{' '.join(map(_format_face, group))}]" for kind, group in groups).removeprefix("+ ")


def _format_face(die: Die) -> str:
    return f"({die.face})" if die.dropped else f"{die.face}{'!' * die.exploded}"


def format_roll(roll: Roll) -> str:
    """Such as `d6 [6! 2 3] + 1 = 12`."""
    if not roll.dice:
        return str(roll.total)
    bonus = f" {'-' if roll.bonus < 0 else '+'} {abs(roll.bonus)}" if roll.bonus else ""
    return f"{format_dice(roll.dice)}{bonus} = {roll.total}"


def format_rolls(rolls: Iterable[Roll]) -> str:
    """The roll that counts and any that it was kept over, after a colon. Nothing if there are none."""
    shown = [format_roll(roll) for roll in sorted(rolls, key=lambda roll: not roll.kept)]
    others = f", kept over {' and '.join(shown[1:])}" if shown[1:] else ""
    return f": {shown[0]}{others}" if shown else ""
