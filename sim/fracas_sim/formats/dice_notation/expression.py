"""The form to which all dice notation reduces: a sum of multiples of dice, and a flat bonus."""

from typing import NamedTuple


class Dice(NamedTuple):
    """Like dice. Each has its first face rerolled and then explodes, and then some are kept and multiplied."""

    number: int
    faces: int
    explodes: bool
    factor: int = 1  # Signed, and never 0.
    keep: int = 0  # 0 for all, k for the highest k, and -k for the lowest k.
    reroll_low: int = 0  # The faces from `reroll_low` to `reroll_high` are rolled again. Both are 0 for none.
    reroll_high: int = 0
    rerolls_again: bool = False  # Until the face is outside that range, and not just once.

    @property
    def subtracted(self) -> bool:
        return self.factor < 0


class Expression(NamedTuple):
    dice: tuple[Dice, ...]
    bonus: int
    type: str = ""  # The damage type, as typed.


def format_expression(expression: Expression) -> str:
    """Notation that parses back to the same expression."""
    terms = "".join(map(_format_dice, expression.dice))
    text = (terms + (f"{expression.bonus:+}" if expression.bonus or not terms else "")).removeprefix("+")
    return f"({text})[{expression.type}]" if expression.type else text


def _format_dice(dice: Dice) -> str:
    text = "-" if dice.subtracted else "+"
    text += f"{abs(dice.factor)}*" * (abs(dice.factor) > 1) + f"{dice.number}d{dice.faces}"
    if low := dice.reroll_low:
        text += "rr" if dice.rerolls_again else "r"
        text += str(low) if low == dice.reroll_high else f"<={dice.reroll_high}" if low == 1 else f">={low}"
    text += "!" * dice.explodes
    return text + (f"k{'h' if dice.keep > 0 else 'l'}{abs(dice.keep)}" if dice.keep else "")
