"""Conditions and mutations."""

from audit.dice import amount, passes
from audit.harm import heal_by_luck, hurt, settle
from audit.sheet import UNLIMITED, given, spell_out


def inflict(table, who, condition):
    condition = spell_out(condition, table.rules)
    old, turns = who.conditions.get(condition.name), given(condition, "turns")
    if condition.name not in who.lasting() and not (old and old.turns > turns):
        who.bear(condition, table.turn)
        told = None if turns == UNLIMITED else turns
        table.expect("condition_gained", who, name=condition.name, turns=told, health=who.health)
        settle(table, who)


def _in_order(table, conditions):
    """As the scenario first names them."""
    return sorted(conditions.items(), key=lambda item: table.sources.index(item[0]))


def suffer_conditions(table, who):
    for name, condition in _in_order(table, {condition.name: condition for condition in who.borne()}):
        if condition.damage and not who.down:
            hurt(table, who, amount(table, who, "condition", condition.damage, name=name))
    heal_by_luck(table)


def count_down(table, who):
    for name, condition in _in_order(table, who.conditions):
        if who.down:
            break
        shaken = condition.spec.HasField("ends_on") and passes(table, who, "condition", condition.spec.ends_on)
        condition.turns -= condition.gained_in != table.turn
        if shaken or condition.turns == 0:
            del who.conditions[name]
            table.expect("condition_ended", who, name=name, health=who.health)
            settle(table, who)
    heal_by_luck(table)


def _can_mutate(table, who):
    return table.scenario.chaos.mutations and who.fights and not who.member.traits


def draw_first_mutation(table, who):
    """G5."""
    if _can_mutate(table, who) and who.mutation is None:
        _mutate(table, who)


def redraw_mutations(table):
    for who in table.bodies:
        if _can_mutate(table, who) and table.coming("mutated", who) is not None:
            _mutate(table, who)
    heal_by_luck(table)


def _mutate(table, who):
    old, who.mutation = set(who.lasting()), None
    own = set(who.lasting())
    who.mutate(table.scenario, table.expect("mutated", who).name)
    who.conditions = {name: kept for name, kept in who.conditions.items() if name not in who.lasting()}
    for name in old - own:
        table.expect("condition_ended", who, name=name, health=who.health)
    for name in set(who.lasting()) - own:
        table.expect("condition_gained", who, name=name, turns=None, health=who.health)
    settle(table, who)
