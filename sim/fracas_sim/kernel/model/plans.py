"""A plan as the kernel holds it: choices, each with a probability for its values, from which every fight draws."""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Float32, Int32, Int64, UInt16, UInt64, record
from fracas_sim.kernel.model.setup import FISTS, MUTATION

VALUES: Final = 5  # The most that a choice has.
CERTAINTY: Final = 10_000  # Probabilities are whole parts of this.
FULL_STRENGTH: Final = 1 << 10

# What a combatant can use is numbered: its weapons and fists from 0, then these.
FIRST_ABILITY: Final = FISTS + 1
OBJECTIVES: Final = FIRST_ABILITY + MUTATION + 1


class ChoiceKind(IntEnum):
    """A member's choices are packed after its side's, so that they can replace them."""

    PRIORITY = 0
    STANCE = 1
    USAGE = 2
    FOCUS = 3
    ARMOUR = 4
    LUCK = 5


class Stance(IntEnum):
    JUDGED = 0
    CHARGE = 1
    HOLD = 2
    GIVE_GROUND = 3
    KEEP_AWAY = 4


@record()
class Preferences:
    """What a combatant has drawn from its side's plan."""

    stance: UInt16
    use_factors: Annotated[list[Float32], OBJECTIVES + 1]  # Each multiplies the value of using something.


@record()
class Choice:
    kind: UInt16
    subject: UInt16  # The side that gives a priority, or what is used.
    first: UInt16  # It applies to the combatants from this one to `last`.
    last: UInt16
    key: UInt64  # Its draws depend on this, and not on its place in the list, so variants of a scenario share them.
    cumulative: Annotated[list[Int32], VALUES]  # The probability of each value or an earlier one.
    settings: Annotated[list[Float32], VALUES]  # What each value sets. If negative, it leaves things as they are.


@record()
class TrialResult:
    """How one fight of self-play ended."""

    winner: Int32
    rounds: Int32
    turns: Int32
    strength: Annotated[list[Int32], limits.SIDES]  # The part of `FULL_STRENGTH` that each side has left.


@record()
class Trials:
    """Where self-play records its fights, from `first` on. It is empty for counted fights."""

    first: Int64
    results: list[TrialResult]
    draws: list[UInt16]  # For each fight in turn, the value of every choice.
