"""Dice notation: `2d6+1`, `4d6kh3`, `2*(1d6!+2) fire`, `5`, and Dallaire's damage words (D4)."""

from fracas_sim.formats.dice_notation.expression import Dice, Expression, format_expression
from fracas_sim.formats.dice_notation.moments import mean_and_variance
from fracas_sim.formats.dice_notation.parser import (
    DAMAGE_WORDS,
    looks_like_damage,
    looks_like_dice,
    parse,
    parse_damage,
)

__all__ = [
    "DAMAGE_WORDS",
    "Dice",
    "Expression",
    "format_expression",
    "looks_like_damage",
    "looks_like_dice",
    "mean_and_variance",
    "parse",
    "parse_damage",
]
