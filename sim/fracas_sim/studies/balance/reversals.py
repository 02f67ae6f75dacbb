"""Whether a conclusion holds in every setting."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario.problems import quote
from fracas_sim.studies.balance import words
from fracas_sim.studies.balance.measures import Arm, Span, for_all, is_chance
from fracas_sim.studies.balance.repeats import Setting

NEXT_TO_NOTHING = 0.01  # Of a chance, or as a share of any other measure.
MOST_WARNINGS = 10


def reversals(
    names: list[str], factors: list[float], settings: list[Setting], place: int, confidence: float, cancel: Cancel
) -> list[str]:
    """A sentence for each conclusion that changes. `factors` turn the later variants' differences into their effects.

    Only what is clear in all the settings and variants together counts, so that many repeats raise no false alarm.
    """
    strict, arms = for_all(confidence, len(names) * len(settings)), [setting.arms for setting in settings]
    found = []
    for number, (name, factor) in enumerate(zip(names, factors, strict=True), 1):
        cancel.check()
        kinds: dict[int, list[tuple[Span, Setting]]] = {}
        for setting, played in zip(settings, arms, strict=True):
            small = NEXT_TO_NOTHING * (1 if is_chance(place) else played[0].mean(place))
            _, low, high = played[number].difference(place, strict)
            kind = 0 if -small <= low <= high <= small else 1 if low > 0 else -1 if high < 0 else None
            if kind is not None:
                kinds.setdefault(kind, []).append((played[number].difference(place, confidence).times(factor), setting))
        if len(kinds) == 1 and 0 not in kinds and _appears([played[number] for played in arms], place, strict):
            kinds = {0: [(arms[0][number].difference(place, confidence).times(factor), settings[0])], **kinds}
        if len(kinds) > 1:
            found.append((len(kinds.keys() & {1, -1}), _in_words(name, kinds, place)))
    return [sentence for _, sentence in sorted(found, key=lambda entry: -entry[0])][:MOST_WARNINGS]


def _appears(arms: list[Arm], place: int, strict: float) -> bool:
    """Whether a difference that is not clear as written is clearly another in some setting."""
    written, *others = (arm.difference(place, strict) for arm in arms)
    return written.direction == DIRECTION_UNCLEAR and any(s.low > written.high or s.high < written.low for s in others)


def _in_words(name: str, kinds: dict[int, list[tuple[Span, Setting]]], place: int) -> str:
    is_reversed = 1 in kinds and -1 in kinds
    ends = [max(cases, key=lambda case: abs(case[0].value)) for kind, cases in kinds.items() if kind or not is_reversed]
    first, second = (f"{words.gap(place, span)} {setting}" for span, setting in ends)
    how = "is reversed" if is_reversed else "does not always hold"
    return f"the conclusion {how}: {quote(name)} changes {words.phrase(place)} by {first}, but by {second}"


def upsets(
    names: list[str], factors: list[float], settings: list[Setting], place: int, confidence: float, cancel: Cancel
) -> Iterator[str]:
    """A sentence if the best of the later variants, as written, is clearly beaten by another in some setting."""
    strict = for_all(confidence, len(names) * len(settings))

    def merits(setting: Setting) -> list[Span]:
        cancel.check()
        arms = setting.arms[1:]
        return [a.difference(place, strict).times(f * words.merit(place)) for a, f in zip(arms, factors, strict=False)]

    if len(names) > 1 and len(settings) > 1:
        best = (written := merits(settings[0])).index(max(written))
        for setting in settings[1:]:
            if (other := max(spans := merits(setting))).low > spans[best].high:
                rival = quote(names[spans.index(other)])
                yield f"the order changes: {quote(names[best])} leads as written, but {rival} beats it {setting}"
                return
