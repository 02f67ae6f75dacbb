"""Paths of names, such as `Crew.*.rifle.damage`, and what they match in a scenario."""

import fnmatch
import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Member, Scenario, Side
from fracas_sim import limits
from fracas_sim.scenario import fields, spelling
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.scenario.reader import field_named

# The lists whose items a path may name without naming the list. A lone `*` and an index mean the first.
_LISTS = {
    "Scenario": (("sides",), ("ground",), ("chaos", "mutations")),
    "Side": (("members",), ("objectives",)),
    "Member": (("weapons", "items"), ("abilities", "items")),
    "Weapons": (("items",),),
    "Abilities": (("items",),),
    "MutationTable": (("mutations",),),
}
_SEE_THROUGH = {"Scenario": "house_rules", "Member": "attributes"}
_ALWAYS_THERE = ("attributes", "supplies", "state", "tactics", "weapons", "abilities")
_BY_NATURE = ("range", "blast", "shots", "radius", "damage", "heal")  # To have one at all makes another kind of thing.
_STEP = re.compile(
    r"""\s*+(?:["“]([^"”]*)["”]|['‘]([^'’]*)['’]|([^.\[\]]*+))\s*+((?:\[(?:[0-9]{1,4}|\*)\])?)\s*+(\.|$)"""
)

_fold = functools.lru_cache(maxsize=4_096)(spelling.fold)


class Place(NamedTuple):
    """A field of a message, or an item of the list in that field."""

    parent: "Place | None"
    owner: Any
    field: str
    item: int | None = None

    @property
    def value(self) -> Any:
        held = getattr(self.owner, self.field) if self.field else self.owner
        return held if self.item is None else held[self.item]

    def around(self, kind: type) -> Any:
        """The nearest message of that kind that holds it."""
        return self.owner if isinstance(self.owner, kind) else self.parent and self.parent.around(kind)

    def inner(self, field: str, item: int | None = None) -> "Place":
        return Place(self, self.value, field, item)


class _Step(NamedTuple):
    word: str
    is_quoted: bool = False
    item: int | None = None

    @property
    def is_wild(self) -> bool:
        return "*" in self.word and not self.is_quoted

    def fits(self, name: str) -> bool:
        word, name = (
            _fold(self.word),
            _fold(name[: limits.NAME_LENGTH]),
        )  # A change may have made it any length.
        return fnmatch.fnmatchcase(name, word) if self.is_wild else word == name != ""


def find(scenario: Scenario, path: str) -> list[Place]:
    """Raises `Unreadable` if it matches nothing. It may touch the scenario, without changing what that means."""
    steps, places, is_wild = _steps(path), [Place(None, scenario, "")], False
    for number, step in enumerate(steps):
        found = [child for place in places for child in _children(place, step)]
        if number == 0 and not found:
            found = _from_anywhere(places[0], step)
        if not found:
            raise Unreadable(f"{quote(path)} matches nothing: {_hint(places, step, is_first=number == 0)}")
        if is_wild and not (found := [place for place in found if _is_there(place, number + 1 == len(steps))]):
            raise Unreadable(f"{quote(path)} matches nothing: none of them has any {quote(step.word)}")
        for place in found if number + 1 < len(steps) else ():
            if place.field == "tactics" and isinstance(place.owner, Member) and not place.owner.HasField("tactics"):
                place.value.CopyFrom(place.around(Side).tactics)  # A member's tactics replace its side's whole.
        places, is_wild = found, is_wild or step.is_wild
    return places


def spell(name: str) -> str:
    """A name as a step of a path."""
    return f'"{name}"' if re.search(r"[.\[\]*']", name) else name


@functools.lru_cache(maxsize=1_024)
def _steps(path: str) -> tuple[_Step, ...]:
    steps: list[_Step] = []
    at, more = 0, True
    while more:
        found = _STEP.match(path, at)
        if found is None or not (word := found[1] or found[2] or (found[3] or "").rstrip()):
            raise Unreadable(f"{quote(path)} is not a path; write names with dots between, such as Crew.*.health")
        steps.append(_Step(word, is_quoted=found[3] is None))
        if index := found[4][1:-1]:
            steps.append(_Step("*") if index == "*" else _Step(found[4], item=int(index)))
        at, more = found.end(), bool(found[5])
    return tuple(steps)


def _children(place: Place, step: _Step) -> list[Place]:
    if isinstance(value := place.value, Message) and not step.is_quoted and not step.is_wild:
        kind = value.DESCRIPTOR
        if name := field_named(kind, step.word):  # type: ignore[arg-type]
            return [place.inner(name)]
        if kind.name in _SEE_THROUGH:
            inner = place.inner(_SEE_THROUGH[kind.name])
            if name := field_named(inner.value.DESCRIPTOR, step.word):
                return [inner.inner(name)]
    if step.item is not None:
        return list(_items(place, first_list=True))[step.item : step.item + 1]
    if step.is_wild and step.word == "*":
        return list(_items(place, first_list=True))
    return [item for item in _items(place) if any(map(step.fits, _names(item)))]


def _items(place: Place, *, first_list: bool = False) -> Iterator[Place]:
    if not isinstance(value := place.value, Message):
        is_list = place.item is None and place.owner.DESCRIPTOR.fields_by_name[place.field].is_repeated
        yield from (place._replace(item=n) for n in range(len(value) if is_list else 0))
        return
    for *way, field in _LISTS.get(value.DESCRIPTOR.name, ())[: 1 if first_list else None]:
        holder = place.inner(way[0]) if way else place
        yield from (holder.inner(field, n) for n in range(len(getattr(holder.value, field))))
    if isinstance(value, Member) and not first_list:
        yield from (place.inner(gear) for gear in ("armour", "shield") if value.HasField(gear))


def _names(item: Place) -> list[str]:
    value = item.value
    unnamed = "" if item.item is None else f"{type(value).__name__} {item.item + 1}"  # As results call it.
    return [getattr(value, "name", "") or unnamed, *filter(None, [getattr(value, "id", "")])]


def _everything(place: Place) -> Iterator[Place]:
    for item in _items(place):
        yield item
        yield from _everything(item)


def _from_anywhere(top: Place, step: _Step) -> list[Place]:
    """A path may start at any name. `tactics` is everyone's."""
    if _fold(step.word) == "tactics" and not step.is_quoted:
        players = [place for place in _everything(top) if isinstance(place.value, Side | Member)]
        return [p.inner("tactics") for p in players if isinstance(p.value, Side) or p.value.HasField("tactics")]
    return [item for item in _everything(top) if any(map(step.fits, _names(item)))]


def _is_there(place: Place, is_last: bool) -> bool:
    """A wildcard gives nobody armour by naming its durability, and turns no knife into a gun by naming its range."""
    if place.item is not None or place.field in _ALWAYS_THERE:
        return True
    needed = place.field in _BY_NATURE if is_last else isinstance(place.value, Message)
    return not needed or place.owner.HasField(place.field)


def _hint(places: list[Place], step: _Step, is_first: bool) -> str:
    place = places[0]
    if step.item is not None or step.is_wild:
        return f"there is nothing for {quote(step.word)} to stand for"
    if isinstance(place.value, Scenario | Side) and _children(Place(None, Member(), ""), step):
        return f"{quote(step.word)} belongs to members; put {'*.*.' if is_first else '*.'} before it, or a name"
    known = [_names(item)[0] for p in places[:50] for item in (_everything if is_first else _items)(p)]
    if isinstance(place.value, Message):
        kind = place.value.DESCRIPTOR
        inner = getattr(place.value, _SEE_THROUGH[kind.name]).DESCRIPTOR.fields if kind.name in _SEE_THROUGH else []
        known += [fields.FILE_KEYS.get(f"{kind.name}.{field.name}", field.name) for field in [*kind.fields, *inner]]
    if not known:
        return f"{place.field} is a single value, with no {quote(step.word)} in it"
    return spelling.unknown("name", step.word, dict.fromkeys(filter(None, known)))
