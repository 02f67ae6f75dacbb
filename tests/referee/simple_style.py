"""What `simple` must do next on open ground (T)."""

from referee.attacks import weapon_of
from referee.defaults import enum_word
from referee.squares import distance, square, step


def wants_to_recover(fight, who):
    hurt = who.orders.recover == "when_hurt" and 2 * who.health <= who.full_health and not who.vehicle
    return hurt and fight.rules.harm == "health_and_grit" and who.grit > 0 and can_pay(fight, 4)


def can_pay(fight, ap):
    return fight.ap >= ap if fight.rules.has_ap else fight.actions > 0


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
    if fight.rules.turn == "move_and_action" and fight.actions == 0:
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
    elif not route and not (who.holder and weapon.ranged) and can_pay(fight, weapon.spec.ap or 4):
        return "attack", (weapon, target)
    if who.holder:
        return "escape" if can_pay(fight, 4) else "end", None
    return ("move", walk) if (walk := _affordable_route(fight, who, route)) else ("end", None)


def check_decision(fight, who):
    """Check that the next events are those of its next action. Returns False if it should end its turn."""
    plan, details = _plan(fight, who)
    attack, act = fight.peek("attacked", who), fight.peek("acted", who)
    if plan == "attack" and details[0].spec.HasField("test"):
        assert (enum_word(act, "kind"), act.target.index) == ("ready", details[1].index)
    elif plan == "attack":
        assert (weapon_of(who, attack.weapon), fight.combatants[attack.target.index]) == details
    elif plan == "escape":
        assert enum_word(act, "kind") == "escape"
    elif plan == "move":
        move = fight.next_move()
        assert (attack, act) == (None, None)
        assert square(move.to) in ([who.at, *details] if move.slipped else details[-1:])
    return plan != "end"
