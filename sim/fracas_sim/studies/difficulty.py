"""The difficulty label, which depends only on the party's chance to win."""

from fracas.v1.estimate_pb2 import Chance, Difficulty, Estimate
from fracas_sim.scenario.spelling import enum_word
from fracas_sim.studies.statistics import most_unseen

BANDS = (
    (0.97, Difficulty.LABEL_TRIVIAL),
    (0.85, Difficulty.LABEL_EASY),
    (0.65, Difficulty.LABEL_MODERATE),
    (0.40, Difficulty.LABEL_HARD),
    (0.15, Difficulty.LABEL_DEADLY),
    (0.0, Difficulty.LABEL_HOPELESS),
)
MOST_DRAWS = 0.10


def band(chance: float) -> Difficulty.Label.ValueType:
    return next(label for floor, label in BANDS if chance >= floor)


def rate(estimate: Estimate) -> Difficulty:
    def share(chance: Chance) -> str:
        return in_words(chance, estimate.fights, estimate.confidence)

    party, win = estimate.sides[0], estimate.sides[0].win
    if estimate.draw.value > MOST_DRAWS:
        reason = f"{share(estimate.draw)} fights are draws, too many for a chance to win to say how hard this is."
        return Difficulty(label=Difficulty.LABEL_WITHHELD, reason=reason[0].upper() + reason[1:])
    reason = (
        f"The party ({party.name}) wins {share(win)} fights, "
        f"loses someone in {share(estimate.lose_anyone)} them and is wiped out in {share(estimate.wipe)} them"
    )
    ends = [enum_word(Difficulty.Label.DESCRIPTOR, band(end)) for end in (win.high, win.low)]
    borderline = ends[0] != ends[1]
    if borderline:
        reason += f"; the interval reaches from {ends[0]} to {ends[1]}"
    return Difficulty(label=band(win.value), borderline=borderline, reason=reason + ".")


def in_words(chance: Chance, fights: int, confidence: float) -> str:
    """Such as "69% of". What never or always happened is not called certain, but bounded by the rule of three."""
    if chance.value in (0, 1):
        bound = most_unseen(confidence)
        if fights <= bound:
            return f"{round(chance.value * fights)} in {fights} of"
        return f"{'all but ' if chance.value else ''}under {bound} in {fights:,} of"
    if 0.01 <= chance.value <= 0.99:
        return f"{chance.value:.0%} of"
    return "under 1% of" if chance.value < 0.5 else "over 99% of"
