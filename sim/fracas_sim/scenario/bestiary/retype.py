"""Keeps a `type` and the label in its dice consistent when an override or a study changes only one of them."""

import contextlib
import re

from fracas.v1.abilities_pb2 import Ability, Condition
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.errors import ParseError
from fracas_sim.formats import dice_notation

Typed = Weapon | Ability | Condition

_DAMAGE_WORD = re.compile(rf"\s*({'|'.join(dice_notation.DAMAGE_WORDS)})\b", re.IGNORECASE)


def after_new_damage(part: Typed, old_damage: str) -> None:
    """New dice with a label replace the type. Those with none keep it."""
    with contextlib.suppress(ParseError):  # Validation reports it.
        if _parse(part.damage).type:
            part.ClearField("type")
        elif not part.HasField("type") and (label := _parse(old_damage).type):
            part.type = label


def after_new_type(part: Typed) -> None:
    """The new type replaces the label."""
    with contextlib.suppress(ParseError):
        if (roll := _parse(part.damage)).type:
            word = _DAMAGE_WORD.match(part.damage)
            part.damage = word[1] if word else dice_notation.format_expression(roll._replace(type=""))


def _parse(damage: str) -> dice_notation.Expression:
    return dice_notation.parse_damage(damage, exploding=False, fixed=False)
