"""Checks: their dice, their target numbers and their results."""

from dataclasses import dataclass

from fracas.v1.replay_pb2 import Checked
from referee.defaults import DERIVED, field_or
from referee.dice.modifiers import Modifier, advantage, own_conditions, total, wounds
from referee.dice.notation import read_step, step_dice
from referee.dice.plot_points import spend_on_roll
from referee.dice.rolls import check_total


@dataclass
class Result:
    """`total` and `success` include any plot points."""

    event: Checked
    total: int
    success: bool
    shortfall: int
    has_best_dice: bool


def _check_keeps_one(dice, faces, count, pick):
    assert [die.faces for die in dice] == [faces] * count
    assert [die.face for die in dice if not die.dropped] == ([pick(die.face for die in dice)] if dice else [])


def check_step_dice(who, roll, names, modifiers, skill=""):
    modifiers = [*modifiers, wounds(who)]
    steps = who.steps(names, total(modifiers, "attribute_steps"))
    steps.append(max(0, min(12, read_step(skill) + total(modifiers, "skill_steps"))))
    assert sorted(die.faces for die in roll.dice) == sorted(faces for step in steps for faces in step_dice(step))
    return check_total(roll, modifiers)


def best_attribute(who, names):
    name = max(DERIVED.get(names, names).split(), key=who.scores)
    return Modifier("attribute", "bonus", who.scores(name)[0], name)


def _check_dice(who, roll, spec, modifiers):
    system, modifiers = who.rules.rolls, [*modifiers, *own_conditions(who)]
    names = spec.attribute or ("average" if spec.skill else "average average")
    if system == "step_dice":
        return check_step_dice(who, roll, names, modifiers, spec.skill)
    modifiers += [advantage(who.rules, "base", spec.advantage), best_attribute(who, names)]
    net = total(modifiers, "advantage")
    if system == "d12":
        _check_keeps_one(roll.dice, 12, 1 + min(2, abs(net)), max if net > 0 else min)
    elif system == "d20":
        _check_keeps_one(roll.dice[:1], 20, 1, max)
        _check_keeps_one(roll.dice[1:], 6, abs(net), max)
        assert all(die.subtracted == (net < 0) for die in roll.dice[1:])
    else:
        assert [(die.faces, die.dropped) for die in roll.dice] == [(6, False)] * 3
    return check_total(roll, [*modifiers, Modifier("skill", "bonus", int(spec.skill or 0))])


def _base_number(rules, checked, spec, other):
    if not spec.against:
        return field_or(spec, "difficulty", rules.difficulty)
    if spec.against == "defence" and other.defence() is not None:
        return other.defence()
    against = "agility" if spec.against == "defence" else spec.against
    if rules.rolls != "step_dice":
        return rules.opposed_base + max(other.scores(against))
    faces = sorted(faces for step in other.steps(against, wounds(other).amount) for faces in step_dice(step))
    assert sorted(die.faces for die in checked.opposed) == faces
    assert all(1 <= die.face <= die.faces for die in checked.opposed)
    return sum(die.face for die in checked.opposed)


def _defences(spec, other, *, to_hit):
    """Conditions hinder every attack, and armour (N5) only a roll against the defence."""
    if spec.against == "defence" or to_hit:
        yield from (Modifier("condition", "difficulty", c.defence, c.name) for c in other.all_conditions())
    if spec.against == "defence":
        yield Modifier("armour", "difficulty", other.armour.works * other.armour.spec.defence)


def expect_check(fight, who, purpose, spec, other=None, modifiers=(), number=None):
    """Read one check, before any luck is pushed or plot points are spent."""
    rules, checked, to_hit = fight.rules, fight.peek("checked", who), purpose == "attack"
    assert checked is not None, f"expected a check for {purpose} by {who}"
    modifiers = [*modifiers, *_defences(spec, other, to_hit=to_hit)]
    rolled = _check_dice(who, checked.roll, spec, modifiers)
    if number is None:
        number = _base_number(rules, checked, spec, other) + total(modifiers, "difficulty")
    faces, three_d6 = sorted(die.face for die in checked.roll.dice), rules.rolls == "three_d6"
    counted = [die for die in checked.roll.dice if not die.dropped][: 1 if rules.rolls == "d20" else None]
    has_best_dice = bool(counted) and all(die.face == die.faces for die in counted)
    ones = rules.rolls in ("three_d6", "step_dice") and set(faces) <= {1}
    shortfall = number + (three_d6 and to_hit and not rules.ties_hit) - rolled
    success = (has_best_dice and (three_d6 or purpose == "escape")) or (not ones and shortfall <= 0)
    stunt = min(faces, key=faces.count) if three_d6 and to_hit and success and len(set(faces)) < 3 else 0
    verdict = {"critical_success": three_d6 and has_best_dice, "critical_failure": ones, "stunt": stunt}
    fight.expect("checked", who, purpose=purpose, difficulty=number, success=success, **verdict)
    return Result(checked, rolled, success, shortfall, has_best_dice)


def add_plot_points(fight, who, result):
    if not result.success and not result.event.critical_failure:
        amount = spend_on_roll(fight, who, result.shortfall)
        result.total, result.success, result.has_best_dice = result.total + amount, amount > 0, False
    return result


def passes(fight, who, purpose, spec, other=None, modifiers=()):
    """Whether a check succeeds, after any plot points and any pushed luck (F7)."""
    result = add_plot_points(fight, who, expect_check(fight, who, purpose, spec, other, modifiers))
    if result.success or fight.rules.rolls != "d12" or purpose == "dying":
        return result.success
    (kept,) = (die.face for die in result.event.roll.dice if not die.dropped)
    order = who.orders.push_luck if kept <= who.member.attributes.luck else "never"
    if order == "never" or (order == "judged" and fight.peek("luck_pushed", who) is None):
        return False
    if not (success := fight.expect("luck_pushed", who).success):
        fight.forfeit_ap(who)
    return success


def extra_actions(fight, skill):
    """S9: the penalty on a check that the actor's action makes. The action is illegal if that leaves no skill."""
    assert not fight.extra_actions or read_step(skill) > fight.extra_actions, "extra actions leave it no skill"
    return [Modifier("extra_actions", "skill_steps", -fight.extra_actions)]
