"""Attacking as an action: what is legal, what it costs, and the further attacks of one payment (N3)."""

from referee.attacks.attack import Attack, weapon_of
from referee.attacks.granted import make_waiting_attacks
from referee.defaults import enum_word
from referee.dice.checks import extra_actions


def next_attack(fight, who):
    """The weapon, the target and the event with the cost of the attack that it makes next, or None if it makes none."""
    act, used = fight.peek("acted", who), fight.peek("ability_used")
    if act is not None and enum_word(act, "kind") == "ready":
        (weapon,) = (weapon for weapon in who.weapons if weapon.name == act.name)
        return weapon, fight.combatants[act.target.index], act
    is_answered = used is not None and enum_word(used, "when") in ("attacks", "is_attacked")
    if not is_answered and all(fight.peek(kind, who) is None for kind in ("revealed", "attacked", "attack_lost")):
        return None
    event, first = (
        fight.look_ahead("attacked", "attack_lost"),
        fight.look_ahead("attacked", "attack_lost", "redirected"),
    )
    details = getattr(event, event.WhichOneof("kind"))
    target = first.redirected.instead_of if first.HasField("redirected") else details.target
    return weapon_of(who, details.weapon), fight.combatants[target.index], details


def check_target(fight, who, target, reach):
    assert target.side != who.side
    assert not target.down
    assert not target.hidden
    assert fight.field.reaches(who, target, reach), "the target is out of range or out of sight"


def _limit(who, weapon):
    """`simple` never shoots at long range."""
    return who.reach(weapon) if who.orders.style == "simple" else who.long_reach(weapon)


def attack(fight, who):
    weapon, target, event = next_attack(fight, who)
    assert who.can_fire(weapon)
    check_target(fight, who, target, _limit(who, weapon))
    assert fight.payments[weapon] < who.rate(weapon), "it is past the weapon's rate"
    fight.payments[weapon] += 1
    if weapon.blast is None:
        extra_actions(fight, weapon.spec.skill)
    fight.pay(who, event, weapon.ap)
    if who.orders.style == "simple":
        assert not _catches_own_side(fight, who, weapon, target), "simple spares its side"
    Attack(fight, who, weapon, target, cost=(event.ap, event.actions)).make()
    for _ in range(1, weapon.spec.attacks):
        make_waiting_attacks(fight)
        if fight.stopped or fight.over or not who.can_fire(weapon):
            break
        if not (targets := _further_targets(fight, who, weapon, target)):
            break
        coming = next_attack(fight, who)
        assert coming, "it has attacks left"
        assert coming[1] in targets
        fight.seen["further attack on another" if coming[1] is not target else "further attack"] += 1
        Attack(fight, who, weapon, target := coming[1]).make()


def _further_targets(fight, who, weapon, target):
    """Those on whom its next attack may fall."""
    visible = [enemy for enemy in fight.enemies(who) if not enemy.hidden]
    if target in visible and fight.field.reaches(who, target, _limit(who, weapon)):
        return [target]
    near = [enemy for enemy in visible if fight.field.reaches(who, enemy, who.reach(weapon))]
    near = [enemy for enemy in near if not _catches_own_side(fight, who, weapon, enemy)]
    order = who.orders.target or {"simple": "nearest", "random": "random"}.get(who.orders.style)
    if order == "random" or (who.orders.style in ("adaptive", "lookahead") and not who.orders.target):
        return near

    def rank(enemy):
        """On a map, nearness is the cost of getting in range, which is nothing for any of these."""
        metres = 0 if fight.has_paths else fight.field.range(who, enemy)
        return enemy.object and not order, enemy.health * (order != "nearest"), metres

    return sorted(near, key=rank)[:1]


def _catches_own_side(fight, who, weapon, target):
    own = [other for other in fight.combatants if other.side == who.side and other.is_present]
    return weapon.blast is not None and any(fight.field.reaches(target, other, weapon.blast) for other in own)
