"""Attacks that an ability grants."""

from referee.abilities.targets import granted_weapon
from referee.abilities.triggers import works
from referee.attacks.attack import Attack


def granted_attack(fight, who, ability, target):
    """None if it grants none, or has no weapon that reaches."""
    weapon = ability.spec.attack and granted_weapon(fight, who, ability, target)
    return Attack(fight, who, weapon, target, granted=True) if weapon else None


def make_granted_attack(attack):
    """The ability's other effects may have made it impossible."""
    if attack.is_possible(attack.target, attack.who.reach(attack.weapon)):
        attack.make()
    else:
        attack.lose(attack.target)


def make_waiting_attacks(fight):
    """Of those that an ally's event set off, only the first works (F15)."""
    waiting, fight.waiting_attacks, followed_up = fight.waiting_attacks, [], None
    fight.in_granted_attack = True
    for owner, ability, occasion, target in waiting:
        attack, is_follow_up = granted_attack(fight, owner, ability, target), ability.who == "ally"
        if not (attack and attack.is_possible(target, ability.range(owner))) or (
            is_follow_up and occasion is followed_up
        ):
            continue
        worked = works(fight, owner, ability, occasion, target, attack)
        if is_follow_up and worked is not None:
            followed_up = occasion
        if worked:
            make_granted_attack(attack)
    fight.in_granted_attack = False
