"""Checks that the right dice were rolled for an amount, and that they add up."""

from referee.defaults import field_or
from referee.dice.modifiers import Modifier, check_itemised, total
from referee.dice.notation import read_dice


def check_total(roll, modifiers):
    assert all(1 <= die.face <= die.faces for die in roll.dice)
    counted = [die for die in roll.dice if not die.dropped]
    dice = sum((-die.face if die.subtracted else die.face) * field_or(die, "multiplier", 1) for die in counted)
    check_itemised(roll, modifiers)
    assert (roll.bonus, roll.total) == (total(modifiers, "bonus"), dice + total(modifiers, "bonus"))
    return roll.total


def _read_die(pending, group):
    """The faces that one of a group's dice showed: that which stood after any reroll, and then its explosions."""
    shown = [next(pending)]
    if shown[0].face in group.rerolled:  # However often `rr` rerolls it, a replay has only the first face and the last.
        assert (shown[0].faces, shown[0].rerolled, shown[0].dropped) == (group.faces, True, True)
        shown = [next(pending)]
        assert shown[0].face in group.possible_faces
    while group.explodes and shown[-1].face == group.faces:
        shown.append(next(pending))
    for die in shown:
        multiplier = field_or(die, "multiplier", 1) * (-1 if die.subtracted else 1)
        assert (die.faces, multiplier, die.rerolled) == (group.faces, group.multiplier, False)
        assert (die.exploded, die.dropped) == (die is not shown[-1], shown[0].dropped)
    return shown


def check_roll(roll, expression, modifiers=()):
    pending = iter(roll.dice)
    for group in expression.groups:
        dice = [_read_die(pending, group) for _ in range(group.count)]
        values = sorted((sum(die.face for die in shown) for shown in dice), reverse=group.keeps_highest)
        kept = [sum(die.face for die in shown) for shown in dice if not shown[0].dropped]
        assert sorted(kept) == sorted(values[: group.keep]), "the wrong dice were kept"
    assert next(pending, None) is None
    return check_total(roll, [Modifier("base", "bonus", expression.bonus), *modifiers])


def check_kept_roll(rolls, expression, modifiers):
    """F6: the best or the worst of up to three damage rolls. Returns that roll."""
    totals, advantage = [check_roll(roll, expression, modifiers) for roll in rolls], total(modifiers, "advantage")
    (kept,) = (roll for roll in rolls if roll.kept)
    assert (len(totals), kept.total) == (1 + min(2, abs(advantage)), max(totals) if advantage > 0 else min(totals))
    return kept


def expect_total(fight, who, purpose, text, *, exploding=False, modifiers=(), **fields):
    rolled = fight.expect("rolled", who, purpose=purpose, **fields)
    dice = read_dice(text, fight.rules, exploding)
    return check_kept_roll([rolled.roll, *rolled.discarded], dice, modifiers).total


def expect_amount(*args, **options):
    return max(0, expect_total(*args, **options))
