"""Adds to a side the members that its abilities summon `from` a bestiary (N6)."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.scenario.resolve import abilities, roster

DEFAULT_USES = 3  # Counted for an ability whose uses have no limit.

FindEntry = Callable[[str], Member]  # From a summon's `from` to its filled-in entry. Raises `ParseError`.


class SummonError(ParseError):
    def __init__(self, path: str, message: str) -> None:
        super().__init__(message)
        self.path = path


class Summoner(NamedTuple):
    """An ability, or a weapon's effect, that has a `summon`."""

    path_suffix: str  # After its owner's path.
    name: str
    ability: Ability  # The original, and not a copy.

    @property
    def key(self) -> str:
        return scalars.fold(self.name)


def summoners_of(member: Member) -> list[Summoner]:
    return [
        Summoner(owned.path_suffix, abilities.name(owned.ability, slot), owned.written)
        for slot, owned in enumerate(abilities.owned(member))
        if owned.written.HasField("summon")
    ]


def summoners_among(members: Iterable[Member]) -> Iterator[Summoner]:
    return itertools.chain.from_iterable(map(summoners_of, members))


def key_of(member: Member) -> str | None:
    """The `key` of the abilities that can summon it, or None if it needs no summons."""
    return scalars.fold(member.summoned_by) if member.HasField("summoned_by") else None


def callable_by(owners: Iterable[Member], members: Sequence[Member]) -> list[Member]:
    """Those of the members whom the owners can summon, directly or through one another."""
    keys, pending = set[str](), list(owners)
    while pending:
        new = {summoner.key for summoner in summoners_of(pending.pop())} - keys
        keys |= new
        pending += [member for member in members if key_of(member) in new] if new else []
    return [member for member in members if key_of(member) in keys]


def validate_source(word: str) -> None:
    """Raises `ParseError` for a lone value of `summon` that is not meant as an entry's name."""
    if dice_notation.looks_like_dice(word) and word.strip().lower() not in dice_notation.DAMAGE_WORDS:
        raise ParseError(f"a lone word names a bestiary entry; for a number, write summon: {{count: {quote(word)}}}")
    if word.lower() in scalars.NOTHING_WORDS:
        raise ParseError("a lone word names a bestiary entry; to summon nobody, leave this out")


def max_per_use(ability: Ability) -> int | None:
    """The highest roll of the summon's `count`, or None if its dice explode. Raises `ParseError`."""
    roll = dice_notation.parse(ability.summon.count if ability.summon.HasField("count") else "1")
    if any(dice.explodes and dice.factor > 0 for dice in roll.dice):
        return None
    return roll.bonus + sum(dice.factor * (abs(dice.keep) or dice.number) * _best_face(dice) for dice in roll.dice)


def _best_face(dice: dice_notation.Dice) -> int:
    never_kept = range(dice.reroll_low, dice.reroll_high + 1) if dice.rerolls_again else range(0)
    faces = [face for face in range(1, dice.faces + 1) if face not in never_kept]
    return faces[0] if dice.subtracted else faces[-1]


def limit(ability: Ability) -> int:
    """How many are added for each owner. Raises `ParseError`."""
    if ability.summon.HasField("limit"):
        return max(1, ability.summon.limit)
    if (each := max_per_use(ability)) is None:
        raise ParseError("dice that explode have no maximum, so give the summon a limit")
    uses = abilities.uses(ability)
    if uses is None or ability.recharge:
        uses = max(DEFAULT_USES, uses or 0)
    return max(1, each * uses)


def clear_sources(members: Sequence[Member], keys: Iterable[str | None]) -> None:
    """Remove the `from` of the summons with these keys, so that their members count as listed."""
    wanted = set(keys)
    for summoner in summoners_among(members):
        if summoner.key in wanted:
            summoner.ability.summon.ClearField("base")
            summoner.ability.summon.ClearField("limit")


def add_summoned(scenario: Scenario, side: int, find_entry: FindEntry, *, recounts: bool = False) -> dict[str, str]:
    """Returns the key of each member that was added or recounted, with the path of the summon that led to it.

    With `recounts`, the members of a summon that has a `from` are taken to have been added by an earlier call, and
    get the number that they would now have. Raises `SummonError`, and then changes nothing.
    """
    members = scenario.sides[side].members
    sourced = {summoner.key for summoner in summoners_among(members) if summoner.ability.summon.HasField("base")}
    if not sourced:
        return {}
    earlier = {key: member for member in members if recounts and (key := key_of(member)) in sourced}
    listed = {n: member for n, member in enumerate(members) if key_of(member) not in earlier}
    others = roster.count_combatants(scenario) - sum(map(_count, earlier.values()))
    demand = _Demand(find_entry, earlier, set(map(key_of, listed.values())), others)
    for number, member in listed.items():
        for summoner in summoners_of(member):
            demand.add(summoner, _count(member), f"sides[{side}].members[{number}]{summoner.path_suffix}.summon", ())
    for key, count in demand.counts.items():
        demand.members[key].count = count
        if key not in earlier:
            members.append(demand.members[key])
    return demand.paths


def _count(member: Member) -> int:
    """A count that is out of range is reported elsewhere."""
    return member.count if 1 <= member.count <= limits.COMBATANTS else 1


class _Demand:
    """How many members the summons of one side need. Each step adds at least one, so the limit bounds the work."""

    def __init__(self, find_entry: FindEntry, earlier: dict[str, Member], listed: set[str | None], others: int) -> None:
        self._find_entry, self._listed, self._others = find_entry, listed, others
        self._sources: dict[str, str] = {}
        self.members, self.counts, self.paths = dict(earlier), Counter[str](), dict[str, str]()

    def add(self, summoner: Summoner, owners: int, path: str, callers: tuple[str, ...]) -> None:
        """`callers` are the keys of the summons that led to this one. To meet one again is a cycle, which adds none."""
        key = summoner.key
        if not summoner.ability.summon.HasField("base") or key in self._listed or key in callers:
            return
        try:
            count = owners * limit(summoner.ability)
        except ParseError as error:
            raise SummonError(f"{path}.count", str(error)) from None
        try:
            member = self._member(summoner)
        except ParseError as error:
            raise SummonError(f"{path}.base", str(error)) from None
        self.counts[key] += count
        self.paths.setdefault(key, path)
        if (total := self._others + self.counts.total()) > limits.COMBATANTS:
            cause = f"with all that {quote(summoner.name)} could summon, {total:,} combatants are over the limit"
            raise SummonError(path, f"{cause} of {limits.COMBATANTS}; give the summon a lower limit")
        for inner in summoners_of(member):
            self.add(inner, count, path, (*callers, key))

    def _member(self, summoner: Summoner) -> Member:
        key, source = summoner.key, summoner.ability.summon.base
        validate_source(source)
        first = self._sources.setdefault(key, source)
        if first != source and self._find_entry(first) != self._find_entry(source):
            both = f"summon both {quote(first)} and {quote(source)}"
            raise ParseError(f"abilities of this side named {quote(summoner.name)} {both}; give each its own name")
        if key not in self.members:
            self.members[key] = member = Member()
            member.CopyFrom(self._find_entry(source))
            member.ClearField("arrives")
            member.summoned_by = summoner.name
        return self.members[key]
