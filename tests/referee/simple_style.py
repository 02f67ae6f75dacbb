"""What `simple` must do next on open ground (T)."""

from referee.abilities.steps import is_at_a_boundary
from referee.attacks.action import next_attack
from referee.defaults import enum_word, field_or
from referee.squares import distance, square, step
from referee.terrain.movement import is_moving


def wants_to_recover(fight, who):
    hurt = who.orders.recover == "when_hurt" and 2 * who.health <= who.full_health and not who.vehicle
    return hurt and fight.rules.harm == "health_and_grit" and who.grit > 0 and fight.can_pay(4)


def next_act(fight, who):
    act = fight.peek("acted", who)
    return None if act is None else enum_word(act, "kind")


def is_spent(fight):
    """Under `move_and_action` its turn ends with its last action, unless that was a reload."""
    return fight.rules.turn == "move_and_action" and fight.actions == 0 and not fight.has_just_reloaded


def check_reload(fight, who, weapon):
    """Step 2. Returns False if it cannot pay, and so should end its turn."""
    if can_reload := fight.can_pay(field_or(weapon.spec, "reload", 5)):
        assert (next_act(fight, who), fight.peek("acted", who).name) == ("reload", weapon.name)
        fight.seen["simple reloads"] += 1
    return can_reload


def is_attacking(fight, who, weapon, target):
    coming = next_attack(fight, who)
    return coming is not None and coming[:2] == (weapon, target)


def can_attack(fight, who, weapon):
    return not (who.holder and weapon.ranged) and fight.can_pay(weapon.ap) and fight.payments[weapon] < who.rate(weapon)


def metres_left(fight, who):
    return fight.metres + (fight.ap + fight.actions) * who.metres_per_point()


def _route(who, target, reach):
    at, route = who.at, []
    while distance(at, target.at) > reach:
        route.append(at := step(at, target.at))
    return route


def _choose_weapon(fight, who, target):
    for weapon in filter(who.can_use, who.weapons):
        position = [who.at, *_route(who, target, who.reach(weapon))][-1]
        own = [position, *(b.at for b in fight.combatants if b.side == who.side and b is not who and b.is_present)]
        if not (weapon.spec.HasField("blast") and any(distance(at, target.at) <= weapon.spec.blast for at in own)):
            return weapon
    return who.fists


def _affordable_route(fight, who, route):
    """The squares of the route that it can pay for."""
    left = metres_left(fight, who)
    for n, at in enumerate(route):
        if (left := left - 1 - bool(fight.ground("difficult", at))) < 0:
            return route[:n]
    return route


def _plan(fight, who):
    if is_spent(fight):
        return "end", None
    if not fight.enemies(who):
        return "end", None
    visible = [enemy for enemy in fight.enemies(who) if not enemy.hidden]
    if fight.simple_target not in visible:
        weakest = who.orders.target == "weakest" and bool(visible)
        candidates = visible or fight.enemies(who)
        fight.simple_target = min(candidates, key=lambda enemy: (enemy.health * weakest, distance(enemy.at, who.at)))
    target = fight.simple_target
    weapon = _choose_weapon(fight, who, target)
    route = _route(who, target, who.reach(weapon) if visible else 2)
    if not visible:
        fight.simple_target = None
    if visible and not weapon.loaded:
        return "reload", weapon
    if visible and not route and can_attack(fight, who, weapon):
        return "attack", (weapon, target)
    if who.holder:
        return "escape" if fight.can_pay(4) else "end", None
    return ("move", walk) if (walk := _affordable_route(fight, who, route)) else ("end", None)


def check_decision(fight, who):
    """Check that the next events are those of its next action. Returns False if it should end its turn."""
    plan, details = _plan(fight, who)
    if plan == "reload":
        return check_reload(fight, who, details)
    if plan == "attack":
        assert is_attacking(fight, who, *details)
    elif plan == "escape":
        assert next_act(fight, who) == "escape"
    elif plan == "move":
        assert is_moving(fight, who)
        if (move := fight.first_part_of_move()) is not None:
            assert square(move.to) in [who.at, *details]
            walked = [who.at, *details].index(square(move.to))
            assert walked == len(details) or move.slipped or is_at_a_boundary(fight, who, [who.at, *details[:walked]])
    return plan != "end"
