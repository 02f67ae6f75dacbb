"""Warns when unfinished fights (draws, or an attacker's losses at the round limit, C7) could change an answer."""

from fracas_sim.estimates.result import DRAW_WARNING_SHARE
from fracas_sim.studies.analysis.measures import DRAW, Arm, is_chance
from fracas_sim.studies.analysis.wording import format_value, measure_name


def affect_result(arm: Arm, measure: int, margin: float) -> bool:
    """Whether they are common, or could have raised a chance by more than `margin` if played to a finish."""
    share = _unfinished_share(arm)
    return measure != DRAW and (share > DRAW_WARNING_SHARE or (is_chance(measure) and share > margin))


def describe_outcome(arm: Arm) -> str:
    return "reach the round limit, where the attacker loses" if arm.out_of_time > arm.totals[DRAW] else "are draws"


def describe(arm: Arm, measure: int) -> str:
    cause = f"{format_value(DRAW, _unfinished_share(arm))} of the fights {describe_outcome(arm)}"
    return f"{cause}, so {measure_name(measure)} may differ from that of fights played to a finish"


def _unfinished_share(arm: Arm) -> float:
    return max(arm.totals[DRAW], arm.out_of_time) / arm.fights
