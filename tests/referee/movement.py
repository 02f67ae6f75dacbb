"""Moving and being moved, and the holds that it ends."""

from fracas.v1.abilities_pb2 import Check
from referee.defaults import field_or
from referee.dice import passes
from referee.hiding import reveal_exposed
from referee.squares import distance, neighbours, square, step, within


def release(fight, who, *, held_too=False):
    freed = [other for other in fight.combatants if other.holder is who or (held_too and other is who and who.holder)]
    fight.expect_each("released", freed)
    for other in freed:
        other.holder = None


def _climbs(fight, who, grounds):
    difficulty = fight.peek("checked", who).difficulty
    assert difficulty in {field_or(ground, "difficulty", fight.rules.difficulty) for ground in grounds}
    return passes(fight, who, "climb", Check(attribute=fight.rules.climb, difficulty=difficulty))


def _path(fight, who, event):
    at, path = who.at, [*map(square, event.path)]
    if fight.has_paths:
        assert [at, *path][-1] == square(event.to)
        return path
    assert not path
    while at != square(event.to):
        path.append(at := step(at, square(event.to)))
    return path


def _take_step(fight, who, to):
    if fight.has_paths:
        assert fight.field.can_step(who.at, to), f"the step from {who.at} to {to} is barred"
        assert fight.field.can_enter(who, who.at, to), f"an enemy or an object is in the way at {to}"
        fight.seen["squeezes"] += fight.field.plan.squeezes(to, who.size)
        fight.seen["passes an ally"] += not fight.field.is_free(who, to)
    cliffs = fight.ground("climb", to)
    if cliffs and fight.climb_metres == 0:
        assert _climbs(fight, who, cliffs)
        fight.climb_metres = 4
    who.at, fight.climb_metres = to, fight.climb_metres - 1 if cliffs else 0


def _slip(fight, who):
    """It fails a climb beside its last square, or beyond allies on whose squares it could not stop."""
    ahead, pending = set(), [who.at]
    while pending:
        at = pending.pop()
        found = {to for to in neighbours(at) if not fight.has_paths or fight.field.can_enter(who, at, to)} - ahead
        pending += [to for to in found if not fight.field.is_free(who, to)]
        ahead |= found
    cliffs = [cliff for at in ahead for cliff in fight.ground("climb", at)]
    passes_allies = any(not fight.field.is_free(who, at) for at in ahead)
    assert passes_allies or fight.climb_metres == 0
    while _climbs(fight, who, cliffs):
        assert passes_allies
    fight.climb_metres = 0


def move(fight, who):
    assert not who.holder
    event = fight.next_move()
    path, to = _path(fight, who, event), square(event.to)
    ap, actions, free = fight.ap, fight.actions, fight.metres  # A mishap on the way takes them all.
    for at in path:
        _take_step(fight, who, at)
    if event.slipped:
        _slip(fight, who)
    assert within(to, *fight.edges)
    assert fight.field.is_free(who, to), f"the move ends on someone at {to}"
    assert path or event.slipped
    metres, in_cover = sum(fight.step_metres(who, at) for at in path), bool(fight.ground("cover", to))
    fight.expect("moved", who, metres=len(path), difficult_metres=metres - len(path), in_cover=in_cover)
    fight.ap, fight.actions, fight.metres = ap, actions, free
    _pay(fight, who, event, metres)
    if fight.stopped:
        fight.forfeit_ap(who)
    if path:
        release(fight, who)
        reveal_exposed(fight)


def _pay(fight, who, event, metres):
    """Free metres go first. A slip forfeits the move that it was part of."""
    metres += event.slipped and not fight.rules.has_ap
    unpaid = max(0, metres - fight.metres)
    fight.metres = 0 if event.slipped else max(0, fight.metres - metres)
    cost = -(-unpaid // who.metres_per_point()) if unpaid else 0
    fight.pay(who, event, min(cost + 4, fight.ap) if event.slipped and cost <= fight.ap else cost, cost)


def _side_of(user, who, axis):
    """-1 or 1 if its block lies wholly to one side of the user's on this axis, and otherwise 0."""
    return (who.at[axis] >= user.at[axis] + user.size) - (user.at[axis] >= who.at[axis] + who.size)


def _forced_path(fight, user, who, push, pull):
    """Where it would go if nothing were in the way. On open ground, a diagonal push slides along the edge."""
    at, path, away = who.at, [], (_side_of(user, who, 0), _side_of(user, who, 1))
    dx, dy = away if away != (0, 0) else (1, 0)
    (west, south), (east, north) = fight.edges
    for _ in range(push):
        x, y = at[0] + dx, at[1] + dy
        path.append(at := (x, y) if fight.has_map else (max(west, min(east, x)), max(south, min(north, y))))
    apart = min(distance(one, other) for one in fight.field.squares(who) for other in fight.field.squares(user))
    for _ in range(min(pull, apart - 1)):
        path.append(at := step(at, user.at))
    return path


def shove(fight, user, who, push, pull):
    at = to = who.at
    for ahead in _forced_path(fight, user, who, push, pull):
        if fight.has_paths and ahead != at and not fight.field.can_enter(who, at, ahead):
            fight.seen["forced move cut short"] += 1
            break
        at, to = ahead, ahead if fight.field.is_free(who, ahead) else to
    if to != who.at:
        fight.expect("shoved", who, to=to, metres=distance(who.at, to))
        who.at = to
        release(fight, who, held_too=True)
        reveal_exposed(fight)


def get_up(fight, who):
    event = fight.expect("revived", who)
    assert event.HasField("at") != fight.field.is_free(who, who.at)
    if event.HasField("at"):
        assert square(event.at) in fight.field.nearest_free_squares(who), "it gets up on the nearest free square"
        who.at = square(event.at)
        fight.seen["gets up elsewhere"] += 1
    who.down = False
