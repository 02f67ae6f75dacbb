"""Being moved, getting up, and the holds that these end."""

from referee.aiming import check_aims, end_aim
from referee.squares import distance, square, step
from referee.terrain.hiding import reveal_exposed


def release(fight, who, *, held_too=False):
    freed = [other for other in fight.combatants if other.holder is who or (held_too and other is who and who.holder)]
    fight.expect_each("released", freed)
    for other in freed:
        other.holder = None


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
        _after_forced_move(fight, who, to)


def step_aside(fight, who):
    """Its move was cut short while it was passing through an ally."""
    event = fight.expect("shoved", who)
    assert square(event.to) in fight.field.nearest_free_squares(who)
    fight.seen["steps aside"] += 1
    _after_forced_move(fight, who, square(event.to))


def _after_forced_move(fight, who, to):
    who.at = to
    release(fight, who, held_too=True)
    reveal_exposed(fight)
    end_aim(fight, who)
    check_aims(fight)


def get_up(fight, who):
    event = fight.expect("revived", who)
    assert event.HasField("at") != fight.field.is_free(who, who.at)
    if event.HasField("at"):
        assert square(event.at) in fight.field.nearest_free_squares(who), "it gets up on the nearest free square"
        who.at = square(event.at)
        fight.seen["gets up elsewhere"] += 1
    who.down = False
