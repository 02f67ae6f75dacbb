"""Warns when unfinished fights (draws, or an attacker's losses at the round limit, C7) could change an answer."""

from fracas_sim.estimates.result import DRAW_WARNING_SHARE
from fracas_sim.studies.analysis.measures import DRAW, Arm, is_chance
from fracas_sim.studies.analysis.wording import format_value, measure_name


def affect_result(arm: Arm, measure: int, margin: float) -> bool:
    """Whether they are common, or could have raised a chance by more than `margin` if played to a finish."""
    share = _unfinished_share(arm)
    return measure != DRAW and (share > DRAW_WARNING_SHARE or (is_chance(measure) and share > margin))


def describe_outcome(arm: Arm, is_day: bool) -> str:
    if is_day:
        return "days have a fight that is drawn or reaches the round limit"
    is_lost = arm.out_of_time > arm.totals[DRAW]
    return "fights reach the round limit, where the attacker loses" if is_lost else "fights are draws"


def describe(arm: Arm, measure: int, is_day: bool) -> str:
    cause = f"{format_value(DRAW, _unfinished_share(arm))} of the {describe_outcome(arm, is_day)}"
    return f"{cause}, so {measure_name(measure, is_day)} may differ from that of fights played to a finish"


def _unfinished_share(arm: Arm) -> float:
    """Several fights of one day can run out of time, so for days this is an upper bound."""
    return min(1.0, max(arm.totals[DRAW], arm.out_of_time) / arm.fights)
