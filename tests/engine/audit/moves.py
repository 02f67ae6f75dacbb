"""Moving and being moved, and the holds and hiding that it ends."""

from audit.dice import passes
from audit.sheet import given
from audit.table import gap, square, within
from fracas.v1.abilities_pb2 import Check


def sign(number):
    return (number > 0) - (number < 0)


def step(at, to):
    """C2."""
    return at[0] + sign(to[0] - at[0]), at[1] + sign(to[1] - at[1])


def release(table, who, *, held_too=False):
    freed = [body for body in table.bodies if body.holder is who or (held_too and body is who and who.holder)]
    table.expect_each("released", freed)
    for body in freed:
        body.holder = None


def can_hide(table, who):
    watched = any(enemy.fights and gap(enemy.at, who.at) <= 2 for enemy in table.enemies(who))
    return bool(table.ground("cover", who.at)) and not watched and not who.down


def reveal(table, bodies):
    table.expect_each("revealed", [body for body in bodies if body.hidden])
    for body in bodies:
        body.hidden = False


def reveal_the_exposed(table):
    reveal(table, [body for body in table.bodies if body.hidden and not can_hide(table, body)])


def _climbs(table, who, grounds):
    difficulty = table.coming("checked", who).difficulty
    assert difficulty in {given(ground, "difficulty", table.rules.difficulty) for ground in grounds}
    return passes(table, who, "climb", Check(attribute=table.rules.climb, difficulty=difficulty))


def move(table, who):
    assert not who.holder
    told = table.next_move()
    start, to, difficult = who.at, square(told.to), 0
    ap, actions, free = table.ap, table.actions, table.metres  # A mishap on the way takes them all.
    while who.at != to:
        who.at = step(who.at, to)
        difficult += bool(table.ground("difficult", who.at))
        cliffs = table.ground("climb", who.at)
        if cliffs and table.grip == 0:
            assert _climbs(table, who, cliffs)
            table.grip = 4
        table.grip = table.grip - 1 if cliffs else 0
    if told.slipped:
        around = [(to[0] + dx, to[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
        assert table.grip == 0
        assert not _climbs(table, who, [cliff for at in around for cliff in table.ground("climb", at)])
    assert within(to, *table.edges)
    assert to != start or told.slipped
    table.expect(
        "moved", who, metres=gap(start, to), difficult_metres=difficult, in_cover=bool(table.ground("cover", to))
    )
    table.ap, table.actions, table.metres = ap, actions, free
    _pay(table, who, told, gap(start, to) + difficult)
    if table.stopped:
        table.cut_short(who)
    if to != start:
        release(table, who)
        reveal_the_exposed(table)


def _pay(table, who, told, metres):
    """Free metres go first. A slip forfeits the move that it was part of."""
    metres += told.slipped and not table.rules.has_ap
    unpaid = max(0, metres - table.metres)
    table.metres = 0 if told.slipped else max(0, table.metres - metres)
    cost = -(-unpaid // who.stride()) if unpaid else 0
    table.pay(who, told, min(cost + 4, table.ap) if told.slipped and cost <= table.ap else cost, cost)


def shove(table, user, who, push, pull):
    to, away = who.at, (sign(who.at[0] - user.at[0]), sign(who.at[1] - user.at[1]))
    dx, dy = away if away != (0, 0) else (1, 0)
    (west, south), (east, north) = table.edges
    if push:
        to = max(west, min(east, to[0] + dx * push)), max(south, min(north, to[1] + dy * push))
    for _ in range(min(pull, gap(who.at, user.at) - 1)):
        to = step(to, user.at)
    if to != who.at:
        table.expect("shoved", who, to=to, metres=gap(who.at, to))
        who.at = to
        release(table, who, held_too=True)
        reveal_the_exposed(table)
