"""The kinds of choice in a plan: the words for their values, and what each value sets in the kernel."""

from collections.abc import Sequence
from typing import NamedTuple

from fracas.v1 import plan_pb2 as pb
from fracas_sim.errors import ParseError
from fracas_sim.kernel.model.enums import ArmourOrder, LuckOrder, TargetOrder
from fracas_sim.kernel.model.plans import CERTAINTY, ChoiceKind, Stance

Distribution = pb.Stance | pb.Priority | pb.Usage | pb.Focus | pb.LuckChoice | pb.ArmourChoice
Shares = tuple[int, ...]  # For each value of a choice, its parts of `CERTAINTY`.

_TOLERANCE = 0.015  # Three thirds may be written as 33% each.


class Kind(NamedTuple):
    packed: ChoiceKind
    settings: dict[str, float]  # By the word for each value. The first is the default.

    @property
    def default(self) -> Shares:
        return (CERTAINTY, *[0] * (len(self.settings) - 1))

    def read(self, message: Distribution) -> Shares:
        """Raises `ParseError` unless its probabilities add up to 1."""
        given = [getattr(message, word) for word in self.settings]
        if not all(0 <= chance <= 1 for chance in given):
            raise ParseError("a probability is from 0 to 1, or from 0% to 100%")
        if not any(given):
            raise ParseError(f"give one of {', '.join(self.settings)}, or a probability for each")
        if abs(sum(given) - 1) > _TOLERANCE:
            raise ParseError(f"these probabilities add up to {sum(given):.0%}, and must add up to 100%")
        return apportion(given, CERTAINTY)

    def write(self, shares: Shares, message: Distribution) -> None:
        for word, share in zip(self.settings, shares, strict=True):
            if share:
                setattr(message, word, share / CERTAINTY)


def apportion(weights: Sequence[float], whole: int) -> Shares:
    """Whole numbers in proportion to the weights. The largest takes what rounding leaves over."""
    parts = [round(whole * weight / sum(weights)) for weight in weights]
    parts[parts.index(max(parts))] += whole - sum(parts)
    return tuple(parts)


STANCE = Kind(ChoiceKind.STANCE, {stance.name.lower(): stance or -1 for stance in Stance})
PRIORITY = Kind(ChoiceKind.PRIORITY, {"judged": 1, "last": 0.25, "later": 0.5, "sooner": 2, "first": 4})
USAGE = Kind(ChoiceKind.USAGE, {"judged": 1, "never": 0, "sparingly": 0.55, "readily": 1.7, "eagerly": 3})
FOCUS = Kind(
    ChoiceKind.FOCUS, {"judged": TargetOrder.BEST, "nearest": TargetOrder.NEAREST, "weakest": TargetOrder.WEAKEST}
)
LUCK = Kind(ChoiceKind.LUCK, {"judged": LuckOrder.JUDGED} | {order.name.lower(): order for order in LuckOrder})
ARMOUR = Kind(
    ChoiceKind.ARMOUR,
    {"to_save_health": ArmourOrder.TO_SAVE_HEALTH} | {order.name.lower(): order for order in ArmourOrder},
)
