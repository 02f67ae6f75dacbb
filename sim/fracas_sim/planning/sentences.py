"""Says a plan in plain sentences."""

from collections.abc import Iterator

from fracas.v1.plan_pb2 import MemberPlan, Plan
from fracas_sim.errors import join_names
from fracas_sim.scenario.plans.kinds import Distribution

_Values = tuple[str, ...]

MAX_SENTENCES = 10
_MIN_USUAL_CHANCE, _MIN_CHANCE = 0.7, 0.45  # A value that is rarer than the second gets no sentence.
_MAX_NAMES = 4

# Each key is one value or several alike, with its words for one member and for several.
_STANCES: dict[_Values, tuple[str, str]] = {
    ("charge",): ("charges", "charge"),
    ("hold",): ("waits for the enemy to close", "wait for the enemy to close"),
    ("give_ground",): ("gives ground at first", "give ground at first"),
    ("keep_away",): ("keeps out of reach", "keep out of reach"),
}
_ARMOUR: dict[_Values, tuple[str, str]] = {
    ("never",): ("keeps its armour whole", "keep their armour whole"),
    ("always",): ("takes every hit on its armour", "take every hit on their armour"),
}
_OBJECTIVES: dict[_Values, tuple[str, str]] = {
    ("never", "sparingly"): ("leaves the objective, and fights", "leave the objective, and fight"),
    ("readily", "eagerly"): ("goes for the objective", "go for the objective"),
}
_USES: dict[_Values, tuple[str, str]] = {
    ("never",): ("does not use {}", "do not use {}"),
    ("never", "sparingly"): ("saves {}", "save {}"),
}
_USES |= {("readily", "eagerly"): ("favours {}", "favour {}")}
_FOCUS: dict[_Values, str] = {("nearest",): "Go for whoever is nearest", ("weakest",): "Go for whoever is weakest"}
_LUCK: dict[_Values, str] = {
    ("never",): "Keep the luck tokens",
    ("assets",): "Spend luck on misses",
    ("maximise",): "Spend luck on finishing blows",
    ("heal",): "Keep luck for healing",
}
_PRIORITIES: dict[_Values, str] = {("first", "sooner"): "Drop {} first", ("last", "later"): "Leave {} till last"}


def describe_plan(plan: Plan) -> str:
    """Only its likely values, the most general first."""
    sentences = [*_side_sentences(plan), *_member_sentences(plan)]
    return " ".join(sentences[:MAX_SENTENCES]) or "No special plan: everyone judges each turn as it comes."


def _side_sentences(plan: Plan) -> Iterator[str]:
    for values, words in _PRIORITIES.items():
        named = sorted(plan.targets, key=lambda target: (-_chance(target, values), -_chance(target, values[:1])))
        if names := [
            target.name for target in named if _chance(target, values) >= (_MIN_USUAL_CHANCE + _MIN_CHANCE) / 2
        ]:
            yield f"{words.format(join_names(names, _MAX_NAMES))}."
    for choice, phrases in (plan.focus, _FOCUS), (plan.luck, _LUCK):
        for values, words in phrases.items():
            if _chance(choice, values) >= _MIN_CHANCE:
                yield f"{words}{_how_often(_chance(choice, values))}."
    for values, (one, _several) in _STANCES.items():
        if _chance(plan.stance, values) >= _MIN_CHANCE:
            yield f"The side {one}{_how_often(_chance(plan.stance, values))}."


def _member_sentences(plan: Plan) -> Iterator[str]:
    """Members that lean the same way share a sentence."""
    names: dict[tuple[str, str], list[str]] = {}
    for describe in _stance_of, _habits_of:
        for member in plan.members:
            for words in describe(member):
                names.setdefault(words, []).append(member.name)
    for (one, several), who in names.items():
        yield f"{join_names(who, _MAX_NAMES)} {several if len(who) > 1 else one}."


def _stance_of(member: MemberPlan) -> Iterator[tuple[str, str]]:
    for values, (one, several) in _STANCES.items():
        if (chance := _chance(member.stance, values)) >= _MIN_CHANCE:
            yield one + _how_often(chance), several + _how_often(chance)


def _habits_of(member: MemberPlan) -> Iterator[tuple[str, str]]:
    yield from _usual(member.objectives, _OBJECTIVES)
    for use in member.uses:
        yield from ((one.format(use.name), several.format(use.name)) for one, several in _usual(use, _USES))
    yield from _usual(member.armour, _ARMOUR)


def _usual(choice: Distribution, phrases: dict[_Values, tuple[str, str]]) -> list[tuple[str, str]]:
    """The first that it usually has, if any."""
    return [words for values, words in phrases.items() if _chance(choice, values) >= _MIN_USUAL_CHANCE][:1]


def _chance(choice: Distribution, values: tuple[str, ...]) -> float:
    return float(sum(getattr(choice, value) for value in values))


def _how_often(chance: float) -> str:
    return "" if chance >= _MIN_USUAL_CHANCE else ", about half the time"
