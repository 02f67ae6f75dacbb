"""When draws affect a study's answer. Such a fight might have ended in anything, as might one lost on time (C7)."""

from fracas_sim.studies.balance import measures, words
from fracas_sim.studies.balance.measures import DRAW, Arm
from fracas_sim.studies.summary import MANY_DRAWS


def affect(arm: Arm, place: int, margin: float) -> bool:
    """Whether they are many, or enough to raise a chance by more than `margin` had those fights been decided."""
    share = _share(arm)
    return place != DRAW and (share > MANY_DRAWS or (measures.is_chance(place) and share > margin))


def outcome(arm: Arm) -> str:
    return "reach the round limit, where the attacker loses" if arm.out_of_time > arm.totals[DRAW] else "are draws"


def in_words(arm: Arm, place: int) -> str:
    share = words.amount(DRAW, _share(arm))
    return f"{share} of the fights {outcome(arm)}, so {words.phrase(place)} is not that of fights played to a finish"


def _share(arm: Arm) -> float:
    return max(arm.totals[DRAW], arm.out_of_time) / arm.fights
