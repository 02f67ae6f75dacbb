"""Whom an ability can be aimed at, and whom it then affects."""

from referee.abilities.when_tests import holds
from referee.arrivals import can_be_called
from referee.damage import can_be_healed
from referee.defaults import field_or


def _can_affect(who, ability, centre, other):
    healable = bool(ability.spec.heal) and can_be_healed(other)
    if ability.target == "enemy":
        return other.side != who.side and not other.down and (healable or not ability.only_heals)
    is_recipient = other is who if ability.target == "self" else other.side == who.side
    summons = ability.when == "goes_down" and ability.spec.HasField("summon") and other is centre
    return is_recipient and (healable or summons or (other.is_standing and not ability.only_heals))


def affected(fight, who, ability, centre, *, tested=None, attack=None):
    """In listed order. `tested` is the `target` of its test, if that is not whom it is aimed at."""
    spec = ability.spec
    if ability.radius is None:
        return [centre] * (
            _can_affect(who, ability, centre, centre) and holds(fight, spec.test, who, tested or centre, attack)
        )
    near = [other for other in fight.combatants if fight.field.reaches(centre, other, spec.radius)]
    near = [
        other
        for other in near
        if _can_affect(who, ability, centre, other) and holds(fight, spec.test, who, other, attack)
    ]
    nearest = sorted(near, key=lambda other: fight.field.range(centre, other))[: field_or(spec, "max_targets", None)]
    return [other for other in near if other in nearest]


def granted_weapon(fight, who, ability, target):
    """The weapon of its `attack`, or None if it has none that it can use on this target."""
    weapons = ability.weapons(who)
    return next((weapon for weapon in weapons if fight.field.reaches(who, target, who.reach(weapon))), None)


def can_aim(fight, who, ability, target):
    spec, at_enemy = ability.spec, ability.target == "enemy"
    if spec.HasField("summon") and not can_be_called(fight, who, ability):
        return False
    if ability.is_centred:
        return target is who
    if at_enemy and (target.hidden or (who.holder and spec.HasField("range") and not ability.when)):
        return False
    is_right_side = (target.side != who.side and not target.down) if at_enemy else target.side == who.side
    return is_right_side and fight.field.reaches(who, target, ability.range(who))
