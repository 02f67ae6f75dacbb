"""The sentence or two with which advice and a review begin."""

from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.estimate_pb2 import Chance

MAX_WIDTH = 0.3  # A chance with a wider interval is given as that interval.


def summarise_advice(advice: Advice) -> str:
    best, *others = advice.options
    text = f"{advice.actor.label}: {_as_clause(best.description)}."
    text += f" The chance to win is then {_chance(best.win)}."
    if not others:
        return text + " No other option that was tried made any difference." * (advice.considered > 1)
    if not (close := [option for option in others if not option.is_worse]):
        return f"{text} The next best is {_points(others[0].gap.value)} behind."
    which = "One other option" if len(close) == 1 else f"{len(close)} other options"
    most = _points(max(option.gap.high for option in close))
    return f"{text} {which} cannot be told apart from it, and would give up {most} at most."


def summarise_review(review: Review) -> str:
    outcome = "won" if review.winner == review.side else "lost" if review.HasField("winner") else "drew"
    outcome = "forfeited" if review.forfeited else outcome
    decisions = f"{review.decisions:,} decision{'s' * (review.decisions != 1)}"
    if not review.decisions:
        return f"{review.side} {outcome}. It made no decision."
    if not review.mistakes:
        luck = " So its dice or its odds were to blame, or many small errors." * (outcome == "lost")
        return f"{review.side} {outcome}. None of its {decisions} was found to be clearly worse than another.{luck}"
    worst = review.mistakes[0]
    return (
        f"{review.side} {outcome}. Of its {decisions}, the most costly gave up {_points(worst.cost.value)} of its "
        f"chance to win. In round {worst.round}, {worst.actor.label} chose to {_as_clause(worst.description)}. "
        f"It was better to {_as_clause(worst.better.description)}."
    )


def _as_clause(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:-1]


def _chance(win: Chance) -> str:
    return f"from {win.low:.0%} to {win.high:.0%}" if win.high - win.low > MAX_WIDTH else _percent(win.value)


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _points(gap: float) -> str:
    return f"{100 * gap:.1f} points"
