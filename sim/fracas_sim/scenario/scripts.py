"""The scripts of a scenario, who follows each, and what its names mean to each follower."""

import functools
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel.scripts import MOST_LINES, Among, Deed, Subject
from fracas_sim.kernel.sheets import FISTS, MUTATION, NOBODY
from fracas_sim.scenario import abilities, defaults, roster, spelling
from fracas_sim.scenario.conditions import Glossary
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.scenario.script_do import PICKS, Do, read_do
from fracas_sim.scenario.script_when import Test, read_when

_SIDES = {"enemy": Among.ENEMIES, "ally": Among.ALLIES, "self": Among.SELF}
_FOR = {Among.ENEMIES: "enemies", Among.ALLIES: "allies", Among.OWN_SIDE: "its own side", Among.SELF: "its user"}


class Script(NamedTuple):
    path: str  # Of its tactics.
    tactics: Tactics
    side: int
    followers: list[int]  # Seats.


class Meaning(NamedTuple):
    """What a line's names come to for one follower, as the kernel numbers them."""

    among: Among
    named: int
    slot: int
    mutation: int


def scripts_of(scenario: Scenario, seats: list[roster.Seat]) -> list[Script]:
    """Those that somebody follows. A side's members who have the same script share it, as after an export."""
    scripts: dict[tuple[object, ...], Script] = {}
    for who, seat in enumerate(seats):
        is_own = seat.member.HasField("tactics")
        tactics = seat.member.tactics if is_own else scenario.sides[seat.side].tactics
        if defaults.style(tactics) == Tactics.STYLE_SCRIPT and not defaults.is_object(seat.member):
            path = f"{seat.path}.tactics" if is_own else f"sides[{seat.side}].tactics"
            key = seat.side, *((line.when, line.do) for line in tactics.script)
            scripts.setdefault(key, Script(path, tactics, seat.side, [])).followers.append(who)
    return list(scripts.values())


@functools.lru_cache(MOST_LINES)  # A line is read to check it, to look up its names, and to pack it.
def read_line(when: str, do: str) -> tuple[list[list[Test]], Do]:
    """Shared between calls, so it may not be changed. Raises `Unreadable`."""
    groups, deed = read_when(when), read_do(do)
    if deed.deed > Deed.RETREAT and any(test.subject == Subject.TARGET for group in groups for test in group):
        raise Unreadable(f"{quote(do)} has no target to test; for any enemy or ally, write enemy or ally")
    return groups, deed


class Lacking(Unreadable):
    """This follower has nothing of that name. The hint is left to whoever reports it, since finding one is slow."""

    def __init__(self, what: str, name: str, known: list[str]) -> None:
        super().__init__(f"unknown {what} {quote(name)}")
        self.what, self.name, self.known = what, name, known


class Interpreter:
    """Looks up the names in one scenario's scripts."""

    def __init__(self, scenario: Scenario, seats: list[roster.Seat], glossary: Glossary) -> None:
        self._scenario, self._seats, self._glossary = scenario, seats, glossary
        self._directory = roster.seat_directory(seats)
        self._mutations = [abilities.name(mutation, n) for n, mutation in enumerate(scenario.chaos.mutations)]
        self._folded: dict[str, str] = {}

    def find_named(self, do: Do) -> int:
        """The combatant that it names, or NOBODY. Raises `Unreadable`."""
        if not do.whom.name:
            return NOBODY
        try:
            return self._directory.find(do.whom.name)
        except Unreadable as cause:
            if "did you mean" in str(cause) or "could be" in str(cause):
                raise
            raise Unreadable(spelling.unknown("target", do.whom.name, PICKS) + " (or name a combatant)") from None

    def meaning(self, do: Do, named: int, seat: roster.Seat) -> Meaning:
        """Raises `Unreadable` if this follower can never do it."""
        slot, mutation, among = NOBODY if do.deed == Deed.ATTACK else 0, NOBODY, Among.ENEMIES
        if do.deed == Deed.ATTACK and do.thing:
            names = [defaults.weapon_name(weapon, n) for n, weapon in enumerate(seat.member.weapons.items)]
            slot = self._place("weapon", do.thing, [*names, "fists"])
            slot = FISTS if slot == len(names) else slot
        elif do.deed == Deed.USE:
            slot, mutation, among = self._ability(do.thing, seat.member)
        elif do.deed == Deed.WORK:
            slot = self._task(do.thing, seat.side)
        elif do.deed == Deed.ASSIST:
            among = Among.ALLIES
        asked = _SIDES.get(do.whom.side)
        if named != NOBODY:
            asked = Among.ALLIES if self._seats[named].side == seat.side else Among.ENEMIES
        if do.deed in (Deed.APPROACH, Deed.RETREAT) and asked == Among.ALLIES:
            among = asked
        elif among == Among.OWN_SIDE and asked in (Among.ALLIES, Among.SELF):
            among = among if named != NOBODY else asked
        elif asked not in (None, among) or (among == Among.SELF and do.whom.pick is not None):
            raise Unreadable(f"{quote(do.thing) if do.deed == Deed.USE else do.deed.name.lower()} is for {_FOR[among]}")
        return Meaning(among, named, slot, mutation)

    def _ability(self, name: str, member: Member) -> tuple[int, int, Among]:
        own = [abilities.name(ability, n) for n, ability in enumerate(member.abilities.items)]
        slot = self._place("ability", name, own + self._mutations)
        mutation = slot - len(own) if slot >= len(own) else NOBODY
        ability = member.abilities.items[slot] if mutation == NOBODY else self._scenario.chaos.mutations[mutation]
        if abilities.use(ability) == Ability.USE_PASSIVE:
            raise Unreadable(f"{quote(name)} is passive, so it works by itself")
        whom = abilities.target(ability, self._glossary)
        is_centred = whom == Ability.TARGET_SELF or (ability.HasField("radius") and not ability.HasField("range"))
        among = Among.SELF if is_centred else Among.ENEMIES if whom == Ability.TARGET_ENEMY else Among.OWN_SIDE
        return slot if mutation == NOBODY else MUTATION, mutation, among

    def _task(self, name: str, side: int) -> int:
        first = sum(len(other.objectives) for other in self._scenario.sides[:side])
        objectives = enumerate(self._scenario.sides[side].objectives)
        tasks = [(first + n, defaults.objective_name(task, n)) for n, task in objectives if not task.rounds]
        if not tasks:
            raise Unreadable("its side has no task to work on; give it an objective with effort or successes")
        return tasks[self._place("task", name, [known for _, known in tasks]) if name else 0][0]

    def _place(self, what: str, name: str, known: list[str]) -> int:
        for spelt in name, name.removeprefix("the "):
            for place, other in enumerate(known):
                if self._fold(other) == self._fold(spelt):
                    return place
        raise Lacking(what, name, known)

    def _fold(self, name: str) -> str:
        if name not in self._folded:
            self._folded[name] = spelling.fold(name)
        return self._folded[name]
