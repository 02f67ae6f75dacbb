"""Conditions and mutations."""

from referee.damage import lose_health, resolve_downed
from referee.damage_types import affinity_of, lists
from referee.defaults import UNLIMITED, expand_condition, field_or
from referee.dice.checks import passes
from referee.dice.rolls import expect_amount


def inflict(fight, who, condition):
    if lists(who.member.immune, condition.name.lower()):
        fight.seen["immune to a condition"] += 1
        return
    condition = expand_condition(condition, fight.rules)
    old, turns = who.conditions.get(condition.name), field_or(condition, "turns")
    if condition.name not in who.permanent_conditions() and not (old and old.turns > turns):
        who.add_condition(condition, fight.turn)
        event = None if turns == UNLIMITED else turns
        fight.expect("condition_gained", who, name=condition.name, turns=event, health=who.health)
        resolve_downed(fight, who)


def _in_scenario_order(fight, conditions):
    """In the order in which the scenario first names them."""
    return sorted(conditions.items(), key=lambda item: fight.condition_names.index(item[0]))


def tick_conditions(fight, who):
    for name, condition in _in_scenario_order(fight, {condition.name: condition for condition in who.all_conditions()}):
        if condition.damage and not who.down:
            affinity = affinity_of(who, condition)
            rolled = expect_amount(fight, who, "condition", condition.damage, name=name, modifiers=affinity.modifiers())
            lose_health(fight, who, rolled, affinity)


def expire_conditions(fight, who):
    for name, condition in _in_scenario_order(fight, who.conditions):
        if who.down:
            break
        shaken = condition.spec.HasField("ends_on") and passes(fight, who, "condition", condition.spec.ends_on)
        condition.turns -= condition.gained_in != fight.turn
        if shaken or condition.turns == 0:
            del who.conditions[name]
            fight.expect("condition_ended", who, name=name, health=who.health)
            resolve_downed(fight, who)


def _can_mutate(fight, who):
    return fight.scenario.chaos.mutations and who.is_standing and not who.member.traits


def draw_first_mutation(fight, who):
    """G5."""
    if _can_mutate(fight, who) and who.mutation is None:
        _mutate(fight, who)


def redraw_mutations(fight):
    for who in fight.combatants:
        if _can_mutate(fight, who) and fight.peek("mutated", who) is not None:
            _mutate(fight, who)


def _mutate(fight, who):
    old = set(who.permanent_conditions())
    who.set_mutation(None)
    own = set(who.permanent_conditions())
    who.mutate(fight.scenario, fight.expect("mutated", who).name)
    who.conditions = {name: kept for name, kept in who.conditions.items() if name not in who.permanent_conditions()}
    for name in old - own:
        fight.expect("condition_ended", who, name=name, health=who.health)
    for name in set(who.permanent_conditions()) - own:
        fight.expect("condition_gained", who, name=name, turns=None, health=who.health)
    resolve_downed(fight, who)
