"""What a path matches in a day: in its stops, stores and prices, in its party, and in its fights."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fracas.v1.day_pb2 import Day, DayStop
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats.reader import find_field_name
from fracas_sim.scenario.resolve import defaults
from fracas_sim.studies.day import party
from fracas_sim.studies.variants import paths
from fracas_sim.studies.variants.paths import FieldRef, Match, NoMatch, Step

_FIRST_SIDE, _SECOND_SIDE = ((Step("sides"), Step(f"[{side}]", item=side)) for side in range(2))


class StepName(NamedTuple):
    name: str  # As results give it.
    ordinal: str  # Such as "fight 2".
    is_fight: bool


class _Reading(NamedTuple):
    """One way to read a path."""

    numbers: list[int] | None  # The steps of the day that it names, if it starts with any.
    rest: tuple[Step, ...]
    is_wildcard: bool = False


class DayPath:
    """A path is first read as one into every fight, and only then as starting with the name of a step."""

    def __init__(self, path: str, names: Sequence[StepName]) -> None:
        """Raises `ParseError`."""
        self._path, self._names, self._steps = path, names, paths.parse_path(path)
        self._readings = list(self._read())
        self._misses: list[tuple[int, NoMatch]] = []  # Each with how many of the path's steps did match.

    def _read(self) -> Iterator[_Reading]:
        steps = self._steps
        yield _Reading(None, steps)
        if (inner := _without(steps, "day")) != steps and not inner[0].is_wildcard and inner[0].item is None:
            yield _Reading(None, inner)
        first, *rest = _without(inner, "steps")
        numbers = [
            number
            for number, name in enumerate(self._names)
            if first.item == number
            or first.matches(name.name)
            or (not first.is_wildcard and first.matches(name.ordinal))
        ]
        if numbers:
            yield _Reading(numbers, _without(_without(tuple(rest), "fight"), "stop"), first.is_wildcard)

    def in_day(self, day: Day) -> list[Match]:
        """In the stores, the prices, the stops, and the lists of foes."""
        top = FieldRef(None, day, "")
        for reading in (reading for reading in self._readings if reading.rest):
            first, matches = reading.rest[0], list[Match]()
            if reading.numbers is None and (first.is_key("stores") or first.is_key("prices")):
                matches.append(Match(self._find(top, reading)))
            key = None if first.is_quoted else find_field_name(DayStop.DESCRIPTOR, first.word)
            for number in range(len(day.steps)) if reading.numbers is None else reading.numbers:
                step, name = top.child("steps", number), self._names[number]
                is_named = reading.numbers is not None and not reading.is_wildcard
                if name.is_fight and is_named and len(reading.rest) == 1 and first.is_key("foes"):
                    matches.append(Match([step.child("fight").child("foes")], name.name))
                elif not name.is_fight and key != "name":
                    has_key = any(field.name == key for field, _value in step.value.stop.ListFields())
                    refs = self._find(step.child("stop"), reading) if is_named or has_key else []
                    matches.append(Match(refs, name.name * is_named, "at"))
            if matches := [match for match in matches if match.refs]:
                return matches
        return []

    def in_scenario(self, scenario: Scenario) -> list[FieldRef]:
        """Unless it names a step."""
        top = FieldRef(None, scenario, "")
        return next(filter(None, (self._find(top, each) for each in self._readings if each.numbers is None)), [])

    def in_party(self, scenario: Scenario) -> list[FieldRef]:
        return list(filter(comes_from_study, self.in_scenario(scenario)))

    def in_fights(self, fights: dict[int, Scenario], *, is_in_party: bool) -> dict[int, Match]:
        """By the number of the step. The party is left out unless the path names a step, and so is changed once."""
        found = {
            n: Match([r for r in self.in_scenario(fight) if not comes_from_study(r)]) for n, fight in fights.items()
        }
        reading = self._readings[-1]
        if not is_in_party and not any(match.refs for match in found.values()) and reading.rest:
            for number in (number for number in reading.numbers or () if number in fights):
                place = self._names[number].name * (not reading.is_wildcard)
                found[number] = Match(self._find(FieldRef(None, fights[number], ""), reading), place)
        return {number: match for number, match in found.items() if match.refs}

    def no_match(self, scenario: Scenario, fights: Sequence[Scenario]) -> ParseError:
        """Why nothing matched, once all the above have been tried."""
        start = f"{quote(self._path)} matches"
        if self.in_scenario(scenario):
            return ParseError(
                f"{start} only in the study's scenario, where every fight has foes or a scenario of its own"
            )
        last, inner = self._readings[-1], _without(_without(self._steps, "day"), "steps")
        if last.numbers and not last.rest:
            return ParseError(f"{start} a whole step; name a key in it, such as its foes, distance or rest")
        key, first = last.rest[0], inner[0]
        is_stop_key = not key.is_quoted and find_field_name(DayStop.DESCRIPTOR, key.word) not in (None, "name")
        if is_stop_key and len(last.rest) == 1 and (last.numbers is None or last.is_wildcard):
            return ParseError(f"{start} nothing: no stop has any {quote(key.word)}; to give it one, name the stop")
        depth, deepest = max(self._misses, key=lambda miss: miss[0])
        if depth > len(self._steps) - len(inner) or (first.is_wildcard and inner == self._steps):
            return deepest
        if first.item is not None:
            return ParseError(f"{start} nothing: the day has {len(self._names)} steps, counted from 0")
        first = key if last.is_wildcard else first
        others = [*(name.name for name in self._names), "party", "foes", "stores", "prices", "rest", "loot"]
        hint = paths.no_match_hint([FieldRef(None, fight, "") for fight in fights], first, True, others)
        return ParseError(f"{start} nothing: {hint}")

    def _find(self, top: FieldRef, reading: _Reading) -> list[FieldRef]:
        steps = reading.rest
        if isinstance(top.value, Scenario) and len(steps) > 1:
            if steps[0].is_key("foes"):
                steps = (*_SECOND_SIDE, *steps[1:])
            elif steps[0].is_key("party") and not _has_name(top.value, steps[0]):
                steps = (*_FIRST_SIDE, *steps[1:])
        try:
            return paths.follow(top, steps, self._path)
        except NoMatch as miss:
            is_guess = reading.is_wildcard and not miss.depth  # A star more likely stands for the sides.
            self._misses.append(((len(self._steps) - len(steps) + miss.depth) * (not is_guess), miss))
            return []


def _has_name(scenario: Scenario, step: Step) -> bool:
    names = (name for side in scenario.sides for name in (side.name, *(member.name for member in side.members)))
    return any(map(step.matches, names))


def _without(steps: tuple[Step, ...], key: str) -> tuple[Step, ...]:
    return steps[1:] if len(steps) > 1 and steps[0].is_key(key) else steps


def comes_from_study(ref: FieldRef) -> bool:
    """Whether every fight takes it from the study's scenario, as it does the party and the rules."""
    top, *inner = ref.chain()
    if top.field != "sides" or top.item != 0:
        return top.field in ("rules", "house_rules")
    if inner and isinstance(inner[0].value, Member):
        return not defaults.is_object(inner[0].value)
    return not inner or inner[0].field in ("base", "members", *party.SIDE_FIELDS)


def is_in_foes(ref: FieldRef) -> bool:
    """Whether a fight's own `foes` replace it."""
    top, *inner = ref.chain()
    is_object = inner and isinstance(inner[0].value, Member) and defaults.is_object(inner[0].value)
    return (top.field, top.item) == ("sides", 1) and bool(inner) and inner[0].field == "members" and not is_object
