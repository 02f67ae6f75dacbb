"""What `simple` may do next on a map or with `blocking` (T), where several ways may be equally cheap."""

from referee.abilities.steps import is_at_a_boundary
from referee.defaults import UNLIMITED, enum_word
from referee.maps.ways import Ways
from referee.simple_style import can_attack, check_reload, is_attacking, is_spent, metres_left, next_act
from referee.squares import square
from referee.terrain.movement import is_moving


def is_predictable(fight, who):
    """Locks and climbs cost an estimate. Whether it skips a blast weapon depends on which equal way it takes."""
    has_locks = any(door.state == "locked" for door in fight.field.doors)
    has_climbs = any(enum_word(ground, "kind") == "climb" for ground in fight.scenario.ground)
    has_blast = any(weapon.spec.HasField("blast") for weapon in filter(who.can_use, who.weapons))
    return not (has_locks or has_climbs or has_blast)


def _weapon(who):
    return next(filter(who.can_use, who.weapons), who.fists)


def _choose(fight, who, enemies, reach, *, weakest):
    """The ways to the enemy that step 1 chooses, or None if it can get at none."""
    best = None
    for enemy in sorted(enemies, key=lambda enemy: enemy.health * weakest):
        if best and weakest and enemy.health > best.target.health:
            break
        ways = Ways(fight, who, enemy, reach, best.cost - 1 if best else UNLIMITED)
        best = ways if ways.cost < UNLIMITED else best
    return best


def _ways_to_target(fight, who):
    visible, reach = [enemy for enemy in fight.enemies(who) if not enemy.hidden], who.reach(_weapon(who))
    kept = [fight.simple_target] if fight.simple_target in visible else []
    ways = _choose(fight, who, kept, reach, weakest=False)
    ways = ways or _choose(fight, who, visible, reach, weakest=who.orders.target == "weakest")
    fight.simple_target = ways and ways.target
    return ways or _choose(fight, who, [enemy for enemy in fight.enemies(who) if enemy.hidden], 2, weakest=False)


def check_decision(fight, who):
    """Check that the next events are those of an action that it may take. Returns False if it should end its turn."""
    if is_spent(fight):
        return False
    ways, weapon = _ways_to_target(fight, who), _weapon(who)
    if ways is None:  # T does not say how it walks toward a hidden enemy to whom there is no way.
        return any(enemy.hidden for enemy in fight.enemies(who))
    if fight.simple_target and not weapon.loaded:
        return check_reload(fight, who, weapon)
    in_range = fight.simple_target and fight.field.reaches(who, fight.simple_target, who.reach(weapon))
    if in_range and can_attack(fight, who, weapon):
        assert is_attacking(fight, who, weapon, ways.target), "simple attacks the nearest"
        return True
    if who.holder and fight.can_pay(4):
        assert next_act(fight, who) == "escape"
        return True
    return not (who.holder or in_range) and _check_way(fight, who, ways)


def _check_way(fight, who, ways):
    move, metres, edges = fight.peek("moved", who), metres_left(fight, who), ways.onward[ways.start]
    aim = f"to {ways.target}, which costs {ways.cost}"
    if move is not None:
        path = [*map(square, move.path)]
        assert (end := ways.follow(path)), f"no cheapest way {aim}, starts so"
        metres -= sum(fight.step_metres(who, at) for at in path)
        assert is_at_a_boundary(fight, who, [who.at, *path]) or ways.may_halt(end, metres), f"it stops short {aim}"
        fight.seen["simple moves"] += 1
        return True
    if is_moving(fight, who):  # Its first step sets off an ability.
        return True
    if next_act(fight, who) == "open":
        names = {fight.field.doors[number].name for edge in edges for number in edge.doors}
        assert fight.peek("acted", who).name in names, f"no cheapest way {aim}, starts at this door"
        fight.seen["simple opens"] += 1
        return True
    if fight.can_pay(3):
        ways.onward[ways.start] = [edge for edge in edges if not edge.doors]
    assert ways.may_halt(ways.start, metres), f"it should go on {aim}"
    return False
