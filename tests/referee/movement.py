"""Moving and being moved, and the holds and hiding that it ends."""

from fracas.v1.abilities_pb2 import Check
from referee.defaults import field_or
from referee.dice import passes
from referee.state import distance, square, within


def sign(number):
    return (number > 0) - (number < 0)


def step(at, to):
    """C2."""
    return at[0] + sign(to[0] - at[0]), at[1] + sign(to[1] - at[1])


def release(fight, who, *, held_too=False):
    freed = [other for other in fight.combatants if other.holder is who or (held_too and other is who and who.holder)]
    fight.expect_each("released", freed)
    for other in freed:
        other.holder = None


def can_hide(fight, who):
    enemy_is_near = any(enemy.is_standing and distance(enemy.at, who.at) <= 2 for enemy in fight.enemies(who))
    return bool(fight.ground("cover", who.at)) and not enemy_is_near and not who.down


def reveal(fight, combatants):
    fight.expect_each("revealed", [who for who in combatants if who.hidden])
    for who in combatants:
        who.hidden = False


def reveal_exposed(fight):
    reveal(fight, [who for who in fight.combatants if who.hidden and not can_hide(fight, who)])


def _climbs(fight, who, grounds):
    difficulty = fight.peek("checked", who).difficulty
    assert difficulty in {field_or(ground, "difficulty", fight.rules.difficulty) for ground in grounds}
    return passes(fight, who, "climb", Check(attribute=fight.rules.climb, difficulty=difficulty))


def move(fight, who):
    assert not who.holder
    event = fight.next_move()
    start, to, difficult = who.at, square(event.to), 0
    ap, actions, free = fight.ap, fight.actions, fight.metres  # A mishap on the way takes them all.
    while who.at != to:
        who.at = step(who.at, to)
        difficult += bool(fight.ground("difficult", who.at))
        cliffs = fight.ground("climb", who.at)
        if cliffs and fight.climb_metres == 0:
            assert _climbs(fight, who, cliffs)
            fight.climb_metres = 4
        fight.climb_metres = fight.climb_metres - 1 if cliffs else 0
    if event.slipped:
        around = [(to[0] + dx, to[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
        assert fight.climb_metres == 0
        assert not _climbs(fight, who, [cliff for at in around for cliff in fight.ground("climb", at)])
    assert within(to, *fight.edges)
    assert to != start or event.slipped
    fight.expect(
        "moved", who, metres=distance(start, to), difficult_metres=difficult, in_cover=bool(fight.ground("cover", to))
    )
    fight.ap, fight.actions, fight.metres = ap, actions, free
    _pay(fight, who, event, distance(start, to) + difficult)
    if fight.stopped:
        fight.forfeit_ap(who)
    if to != start:
        release(fight, who)
        reveal_exposed(fight)


def _pay(fight, who, event, metres):
    """Free metres go first. A slip forfeits the move that it was part of."""
    metres += event.slipped and not fight.rules.has_ap
    unpaid = max(0, metres - fight.metres)
    fight.metres = 0 if event.slipped else max(0, fight.metres - metres)
    cost = -(-unpaid // who.metres_per_point()) if unpaid else 0
    fight.pay(who, event, min(cost + 4, fight.ap) if event.slipped and cost <= fight.ap else cost, cost)


def shove(fight, user, who, push, pull):
    to, away = who.at, (sign(who.at[0] - user.at[0]), sign(who.at[1] - user.at[1]))
    dx, dy = away if away != (0, 0) else (1, 0)
    (west, south), (east, north) = fight.edges
    if push:
        to = max(west, min(east, to[0] + dx * push)), max(south, min(north, to[1] + dy * push))
    for _ in range(min(pull, distance(who.at, user.at) - 1)):
        to = step(to, user.at)
    if to != who.at:
        fight.expect("shoved", who, to=to, metres=distance(who.at, to))
        who.at = to
        release(fight, who, held_too=True)
        reveal_exposed(fight)
