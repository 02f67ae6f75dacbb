"""Conditions and mutations."""

from audit.dice import amount, passes
from audit.harm import heal_by_luck, hurt, settle
from audit.sheet import UNLIMITED, given, spell_out


def inflict(table, who, condition):
    condition = spell_out(condition, table.rules)
    old, turns = who.conditions.get(condition.name), given(condition, "turns")
    if who.fights and condition.name not in who.lasting() and not (old and old.turns > turns):
        who.bear(condition, fresh=who is table.actor)
        told = None if turns == UNLIMITED else turns
        table.expect("condition_gained", who, name=condition.name, turns=told, health=who.health)
        settle(table, who)


def _in_told_order(table, who, conditions, kind):
    """The rules give conditions no order, so follow that of the events."""
    coming = table.coming(kind, who)
    return next((spec for spec in conditions if coming is not None and spec.name == coming.name), conditions[0])


def suffer_conditions(table, who):
    waiting = [condition for condition in who.borne() if condition.damage]
    while waiting and not table.stopped:
        waiting.remove(condition := _in_told_order(table, who, waiting, "rolled"))
        hurt(table, who, amount(table, who, "condition", condition.damage, name=condition.name))
    heal_by_luck(table)


def count_down(table, who):
    for name, condition in list(who.conditions.items()):
        if who.down:
            break
        shaken = condition.spec.HasField("ends_on") and passes(table, who, "condition", condition.spec.ends_on)
        condition.turns, condition.fresh = condition.turns - (not condition.fresh), False
        if shaken or condition.turns == 0:
            del who.conditions[name]
            table.expect("condition_ended", who, name=name, health=who.health)
            settle(table, who)
    heal_by_luck(table)


def draw_mutations(table, *, at_start):
    """G5."""
    for who in table.bodies:
        if table.scenario.chaos.mutations and who.fights and not who.member.traits:
            draws = who.mutation is None if at_start else table.coming("mutated", who) is not None
            if draws:
                who.mutate(table.scenario, table.expect("mutated", who).name)
                who.conditions = {name: kept for name, kept in who.conditions.items() if name not in who.lasting()}
                settle(table, who)
    heal_by_luck(table)
