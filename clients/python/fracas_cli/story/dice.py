"""Formats dice rolls."""

import itertools
from collections.abc import Iterable

from fracas.v1.replay_pb2 import Die, Roll
from fracas.v1.rules_pb2 import HouseRules
from fracas_cli.story.modifiers import roll_modifiers
from fracas_cli.story.state import in_brackets


def format_dice(dice: Iterable[Die]) -> str:
    """Such as `d20 [14] - 2 x d6 [5 (2)]`.

    A die that exploded has a !, one that was rerolled has an r, and one that does not count is in brackets.
    """
    groups = itertools.groupby(dice, key=_format_kind)
    return " ".join(f"{kind} [{' '.join(map(_format_face, group))}]" for kind, group in groups).removeprefix("+ ")


def _format_kind(die: Die) -> str:
    times = f"{die.multiplier} x " * die.HasField("multiplier")
    return f"{'-' if die.subtracted else '+'} {times}d{die.faces}"


def _format_face(die: Die) -> str:
    face = f"{die.face}{'!' * die.exploded}{'r' * die.rerolled}"
    return f"({face})" if die.dropped else face


def _format_sum(roll: Roll) -> str:
    """Such as `d6 [6! 2 3] + 1 = 12`."""
    if not roll.dice:
        return str(roll.total)
    bonus = f" {'-' if roll.bonus < 0 else '+'} {abs(roll.bonus)}" if roll.bonus else ""
    return f"{format_dice(roll.dice)}{bonus} = {roll.total}"


def format_rolls(rolls: Iterable[Roll], rules: HouseRules) -> str:
    """After a colon, the roll that counts, any that it was kept over, and its modifiers. Nothing if there are none."""
    ordered = sorted(rolls, key=lambda roll: not roll.kept)
    if not ordered:
        return ""
    kept, *discarded = map(_format_sum, ordered)
    others = f", kept over {' and '.join(discarded)}" if discarded else ""
    return f": {kept}{others}{in_brackets(*roll_modifiers(ordered[0], rules))}"
