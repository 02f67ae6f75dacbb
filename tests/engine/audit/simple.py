"""What `simple` must do next (T)."""

from audit.attacks import weapon_of
from audit.moves import step
from audit.sheet import word
from audit.table import gap, square


def wants_to_recover(table, who):
    hurt = who.orders.recover == "when_hurt" and 2 * who.health <= who.full_health and not who.vehicle
    return hurt and table.rules.harm == "health_and_grit" and who.grit > 0 and _can_pay(table, 4)


def _can_pay(table, ap):
    return table.ap >= ap if table.rules.has_ap else table.actions > 0


def _route(who, target, reach):
    at, route = who.at, []
    while gap(at, target.at) > reach:
        route.append(at := step(at, target.at))
    return route


def _weapon(table, who, target):
    for weapon in filter(who.can_use, who.weapons):
        stand = [who.at, *_route(who, target, who.reach(weapon))][-1]
        own = [stand, *(b.at for b in table.bodies if b.side == who.side and b is not who and b.is_there)]
        if not (weapon.spec.HasField("blast") and any(gap(at, target.at) <= weapon.spec.blast for at in own)):
            return weapon
    return who.fists


def _walk(table, who, route):
    """The squares of the route that it can pay for."""
    left = table.metres + (table.ap + table.actions) * who.stride()
    for n, at in enumerate(route):
        if (left := left - 1 - bool(table.ground("difficult", at))) < 0:
            return route[:n]
    return route


def _plan(table, who):
    if table.rules.turn == "move_and_action" and table.actions == 0:
        return "end", None
    visible = [enemy for enemy in table.enemies(who) if not enemy.hidden]
    if table.quarry not in visible:
        weakest = who.orders.target == "weakest" and bool(visible)
        table.quarry = min(visible or table.enemies(who), key=lambda b: (b.health * weakest, gap(b.at, who.at)))
    target = table.quarry
    weapon = _weapon(table, who, target)
    route = _route(who, target, who.reach(weapon) if visible else 2)
    if not visible:
        table.quarry = None
    elif not route and not (who.holder and weapon.ranged) and _can_pay(table, weapon.spec.ap or 4):
        return "attack", (weapon, target)
    if who.holder:
        return "escape" if _can_pay(table, 4) else "end", None
    return ("move", walk) if (walk := _walk(table, who, route)) else ("end", None)


def check_decision(table, who):
    """The next events are those of the action that it should take."""
    plan, details = _plan(table, who)
    attack, act = table.coming("attacked", who), table.coming("acted", who)
    if plan == "attack" and details[0].spec.HasField("test"):
        assert (word(act, "kind"), act.target.index) == ("ready", details[1].index)
    elif plan == "attack":
        assert (weapon_of(who, attack.weapon), table.bodies[attack.target.index]) == details
    elif plan == "escape":
        assert word(act, "kind") == "escape"
    elif plan == "move":
        move = table.next_move()
        assert (attack, act) == (None, None)
        assert square(move.to) in ([who.at, *details] if move.slipped else details[-1:])
    return plan != "end"
