"""Willing moves: their steps, their climbs, their cost, and the abilities that they set off."""

from fracas.v1.abilities_pb2 import Check
from referee.abilities.steps import after_step, before_step, before_unknown_step, is_at_a_boundary, is_interrupted
from referee.aiming import check_aims, end_aim
from referee.defaults import enum_word, field_or
from referee.dice.checks import passes
from referee.squares import neighbours, square, step, within
from referee.terrain.bodies import release, step_aside
from referee.terrain.hiding import reveal_exposed


def _next_climb(fight, who):
    check = fight.peek("checked", who)
    return check if check is not None and enum_word(check, "purpose") == "climb" else None


def is_moving(fight, who):
    return fight.peek("moved", who) is not None or _next_climb(fight, who) is not None or is_interrupted(fight)


class Move:
    """One move. Its climbing checks come first, and then a `Moved` event for each part.

    The checks of a move that is cut short were for steps that a replay never shows, so the metres left to climb are
    unknown, and None, for the rest of that turn.
    """

    def __init__(self, fight, who):
        assert not who.holder
        self.fight, self.who, self.climbs = fight, who, []
        points = fight.ap, fight.actions, fight.metres  # A mishap on the way takes them all.
        while (check := _next_climb(fight, who)) is not None:
            passed = passes(fight, who, "climb", Check(attribute=fight.rules.climb, difficulty=check.difficulty))
            self.climbs.append((check.difficulty, passed))
        fight.ap, fight.actions, fight.metres = points
        # What may be left of the metres that were paid for. After an interruption, a replay does not say whether
        # the same move goes on or a new one starts.
        self.credits = {0}

    def make(self):
        fight, who = self.fight, self.who
        self.stride = who.metres_per_point()
        while self._make_part() and is_moving(fight, who) and _next_climb(fight, who) is None:
            self.credits.add(0)
        if who.is_standing and not fight.field.is_free(who, who.at):
            step_aside(fight, who)
        if fight.stopped:
            fight.forfeit_ap(who)

    def _can_go_on(self, at):
        fight, who = self.fight, self.who
        can_go_on = not (fight.stopped or fight.over) and (who.at, who.metres_per_point()) == (at, self.stride)
        fight.seen["move stopped"] += not can_go_on
        return can_go_on

    def _make_part(self):
        """Returns whether the move may go on."""
        fight, who, steps = self.fight, self.who, None
        if is_interrupted(fight):
            start, bodies = who.at, fight.field.taken(who)
            steps = before_unknown_step(fight, who)
            if not self._can_go_on(start) or (bodies != fight.field.taken(who) and fight.peek("moved", who) is None):
                fight.climb_metres = None
                return False
            fight.seen["move goes on"] += 1
        event = fight.peek("moved", who)
        assert event is not None, "the move goes on"
        start, path = who.at, self._path(event)
        self._pay(event, self._walk(event, path, steps))
        may_be_split = is_at_a_boundary(fight, who, [start, *path]) and not event.slipped
        assert may_be_split or fight.field.is_free(who, who.at), f"the move ends on someone at {who.at}"
        if path:
            release(fight, who)
            reveal_exposed(fight)
            end_aim(fight, who)
            check_aims(fight)
        cursor = fight.cursor
        if path and not event.slipped:
            after_step(fight, who, self.previous)
        if fight.cursor > cursor and not self._can_go_on(path[-1]):
            fight.climb_metres = None
            return False
        return may_be_split

    def _walk(self, event, path, first_steps):
        """Returns the movement that it costs."""
        fight, who, to = self.fight, self.who, square(event.to)
        for n, at in enumerate(path):
            if n == 0 and first_steps is not None:
                assert at in first_steps, "its next step is not one that sets off those abilities"
            else:
                before_step(fight, who, at)
            self._take_step(at)
            if n < len(path) - 1 or event.slipped:
                after_step(fight, who, self.previous)
        if event.slipped:
            self._slip()
        assert within(to, *fight.edges)
        assert path or event.slipped
        metres, in_cover = sum(fight.step_metres(who, at) for at in path), bool(fight.ground("cover", to))
        fight.expect("moved", who, metres=len(path), difficult_metres=metres - len(path), in_cover=in_cover)
        return metres

    def _path(self, event):
        at, path = self.who.at, [*map(square, event.path)]
        if self.fight.has_paths:
            assert [at, *path][-1] == square(event.to)
            return path
        assert not path
        while at != square(event.to):
            path.append(at := step(at, square(event.to)))
        return path

    def _climbs(self, grounds):
        difficulty, passed = self.climbs.pop(0)
        assert difficulty in {field_or(ground, "difficulty", self.fight.rules.difficulty) for ground in grounds}
        return passed

    def _take_step(self, to):
        fight, who = self.fight, self.who
        if fight.has_paths:
            assert fight.field.can_step(who.at, to), f"the step from {who.at} to {to} is barred"
            assert fight.field.can_enter(who, who.at, to), f"an enemy or an object is in the way at {to}"
            fight.seen["squeezes"] += fight.field.plan.squeezes(to, who.size)
            fight.seen["passes an ally"] += not fight.field.is_free(who, to)
        cliffs = fight.ground("climb", to)
        if cliffs and fight.climb_metres == 0:
            assert self._climbs(cliffs)
            fight.climb_metres = 4
        if fight.climb_metres is not None:
            fight.climb_metres = fight.climb_metres - 1 if cliffs else 0
        self.previous, who.at = who.at, to
        fight.safe_metres = max(0, fight.safe_metres - fight.step_metres(who, to))

    def _slip(self):
        """It fails a climb beside its last square, or beyond allies on whose squares it could not stop."""
        fight, who = self.fight, self.who
        if fight.climb_metres is None:
            assert not self.climbs[-1][1]
            return
        ahead, pending = set(), [who.at]
        while pending:
            at = pending.pop()
            found = {to for to in neighbours(at) if not fight.has_paths or fight.field.can_enter(who, at, to)} - ahead
            pending += [to for to in found if not fight.field.is_free(who, to)]
            ahead |= found
        cliffs = [cliff for at in ahead for cliff in fight.ground("climb", at)]
        passes_allies = any(not fight.field.is_free(who, at) for at in ahead)
        assert passes_allies or fight.climb_metres == 0
        while self._climbs(cliffs):
            assert passes_allies
        fight.climb_metres = 0

    def _pay(self, event, metres):
        """Free metres go first. A slip forfeits the move that it was part of."""
        fight, who = self.fight, self.who
        metres += event.slipped and not who.has_ap
        unpaid, each = max(0, metres - fight.metres), who.metres_per_point()
        fight.metres = 0 if event.slipped else max(0, fight.metres - metres)
        fight.safe_metres *= not event.slipped
        costs = {credit: -((credit - unpaid) // each) if unpaid > credit else 0 for credit in self.credits}
        cost = event.actions if event.actions in costs.values() and not who.has_ap else min(costs.values())
        self.credits = {credit + cost * each - unpaid for credit in self.credits if costs[credit] == cost}
        fight.pay(who, event, min(cost + 4, fight.ap) if event.slipped and cost <= fight.ap else cost, cost)
