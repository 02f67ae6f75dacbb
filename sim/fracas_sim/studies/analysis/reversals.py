"""Checks whether a conclusion holds in every setting, and whether the best variant is clearly the best."""

from collections.abc import Iterator, Sequence

from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR
from fracas_sim.errors import join_names
from fracas_sim.statistics import bonferroni
from fracas_sim.studies.analysis.measures import Arm, ConfidenceInterval, benefit_sign, is_chance
from fracas_sim.studies.analysis.wording import format_difference, measure_name, quote_label
from fracas_sim.studies.variants.repeats import Repeats, Setting

NEGLIGIBLE = 0.01  # Absolute for a chance, and relative to the baseline for any other measure.
MAX_WARNINGS = 10

_EffectsBySign = dict[int, list[tuple[ConfidenceInterval, Setting]]]  # The key is 1, -1, or 0 for negligible.


def find_reversals(names: list[str], factors: list[float], repeats: Repeats) -> list[str]:
    """A warning for each variant whose effect changes sign, vanishes or appears between settings.

    `names` and `factors` leave out the baseline variant. A factor converts a difference into the effect to report.
    The confidence is corrected for all the settings and variants, so that more repeats bring no more false alarms.
    """
    settings, measure, confidence = repeats.played, repeats.measure, repeats.spec.study.confidence
    strict, found = bonferroni(confidence, len(names) * len(settings)), []
    arms_by_setting = [setting.arms for setting in settings]
    for number, (name, factor) in enumerate(zip(names, factors, strict=True), 1):
        repeats.spec.problems.cancel.check()
        by_sign: _EffectsBySign = {}
        own_arms = [arms[number] for arms in arms_by_setting]
        for setting, arms, arm in zip(settings, arms_by_setting, own_arms, strict=True):
            small = NEGLIGIBLE * (1 if is_chance(measure) else arms[0].mean(measure))
            _, low, high = arm.difference(measure, strict)
            sign = 0 if -small <= low <= high <= small else 1 if low > 0 else -1 if high < 0 else None
            if sign is not None:
                by_sign.setdefault(sign, []).append((arm.difference(measure, confidence).scaled(factor), setting))
        if len(by_sign) == 1 and 0 not in by_sign and _emerges_in_a_repeat(own_arms, measure, strict):
            by_sign = {0: [(own_arms[0].difference(measure, confidence).scaled(factor), settings[0])], **by_sign}
        if len(by_sign) > 1:
            found.append(
                (len(by_sign.keys() & {1, -1}), _describe_reversal(name, by_sign, measure, repeats.spec.is_day))
            )
    return [sentence for _, sentence in sorted(found, key=lambda entry: -entry[0])][:MAX_WARNINGS]


def _emerges_in_a_repeat(arms: list[Arm], measure: int, strict: float) -> bool:
    """Whether the difference is unclear as written, and clearly different from that in some other setting."""
    written, *others = (arm.difference(measure, strict) for arm in arms)
    return written.direction == DIRECTION_UNCLEAR and any(s.low > written.high or s.high < written.low for s in others)


def _describe_reversal(name: str, by_sign: _EffectsBySign, measure: int, is_day: bool) -> str:
    is_reversed = 1 in by_sign and -1 in by_sign
    groups = [effects for sign, effects in by_sign.items() if sign or not is_reversed]
    largest = [max(effects, key=lambda effect: abs(effect[0].value)) for effects in groups]
    first, second = (f"{format_difference(measure, interval)} {setting}" for interval, setting in largest)
    how = "is reversed" if is_reversed else "does not always hold"
    return (
        f"the conclusion {how}: {quote_label(name)} changes {measure_name(measure, is_day)} by {first}, but by {second}"
    )


def find_rank_change(names: list[str], factors: list[float], repeats: Repeats) -> Iterator[str]:
    """A warning if the best variant as written, other than the baseline, is clearly beaten in some setting."""
    settings, measure, confidence = repeats.played, repeats.measure, repeats.spec.study.confidence
    strict, sign = bonferroni(confidence, len(names) * len(settings)), benefit_sign(measure)

    def benefits(setting: Setting) -> list[ConfidenceInterval]:
        repeats.spec.problems.cancel.check()
        return [a.difference(measure, strict).scaled(f * sign) for a, f in zip(setting.arms[1:], factors, strict=False)]

    if len(names) > 1 and len(settings) > 1:
        best = (written := benefits(settings[0])).index(max(written))
        for setting in settings[1:]:
            if (other := max(intervals := benefits(setting))).low > intervals[best].high:
                rival = quote_label(names[intervals.index(other)])
                yield f"the order changes: {quote_label(names[best])} leads as written, but {rival} beats it {setting}"
                return


def describe_near_ties(names: Sequence[str], benefits: Sequence[ConfidenceInterval], best: int) -> str:
    """A sentence that names the variants whose intervals overlap the best one's, or "" if none does."""
    close = [quote_label(name) for n, name in enumerate(names) if n != best and benefits[n].high >= benefits[best].low]
    return f" But {join_names(close, 3)} may be as good." if close else ""
