"""When draws affect a study's answer. A drawn fight is no win, and might have ended in anything."""

from fracas_sim.studies.balance import measures, words
from fracas_sim.studies.balance.measures import DRAW, Arm
from fracas_sim.studies.summary import MANY_DRAWS


def affect(arm: Arm, place: int, margin: float) -> bool:
    """Whether they are many, or enough to raise a chance by more than `margin` had those fights been decided."""
    drawn = arm.mean(DRAW)
    return place != DRAW and (drawn > MANY_DRAWS or (measures.is_chance(place) and drawn > margin))


def in_words(arm: Arm, place: int) -> str:
    share = words.amount(DRAW, arm.mean(DRAW))
    return f"{share} of the fights are draws, so {words.phrase(place)} is not that of fights played to a finish"
