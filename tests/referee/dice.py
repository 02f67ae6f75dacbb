"""Checks that the right dice were rolled, and that they add up."""

from referee.defaults import field_or, read_dice, read_step, step_dice


def check_total(roll, bonus):
    assert all(1 <= die.face <= die.faces for die in roll.dice)
    total = bonus + sum(-die.face if die.subtracted else die.face for die in roll.dice if not die.dropped)
    assert (roll.bonus, roll.total) == (bonus, total)
    return total


def check_roll(roll, expression, extra=0):
    (dice, bonus), pending = expression, iter(roll.dice)
    for faces, subtracted, explodes in dice:
        again = True
        while again:
            die = next(pending)
            again = explodes and die.face == faces
            assert (die.faces, die.subtracted, die.exploded, die.dropped) == (faces, subtracted, again, False)
    assert next(pending, None) is None
    return check_total(roll, bonus + extra)


def check_kept_roll(rolls, expression, extra, advantage):
    """F6: the best or the worst of up to three damage rolls."""
    totals = [check_roll(roll, expression, extra) for roll in rolls]
    (kept,) = (roll.total for roll in rolls if roll.kept)
    assert (len(totals), kept) == (1 + min(2, abs(advantage)), max(totals) if advantage > 0 else min(totals))
    return kept


def expect_amount(fight, who, purpose, text, *, exploding=False, **fields):
    rolled = fight.expect("rolled", who, purpose=purpose, **fields)
    return max(0, check_roll(rolled.roll, read_dice(text, fight.rules, exploding)))


def _check_keeps_one(dice, faces, count, pick):
    assert [die.faces for die in dice] == [faces] * count
    assert [die.face for die in dice if not die.dropped] == ([pick(die.face for die in dice)] if dice else [])


def _check_dice(who, roll, spec, advantage, bonus):
    system, modifier = who.rules.rolls, who.modifier("rolls")
    advantage += spec.advantage + who.modifier("advantage")
    names = spec.attribute or ("average" if spec.skill else "average average")
    if system == "step_dice":
        steps = [*who.scores(names, modifier), read_step(spec.skill)]
        assert sorted(die.faces for die in roll.dice) == sorted(faces for step in steps for faces in step_dice(step))
        return check_total(roll, bonus)
    if system == "d12":
        _check_keeps_one(roll.dice, 12, 1 + min(2, abs(advantage)), max if advantage > 0 else min)
    elif system == "d20":
        _check_keeps_one(roll.dice[:1], 20, 1, max)
        _check_keeps_one(roll.dice[1:], 6, abs(advantage), max)
        assert all(die.subtracted == (advantage < 0) for die in roll.dice[1:])
    else:
        assert [(die.faces, die.dropped) for die in roll.dice] == [(6, False)] * 3
    return check_total(roll, max(who.scores(names)) + int(spec.skill or 0) + modifier + bonus)


def _target_number(rules, checked, spec, other):
    if not spec.against:
        return field_or(spec, "difficulty", rules.difficulty)
    against, extra = spec.against, 0
    if against == "defence":
        against, extra = "agility", other.modifier("defence")
        if other.defence() is not None:
            return other.defence() + extra
    if rules.rolls != "step_dice":
        return rules.opposed_base + max(other.scores(against))
    faces = sorted(faces for step in other.scores(against) for faces in step_dice(step))
    assert sorted(die.faces for die in checked.opposed) == faces
    assert all(1 <= die.face <= die.faces for die in checked.opposed)
    return sum(die.face for die in checked.opposed) + extra


def expect_check(fight, who, purpose, spec, other=None, *, advantage=0, bonus=0, harder=0, number=None):
    """Read one check, before any luck is pushed."""
    rules, checked = fight.rules, fight.peek("checked", who)
    assert checked is not None, f"expected a check for {purpose} by {who}"
    total = _check_dice(who, checked.roll, spec, advantage, bonus)
    if number is None:
        number = _target_number(rules, checked, spec, other) + harder
    faces = sorted(die.face for die in checked.roll.dice)
    three_d6, to_hit = rules.rolls == "three_d6", purpose == "attack"
    sixes = three_d6 and faces == [6, 6, 6]
    ones = rules.rolls in ("three_d6", "step_dice") and set(faces) <= {1}
    success = sixes or (not ones and total >= number + (three_d6 and to_hit and not rules.ties_hit))
    if purpose == "escape" and faces:
        counted = [die for die in checked.roll.dice if not die.dropped][: 1 if rules.rolls == "d20" else None]
        success |= all(die.face == die.faces for die in counted)
    stunt = 0
    if three_d6 and to_hit and success and len(set(faces)) < 3:
        stunt = min(faces, key=faces.count)
    verdict = {"success": success, "critical_success": sixes, "critical_failure": ones, "stunt": stunt}
    return fight.expect("checked", who, purpose=purpose, difficulty=number, **verdict)


def passes(fight, who, purpose, spec, other=None):
    """Whether a check succeeds, after any pushed luck (F7)."""
    checked = expect_check(fight, who, purpose, spec, other)
    if checked.success or fight.rules.rolls != "d12" or purpose == "dying":
        return checked.success
    (kept,) = (die.face for die in checked.roll.dice if not die.dropped)
    order = who.orders.push_luck if kept <= who.member.attributes.luck else "never"
    if order == "never" or (order == "judged" and fight.peek("luck_pushed", who) is None):
        return False
    if not (success := fight.expect("luck_pushed", who).success):
        fight.forfeit_ap(who)
    return success
