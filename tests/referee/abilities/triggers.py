"""Passive abilities: which of them an event sets off, in what order, and at what cost (N9)."""

from typing import Any, NamedTuple

from referee.abilities.ability import OF_STEPS
from referee.abilities.effects import announce, apply_effects
from referee.abilities.targets import affected, can_aim, granted_weapon
from referee.damage import heal_by_luck
from referee.defaults import field_or


class Occasion(NamedTuple):
    """An event, whom it happens to, the other party, and the attack that it is part of."""

    when: str
    subject: Any
    other: Any = None
    attack: Any = None


def fire(fight, when, subject, other=None, attack=None):
    occasion, target = Occasion(when, subject, other, attack), attack and attack.target
    for owner in sorted(fight.combatants, key=lambda who: who is not subject):
        relation = "self" if owner is subject else "ally" if owner.side == subject.side else "enemy"
        for ability in owner.working_abilities():
            if (ability.when, ability.who) == (when, relation) and _is_its_attack(ability, occasion):
                offer(fight, owner, ability, occasion)
            if attack and attack.target is not target:  # It was redirected.
                return


def _is_its_attack(ability, occasion):
    attack = occasion.attack
    if ability.weapon:
        return attack is not None and attack.weapon is ability.weapon
    return occasion.when != "hits" or attack.weapon.blast is None


def fire_for_everyone(fight, when):
    for who in fight.combatants:
        fire(fight, when, who)


def settle(fight, attack=None):
    """Once damage is resolved comes any healing by luck, and then the events of health."""
    heal_by_luck(fight)
    events, fight.health_events = fight.health_events, {}
    for who in sorted(events, key=lambda who: who.index):
        when, source = events[who]
        fight.has_ended = fight.over
        fire(fight, when, who, source, attack)
        fight.has_ended = False
        if when == "goes_down" and source and source.side != who.side and not who.object:
            fire(fight, "drops", source, who, attack)


def offer(fight, owner, ability, occasion):
    """The ability works if it can, and its owner's orders allow. One with an `attack` waits."""
    if ability.spec.attack and fight.in_granted_attack:
        return
    if not (target := _target(fight, owner, ability, occasion)):
        return
    if not ability.spec.attack:
        works(fight, owner, ability, occasion, target, occasion.attack)
    elif all(waiting[1] is not ability for waiting in fight.waiting_attacks):
        fight.waiting_attacks.append((owner, ability, occasion, target))


def is_able(fight, owner, ability):
    is_last_act = (ability.when, ability.who) == ("goes_down", "self")
    return (not fight.met if is_last_act else owner.is_standing and not fight.over) and ability.is_ready(
        owner, fight.turn
    )


def _is_aimed_at_owner(ability):
    is_for_own_side = ability.target == "ally" and (ability.who == "self" or ability.when in OF_STEPS)
    return ability.target == "self" or ability.is_centred or (is_for_own_side and not ability.spec.redirect)


def _candidates(fight, owner, ability, occasion):
    """Whom it may be aimed at, in order of preference."""
    parties = [who for who in (occasion.subject, occasion.other) if who]
    others = sorted(
        (who for who in fight.combatants if who is not owner), key=lambda who: fight.field.range(owner, who)
    )
    if ability.spec.redirect and ability.who == "self":
        return others
    if _is_aimed_at_owner(ability):
        return [owner]
    if ability.target == "ally":
        return [who for who in parties if who.side == owner.side][:1]
    enemies = [who for who in parties if who.side != owner.side][:1]
    return others if not enemies or (occasion.when == "drops" and enemies[0].down) else enemies


def _victims(fight, owner, ability, occasion, target):
    tested = occasion.other if occasion.subject is owner else occasion.subject
    tested = tested if _is_aimed_at_owner(ability) else None
    return affected(fight, owner, ability, target, tested=tested, attack=occasion.attack)


def _target(fight, owner, ability, occasion):
    """None if it cannot work."""
    if not is_able(fight, owner, ability):
        return None
    for target in _candidates(fight, owner, ability, occasion):
        is_remote = ability.who != "self" and _is_aimed_at_owner(ability)
        if is_remote and not fight.field.reaches(owner, occasion.subject, ability.range(owner)):
            continue
        if can_aim(fight, owner, ability, target) and _victims(fight, owner, ability, occasion, target):
            return target
    return None


def _cost(fight, owner, ability, target):
    """In AP."""
    if not (ability.spec.reaction and owner.has_ap):
        return 0
    return field_or(ability.spec, "ap", granted_weapon(fight, owner, ability, target).ap if ability.spec.attack else 4)


def _reacts(fight, owner, ability, target, cost):
    can_pay = owner.ap_owed + cost <= owner.next_turns_ap() if owner.has_ap else not owner.reacted
    order = owner.orders.react
    if not can_pay or order == "never" or (ability.is_free_attack and owner.reacted):
        return False
    if ability.is_free_attack or order != "judged":
        return ability.is_free_attack or order == "always"
    coming = fight.peek("ability_used", owner)
    if coming is None or not coming.reaction or coming.free_attack or coming.target.index != target.index:
        return False
    slot, weapon = field_or(coming, "index", None), coming.weapon.index if coming.HasField("weapon") else None
    is_same = (slot, weapon) == (ability.slot, ability.weapon and ability.weapon.slot)
    return is_same and coming.when == (ability.spec.when or coming.when) and coming.name == ability.name


def works(fight, owner, ability, occasion, target, attack):
    """Pay for it, and resolve all but its `attack`. `attack` is the one that it may change.

    Returns None if it is not used, and otherwise whether it got past any roll or save.
    """
    cost = _cost(fight, owner, ability, target)
    if ability.spec.reaction:
        if not _reacts(fight, owner, ability, target, cost):
            return None
        owner.ap_owed += cost
        owner.reacted |= ability.is_free_attack or not owner.has_ap
        owner.sums.update(reactions=1, ap_used=cost)
    victims = [target] if ability.spec.attack else _victims(fight, owner, ability, occasion, target)
    announce(fight, owner, ability, target, ap=cost, actions=0)
    fight.seen[f"who {ability.who}"] += 1
    fight.in_passive = True
    worked = apply_effects(fight, owner, ability, victims, attack)
    heal_by_luck(fight)
    fight.in_passive, fight.has_ended = False, fight.over
    return worked
