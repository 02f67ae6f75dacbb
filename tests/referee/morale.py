"""Morale (N10)."""

from referee.abilities.when_tests import holds
from referee.defaults import enum_word
from referee.dice.checks import passes
from referee.simple_style import metres_left
from referee.squares import square
from referee.terrain.movement import is_moving


def check_morale(fight, who):
    """Returns whether it must surrender at once."""
    morale = who.member.morale
    if not who.member.HasField("morale") or who.fleeing or not holds(fight, morale.when, who):
        return False
    if morale.HasField("check") and passes(fight, who, "morale", morale.check):
        return False
    fight.expect("morale_broken", who, outcome=enum_word(morale, "outcome") or "flee")
    who.fleeing = enum_word(morale, "outcome") != "surrender"
    return not who.fleeing


def metres_to_edge(fight, who, at):
    (west, south), (east, north) = fight.edges
    return min(min(x - west, east - x, y - south, north - y) for x, y in fight.field.squares(who, at))


def _has_clear_way_out(fight, who):
    """Whether it could walk to a free square on the edge, opening only doors that are not locked."""
    field, barred, seen, pending = fight.field, fight.field.barred(who), {who.at}, [who.at]
    while pending:
        at = pending.pop()
        is_free = field.is_free(who, at)
        if is_free and metres_to_edge(fight, who, at) <= 0:
            return True
        for to, doors in field.plan.steps(at).items():
            can_pass = all(is_free and field.doors[number].state != "locked" for number in field.shut(doors))
            if can_pass and to not in seen and field.squares(who, to).isdisjoint(barred):
                seen.add(to)
                pending.append(to)
    return False


def check_decision(fight, who):
    """Check that its next action is one of flight. Returns False if it should end its turn."""
    act, metres = fight.peek("acted", who), metres_to_edge(fight, who, who.at)
    kind = "move" if is_moving(fight, who) else "end" if act is None else enum_word(act, "kind")
    if who.holder:
        assert kind == ("escape" if fight.can_pay(4) else "end")
    elif metres <= 0:
        assert kind == "flee"
    elif kind == "surrender":
        assert fight.has_paths
        assert not _has_clear_way_out(fight, who), "it has a way to an edge"
    elif fight.has_paths:
        assert kind in ("move", "withdraw", "open", "end")
    elif kind == "end":
        assert metres_left(fight, who) < 2, "it should run on"
    elif (move := fight.peek("moved", who)) is not None:
        assert metres_to_edge(fight, who, square(move.to)) == metres - move.metres, "it heads for the nearest edge"
    else:
        assert kind in ("move", "withdraw")
    return kind != "end"
