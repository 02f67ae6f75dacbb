"""Paths of names, such as `Crew.*.rifle.damage`, and what they match in a scenario."""

import fnmatch
import functools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Member, Scenario, Side
from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import field_specs, scalars
from fracas_sim.formats.reader import find_field_name
from fracas_sim.scenario import member_cache

# The lists whose items a path may name without naming the list. A bare `*` or an index refers to the first list.
_LISTS = {
    "Scenario": (("sides",), ("ground",), ("chaos", "mutations")),
    "Side": (("members",), ("objectives",)),
    "Member": (("weapons", "items"), ("abilities", "items")),
    "Weapon": (("effects", "items"),),
    "Weapons": (("items",),),
    "Abilities": (("items",),),
    "MutationTable": (("mutations",),),
}
_IMPLICIT_FIELD = {"Scenario": "house_rules", "Member": "attributes"}  # Steps that a path may leave out.
_PRESENCE_FIELDS = ("count", "base", "arrives", "summoned_by")
_ALWAYS_PRESENT = ("attributes", "supplies", "state", "tactics", "weapons", "abilities")
_DEFINING_FIELDS = ("range", "blast", "shots", "clip", "radius", "damage", "heal")  # Adding one changes an item's kind.
_NEEDS = {field: field for field in _DEFINING_FIELDS}  # What a wildcard needs before it matches a field.
_NEEDS |= {"long_range": "range", "thrown": "range", "loaded": "clip", "reload": "clip", "max_targets": "radius"}
_NEEDS |= {"half_on_save": "save", "type": "damage"}
_STEP = re.compile(
    r"""\s*+(?:["“]([^"”]*)["”]|['‘]([^'’]*)['’]|([^.\[\]]*+))\s*+((?:\[(?:[0-9]{1,4}|\*)\])?)\s*+(\.|$)"""
)

_fold = functools.lru_cache(maxsize=4_096)(scalars.fold)


class FieldRef(NamedTuple):
    """A field of a message, or an item of the list in that field."""

    parent: "FieldRef | None"
    owner: Any
    field: str
    item: int | None = None

    @property
    def value(self) -> Any:
        value = getattr(self.owner, self.field) if self.field else self.owner
        return value if self.item is None else value[self.item]

    def enclosing(self, kind: type) -> Any:
        """The nearest message of that type that contains it."""
        return self.owner if isinstance(self.owner, kind) else self.parent and self.parent.enclosing(kind)

    def child(self, field: str, item: int | None = None) -> "FieldRef":
        return FieldRef(self, self.value, field, item)

    def chain(self) -> list["FieldRef"]:
        """The fields that lead to it from the top, and then itself."""
        return [*self.parent.chain(), self] if self.parent else []

    def location(self) -> tuple[tuple[str, int | None], ...]:
        return tuple((ref.field, ref.item) for ref in self.chain())


class Match(NamedTuple):
    """What a path matches in one scenario, or in one part of a day."""

    refs: list[FieldRef]
    place: str = ""  # The step of a day, if the path names it.
    preposition: str = "in"


class NoMatch(ParseError):
    def __init__(self, path: str, hint: Callable[[], str], depth: int) -> None:
        """`depth` is how many of the path's steps did match. A hint is slow to work out, and seldom needed in a day."""
        self._path, self._hint, self.depth = path, hint, depth

    def __str__(self) -> str:
        return f"{quote(self._path)} matches nothing: {self._hint()}"


class Step(NamedTuple):
    word: str
    is_quoted: bool = False
    item: int | None = None

    @property
    def is_wildcard(self) -> bool:
        return "*" in self.word and not self.is_quoted

    def is_key(self, key: str) -> bool:
        return not self.is_quoted and _fold(self.word) == key

    def matches(self, name: str) -> bool:
        word, name = _fold(self.word), _fold(name[: limits.NAME_LENGTH])  # A change may have set a name of any length.
        return fnmatch.fnmatchcase(name, word) if self.is_wildcard else word == name != ""


def find(scenario: Scenario, path: str) -> list[FieldRef]:
    """Raises `ParseError` if nothing matches. It may modify the scenario, but only in ways that keep its meaning."""
    return follow(FieldRef(None, scenario, ""), parse_path(path), path)


def follow(top: FieldRef, steps: Sequence[Step], path: str) -> list[FieldRef]:
    """As `find`, from any message. Raises `NoMatch`, which quotes `path`."""
    refs, is_wildcard = [top], False
    for number, step in enumerate(steps):
        found = [child for ref in refs for child in _children(ref, step)]
        if number == 0 and not found:
            found = _find_at_any_depth(refs[0], step)
        if not found:
            raise NoMatch(path, functools.partial(no_match_hint, refs, step, number == 0), number)
        if is_wildcard and not (found := [ref for ref in found if _wildcard_applies(ref, number + 1 == len(steps))]):
            raise NoMatch(path, functools.partial(_none_has, step), number + 1)
        for ref in found if number + 1 < len(steps) else ():
            if ref.field == "tactics" and isinstance(ref.owner, Member) and not ref.owner.HasField("tactics"):
                ref.value.CopyFrom(ref.enclosing(Side).tactics)  # A member's tactics replace all of its side's.
        refs, is_wildcard = found, is_wildcard or step.is_wildcard
    return [ref for ref in refs if summoned_member(ref) is None] or refs  # Their number follows the others'.


def summoned_member(ref: FieldRef) -> Member | None:
    """The summoned member whose presence or number a change to this field would decide, if there is one."""
    member = ref.value if ref.item is not None else ref.owner if ref.field in _PRESENCE_FIELDS else None
    return member if isinstance(member, Member) and member.HasField("summoned_by") else None


def quote_name(name: str) -> str:
    """Quote a name, if it needs that to be one step of a path."""
    return f'"{name}"' if re.search(r"[.\[\]*']", name) else name


@functools.lru_cache(maxsize=1_024)
def parse_path(path: str) -> tuple[Step, ...]:
    steps: list[Step] = []
    at, more = 0, True
    while more:
        found = _STEP.match(path, at)
        if found is None or not (word := found[1] or found[2] or (found[3] or "").rstrip()):
            raise ParseError(f"{quote(path)} is not a path; separate names with dots, such as Crew.*.health")
        steps.append(Step(word, is_quoted=found[3] is None))
        if index := found[4][1:-1]:
            steps.append(Step("*") if index == "*" else Step(found[4], item=int(index)))
        at, more = found.end(), bool(found[5])
    return tuple(steps)


def _children(ref: FieldRef, step: Step) -> list[FieldRef]:
    if isinstance(value := ref.value, Message) and not step.is_quoted and not step.is_wildcard:
        kind = value.DESCRIPTOR
        if name := find_field_name(kind, step.word):  # type: ignore[arg-type]
            return [ref.child(name)]
        if kind.name in _IMPLICIT_FIELD:
            inner = ref.child(_IMPLICIT_FIELD[kind.name])
            if name := find_field_name(inner.value.DESCRIPTOR, step.word):
                return [inner.child(name)]
    if step.item is not None:
        return list(_items(ref, first_list=True))[step.item : step.item + 1]
    if step.is_wildcard and step.word == "*":
        return list(_items(ref, first_list=True))
    return [item for item in _items(ref) if any(map(step.matches, names_of(item)))]


def _items(ref: FieldRef, *, first_list: bool = False) -> Iterator[FieldRef]:
    if not isinstance(value := ref.value, Message):
        is_list = ref.item is None and ref.owner.DESCRIPTOR.fields_by_name[ref.field].is_repeated
        yield from (ref._replace(item=n) for n in range(len(value) if is_list else 0))
        return
    for *parents, field in _LISTS.get(value.DESCRIPTOR.name, ())[: 1 if first_list else None]:
        holder = ref.child(parents[0]) if parents else ref
        yield from (holder.child(field, n) for n in range(len(getattr(holder.value, field))))
    if isinstance(value, Member) and not first_list:
        yield from (ref.child(gear) for gear in ("armour", "shield") if value.HasField(gear))


def names_of(item: FieldRef) -> list[str]:
    value = item.value
    unnamed = "" if item.item is None else f"{type(value).__name__} {item.item + 1}"  # Its name in results.
    return [
        getattr(value, "name", "") or getattr(value, "item", "") or unnamed,
        *filter(None, [getattr(value, "id", "")]),
    ]


def _descendants(ref: FieldRef) -> Iterator[FieldRef]:
    for item in _items(ref):
        yield item
        yield from _descendants(item)


def _find_at_any_depth(top: FieldRef, step: Step) -> list[FieldRef]:
    """A path may start at any name. A path that starts at `tactics` matches everyone's."""
    if step.is_key("tactics"):
        owners = [ref for ref in _descendants(top) if isinstance(ref.value, Side | Member)]
        return [p.child("tactics") for p in owners if isinstance(p.value, Side) or p.value.HasField("tactics")]
    return list(_named_descendants(top, step))


def _named_descendants(ref: FieldRef, step: Step) -> Iterator[FieldRef]:
    for item in _items(ref):
        if any(map(step.matches, names_of(item))):
            yield item
        if not isinstance(value := item.value, Member) or _has_named_part(value, step) is not False:
            yield from _named_descendants(item, step)


@member_cache.cached
def _has_named_part(member: Member, step: Step) -> bool:
    """A sweep follows the same path in every variant, and most members are the same in all."""
    return any(_named_descendants(FieldRef(None, member, ""), step))


def _wildcard_applies(ref: FieldRef, is_last: bool) -> bool:
    """A wildcard creates nothing: `*.armour.durability` adds no armour, and `*.range` turns no knife into a gun."""
    if ref.item is not None or ref.field in _ALWAYS_PRESENT:
        return True
    if is_last:
        return ref.field not in _NEEDS or ref.owner.HasField(_NEEDS[ref.field])
    return not isinstance(ref.value, Message) or ref.owner.HasField(ref.field)


def _none_has(step: Step) -> str:
    return f"none of them has any {quote(step.word)}"


def no_match_hint(refs: list[FieldRef], step: Step, is_first: bool, others: Sequence[str] = ()) -> str:
    ref = refs[0]
    if step.item is not None or step.is_wildcard:
        return f"there is no item for {quote(step.word)} to match"
    if isinstance(ref.value, Scenario | Side) and _children(FieldRef(None, Member(), ""), step):
        return f"{quote(step.word)} belongs to members; put {'*.*.' if is_first else '*.'} before it, or a name"
    known = [names_of(item)[0] for p in refs[:50] for item in (_descendants if is_first else _items)(p)]
    if isinstance(ref.value, Message):
        kind = ref.value.DESCRIPTOR
        inner = getattr(ref.value, _IMPLICIT_FIELD[kind.name]).DESCRIPTOR.fields if kind.name in _IMPLICIT_FIELD else []
        known += [field_specs.FILE_KEYS.get(f"{kind.name}.{f.name}", f.name) for f in [*kind.fields, *inner]]
    if not known:
        return f"{ref.field} is a single value, with no {quote(step.word)} in it"
    return scalars.format_unknown("name", step.word, dict.fromkeys(filter(None, [*others, *known])))
