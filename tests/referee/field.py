"""The field as it now stands: its doors, the bodies on it, and who has range and sight of whom."""

from referee.defaults import UNLIMITED, enum_word
from referee.maps.floor_plan import floor_plan
from referee.squares import distance


class Door:
    def __init__(self, spec, number, find):
        self.number, self.name, self.lock = number, spec.name or f"door {number + 1}", spec.lock
        self.object = find(spec.object) if spec.object else None
        self.state = enum_word(spec, "state") or ("locked" if spec.HasField("lock") else "closed")
        if self.object:
            self.object.door = self
            self.state = "open" if self.object.down else self.state


class Field:
    """An open field is one with no walls and no doors."""

    def __init__(self, spec, edges, combatants, find, *, blocking):
        self.plan, self.combatants, self.blocking = floor_plan(spec, edges), combatants, blocking
        self.doors = [Door(door, number, find) for number, door in enumerate(spec.doors)]

    def shut(self, doors):
        return frozenset(number for number in doors if self.doors[number].state != "open")

    def sees(self, one, other):
        """M3, between two squares."""
        met = self.plan.between(one, other)
        return not met.wall and not self.shut(met.doors)

    def can_step(self, at, to):
        """M2."""
        return to in self.plan.steps(at) and not self.shut(self.plan.steps(at)[to])

    def squares(self, who, at=None):
        """Those that it takes, or would take if it stood there."""
        return self.plan.footprint(at or who.at, who.size)

    def endpoints(self, who):
        """The squares to which its range is measured, and the metres to add."""
        return (self.plan.door_squares(who.door.number), 1) if who.door else (self.squares(who), 0)

    def range_to_square(self, who, to):
        """To the best of its squares that are in sight. It is unlimited if none is."""
        squares, extra = self.endpoints(who)
        return extra + min((distance(at, to) for at in squares if self.sees(at, to)), default=UNLIMITED)

    def range(self, who, other):
        squares, extra = self.endpoints(who)
        return (
            0 if who is other else extra + min((self.range_to_square(other, at) for at in squares), default=UNLIMITED)
        )

    def gap(self, who, other):
        """The metres between them, whatever is in the way."""
        (squares, extra), (others, more) = self.endpoints(who), self.endpoints(other)
        return 0 if who is other else extra + more + min(distance(one, to) for one in squares for to in others)

    def reaches(self, who, other, metres=UNLIMITED):
        """Whether the other is in range and in sight."""
        found = self.range(who, other)
        return found < UNLIMITED and found <= metres

    def bodies(self):
        return [who for who in self.combatants if self.blocking and not who.down and not who.door]

    def taken(self, who):
        """M5: the squares on which it may not stop."""
        return {at for other in self.bodies() if other is not who for at in self.squares(other)}

    def barred(self, who):
        """M5: the squares that it may not enter."""
        blockers = [other for other in self.bodies() if other is not who and (other.object or other.side != who.side)]
        return {at for other in blockers for at in self.squares(other)}

    def is_free(self, who, at):
        return self.squares(who, at).isdisjoint(self.taken(who))

    def can_enter(self, who, at, to):
        return self.can_step(at, to) and self.squares(who, to).isdisjoint(self.barred(who))

    def check_no_square_is_shared(self):
        squares = [at for who in self.bodies() for at in self.squares(who)]
        assert len(squares) == len(set(squares)), "two stand on one square"

    def nearest_free_squares(self, who):
        """The free squares that are the fewest steps away. Bodies on the way do not count."""
        seen, ring = {who.at}, {who.at}
        while ring and not any(self.is_free(who, at) for at in ring):
            ring = {to for at in ring for to in self.plan.steps(at) if self.can_step(at, to)} - seen
            seen |= ring
        return {at for at in ring if self.is_free(who, at)}
