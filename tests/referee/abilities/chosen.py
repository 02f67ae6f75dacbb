"""Abilities that are used as an action."""

from referee.abilities.effects import announce, apply_effects
from referee.abilities.targets import affected, can_aim
from referee.abilities.triggers import settle
from referee.attacks.granted import granted_attack, make_granted_attack
from referee.defaults import chips, field_or
from referee.dice.checks import extra_actions


def use_ability(fight, who):
    event = fight.peek("ability_used", who)
    ability = who.abilities[event.index] if event.HasField("index") else who.mutation
    spec, target = ability.spec, fight.combatants[event.target.index]
    assert ability in who.working_abilities()
    assert not ability.when
    assert ability.is_ready(who, fight.turn)
    assert can_aim(fight, who, ability, target)
    victims = affected(fight, who, ability, target)
    assert victims
    modifiers = extra_actions(fight, spec.roll.skill) if spec.HasField("roll") else ()
    fight.pay(who, event, field_or(spec, "ap", 4), field_or(spec, "actions", 1))
    who.sums.update(abilities_used=1, stims=chips(spec) * (ability.use == "stim"))
    attack = granted_attack(fight, who, ability, target)
    assert attack or not spec.attack, "it has no weapon that reaches"
    announce(fight, who, ability, target)
    worked = apply_effects(fight, who, ability, victims, attack, modifiers)
    settle(fight)
    if worked and attack:
        make_granted_attack(attack)
