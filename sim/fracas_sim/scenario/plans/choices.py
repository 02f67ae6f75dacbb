"""Lists the choices in a scenario's plans, with what the scenario says of each."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fracas.v1 import plan_pb2 as pb
from fracas.v1.abilities_pb2 import Ability
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.plans import FIRST_ABILITY, OBJECTIVES
from fracas_sim.scenario.plans import kinds
from fracas_sim.scenario.plans.kinds import Distribution, Kind, Shares
from fracas_sim.scenario.resolve import abilities, defaults
from fracas_sim.scenario.resolve.roster import RosterEntry, unique_labels

PLANNERS = (Tactics.STYLE_ADAPTIVE, Tactics.STYLE_LOOKAHEAD)  # The styles whose open choices are searched.
_IGNORE_PLANS = (Tactics.STYLE_SIMPLE, Tactics.STYLE_RANDOM)


class PlanMember(NamedTuple):
    """A member, as plans name it."""

    side: int
    member: Member
    label: str  # A name that no other member has.
    combatants: range
    tactics: Tactics  # As given, without the style's defaults.

    @property
    def follows_plans(self) -> bool:
        return defaults.style(self.tactics) not in _IGNORE_PLANS and not defaults.is_object(self.member)


class Address(NamedTuple):
    """Where a choice is in a side's plan. It identifies the same choice in a variant of the scenario."""

    side: int
    member: str  # A label, or empty for a choice of the whole side.
    field: str
    name: str = ""  # Of the enemy, the weapon or the ability.


class Choice(NamedTuple):
    address: Address
    kind: Kind
    subject: int  # As in the kernel's `Choice`.
    combatants: list[range]  # Those that it applies to.
    shares: Shares  # As stated, or else the default.
    searcher: int  # The style that searches it, or 0 if it is stated.

    @property
    def key(self) -> int:
        return int.from_bytes(hashlib.blake2b(ascii(tuple(self.address)).encode(), digest_size=8).digest())


def plan_members(scenario: Scenario, combatants: list[RosterEntry]) -> list[PlanMember]:
    spans = [
        [who for who, _ in group] for _, group in itertools.groupby(enumerate(combatants), lambda pair: pair[1].path)
    ]
    firsts = [combatants[span[0]] for span in spans]
    named = [entry._replace(name=(name := entry.member.name or entry.name), label=name) for entry in firsts]
    members = []
    for entry, span in zip(unique_labels(scenario, named), spans, strict=True):
        tactics = defaults.given_tactics(scenario.sides[entry.side], entry.member)
        members.append(PlanMember(entry.side, entry.member, entry.label, range(span[0], span[-1] + 1), tactics))
    return members


def find_members(name: str, among: list[PlanMember], what: str) -> list[PlanMember]:
    """By label or id, or all that have the name. Raises `UnknownName`."""
    for spell in str, scalars.fold:
        wanted = spell(name)
        for names in ([m.label for m in among], [m.member.id for m in among], [m.member.name for m in among]):
            if found := [member for member, own in zip(among, names, strict=True) if own and spell(own) == wanted]:
                return found
    raise scalars.UnknownName(what, name, [member.label for member in among])


def usable_items(member: Member) -> dict[str, int]:
    """The name of each weapon and chosen ability, with its index in a combatant's `use_factors`."""
    items = [(defaults.weapon_name(weapon, slot), slot) for slot, weapon in enumerate(member.weapons.items)]
    for slot, ability in enumerate(member.abilities.items):
        if abilities.when(ability) == Ability.WHEN_UNSPECIFIED and abilities.effects(ability):
            items.append((abilities.name(ability, slot), FIRST_ABILITY + slot))
    seen, labelled = Counter[str](), {}
    for name, number in items:
        seen[scalars.fold(name)] += 1
        labelled[name if (times := seen[scalars.fold(name)]) == 1 else f"{name} #{times}"] = number
    return labelled


def find_item(name: str, member: Member) -> str:
    """Raises `UnknownName`."""
    items = usable_items(member)
    for label in [name] if name in items else items:
        if scalars.fold(label) == scalars.fold(name):
            return label
    raise scalars.UnknownName("weapon or ability", name, list(items))


def searching_styles(scenario: Scenario) -> set[int]:
    """Those of `PLANNERS` that some member has, on a side whose plan is not complete."""
    styles: set[int] = set()
    for side in scenario.sides[:]:
        if not side.plan.complete:
            own = [member.tactics for member in side.members[:] if member.HasField("tactics")]
            styles.update(map(defaults.style, own if len(own) == len(side.members) else [*own, side.tactics]))
    return styles.intersection(PLANNERS)


def list_choices(scenario: Scenario, rules: HouseRules, combatants: list[RosterEntry]) -> list[Choice]:
    """The scenario must be valid. A choice that is neither stated nor searched is left out."""
    has_plans = any(entry.member.HasField("plan") for entry in combatants)
    has_plans |= any(side.HasField("plan") for side in scenario.sides[:])
    if not has_plans and not searching_styles(scenario):
        return []
    members = plan_members(scenario, combatants)
    sides = (_SideChoices(scenario, rules, side, members) for side in range(len(scenario.sides)))
    return [choice for side in sides for choice in side.all() if choice and choice.combatants]


class _SideChoices:
    def __init__(self, scenario: Scenario, rules: HouseRules, side: int, members: list[PlanMember]) -> None:
        self._scenario, self._rules, self._side, self._plan = scenario, rules, side, scenario.sides[side].plan
        self._own, self._enemies = [m for m in members if m.side == side], [m for m in members if m.side != side]
        self._followers = [member for member in self._own if member.follows_plans]

    def all(self) -> Iterator[Choice | None]:
        if self._followers:
            yield from self._of_side()
            entries: dict[str, list[pb.MemberPlan]] = {member.label: [member.member.plan] for member in self._own}
            for entry in self._plan.members:
                for member in find_members(entry.name, self._own, "member"):
                    entries[member.label].append(entry)
            for member in self._followers:
                yield from self._of_member(member, entries[member.label])

    def _of_side(self) -> Iterator[Choice | None]:
        plan, side, followers = self._plan, self._scenario.sides[self._side], self._followers
        searcher, has_several = self._searcher(followers), len(self._enemies) > 1
        yield self._choice(("", "stance"), kinds.STANCE, 0, followers, _given([plan], "stance"), searcher)
        # An order would take objects for enemies, and would stop `lookahead` from searching other targets.
        is_open = has_several and not any(defaults.is_object(enemy.member) for enemy in self._enemies)
        is_open &= Tactics.STYLE_LOOKAHEAD not in (defaults.style(member.tactics) for member in followers)
        unordered = [member for member in followers if not member.tactics.target]
        yield self._choice(("", "focus"), kinds.FOCUS, 0, unordered, _given([plan], "focus"), searcher * is_open)
        has_luck = self._rules.luck_pool and (
            side.luck_tokens if side.HasField("luck_tokens") else side.HasField("missions")
        )
        unordered = [member for member in followers if has_luck and not member.tactics.luck]
        yield self._choice(("", "luck"), kinds.LUCK, 0, unordered, _given([plan], "luck"), searcher)
        given = {m.label: entry for entry in plan.targets for m in find_members(entry.name, self._enemies, "enemy")}
        for enemy in self._enemies:
            address, is_open = ("", "targets", enemy.label), has_several and not defaults.is_object(enemy.member)
            yield self._choice(address, kinds.PRIORITY, self._side, [enemy], given.get(enemy.label), searcher * is_open)

    def _of_member(self, own: PlanMember, entries: list[pb.MemberPlan]) -> Iterator[Choice | None]:
        """Of the entries that give a choice, the last counts."""
        member, label, searcher = own.member, own.label, self._searcher([own])
        is_open = len(self._followers) > 1 and not self._plan.HasField("stance")
        yield self._choice((label, "stance"), kinds.STANCE, 0, [own], _given(entries, "stance"), searcher * is_open)
        if self._rules.armour_sacrifice and member.armour.durability and not own.tactics.sacrifice_armour:
            yield self._choice((label, "armour"), kinds.ARMOUR, 0, [own], _given(entries, "armour"), searcher)
        if self._scenario.sides[self._side].objectives:
            yield self._choice(
                (label, "objectives"), kinds.USAGE, OBJECTIVES, [own], _given(entries, "objectives"), searcher
            )
        given = {find_item(usage.name, member): usage for entry in entries for usage in entry.uses}
        for name, number in usable_items(member).items():
            is_open = number >= FIRST_ABILITY or _is_worth_choosing(member, number)
            yield self._choice((label, "uses", name), kinds.USAGE, number, [own], given.get(name), searcher * is_open)

    def _searcher(self, members: list[PlanMember]) -> int:
        styles = {defaults.style(member.tactics) for member in members}
        return 0 if self._plan.complete else next((style for style in PLANNERS if style in styles), 0)

    def _choice(
        self,
        place: tuple[str, ...],
        kind: Kind,
        subject: int,
        members: list[PlanMember],
        given: Distribution | None,
        searcher: int,
    ) -> Choice | None:
        if given is None and not searcher:
            return None
        spans: list[range] = []
        for span in (member.combatants for member in members):
            spans.append(range(spans.pop().start, span.stop) if spans and spans[-1].stop == span.start else span)
        shares, searcher = (kind.default, searcher) if given is None else (kind.read(given), 0)
        return Choice(Address(self._side, *place), kind, subject, spans, shares, searcher)


def _given(messages: list[pb.Plan] | list[pb.MemberPlan], field: str) -> Distribution | None:
    return next((getattr(message, field) for message in reversed(messages) if message.HasField(field)), None)


def _is_worth_choosing(member: Member, slot: int) -> bool:
    """Its first weapon is the measure of the others, so it has a choice only if it can run out."""
    weapon = member.weapons.items[slot]
    return slot > 0 or weapon.HasField("shots") or (weapon.HasField("range") and member.HasField("bullets"))
