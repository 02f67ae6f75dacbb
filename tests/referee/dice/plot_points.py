"""Plot points (S10)."""

from referee.dice.notation import step_dice

MAX_AT_ONCE = 12


def _spend(fight, who, points, *, on_damage):
    """Returns what they give, or 0 if none are spent. Under `judged` that is a free choice."""
    order, coming = who.orders.plot_points, fight.peek("plot_points_spent", who)
    is_chosen = order == "judged" and coming is not None and coming.on_damage == on_damage
    if not (is_chosen or order == ("to_survive" if on_damage else "to_succeed")):
        return 0
    if not 0 < points <= min(MAX_AT_ONCE, who.plot_points):
        return 0
    who.plot_points -= points
    who.sums["plot_points_spent"] += points
    event = fight.expect("plot_points_spent", who, points=points, on_damage=on_damage, points_left=who.plot_points)
    assert sorted(die.faces for die in event.dice) == sorted(step_dice(points))
    assert all(1 <= die.face <= die.faces for die in event.dice)
    assert event.amount == max(points, sum(die.face for die in event.dice))
    return event.amount


def spend_on_roll(fight, who, shortfall):
    return _spend(fight, who, shortfall, on_damage=False)


def spend_on_damage(fight, who, excess):
    """`excess` is the damage that must come off for it to stay up."""
    points = min(excess, MAX_AT_ONCE, who.plot_points)
    return _spend(fight, who, points, on_damage=True) if 2 * points >= excess else 0
