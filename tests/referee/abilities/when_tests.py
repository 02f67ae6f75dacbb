"""Tests in the language of scripts, as abilities and morale use them. Only the manual's main spellings are read."""

import re

from referee.defaults import COMPARISONS, UNLIMITED

_COMPARISON = re.compile(r"(?:(\w+)\.)?(\w+) (<=|>=|!=|<|>|=) (-?[0-9]+)(%?)")
_STATE = re.compile(r"(\w+) (is|has) (not |no )?(.+)")


def holds(fight, text, owner, target=None, attack=None):
    """`and` binds tighter than `or`, and an empty test holds."""
    reader = _Reader(fight, owner, target, attack)
    return not text or any(all(map(reader.holds, clause.split(" and "))) for clause in text.split(" or "))


class _Reader:
    def __init__(self, fight, owner, target, attack):
        self.fight, self.owner, self.target, self.attack = fight, owner, target, attack

    def holds(self, test):
        first, _, rest = test.partition(" ")
        if first in ("not", "no"):
            return not self.holds(rest)
        if comparison := _COMPARISON.fullmatch(test):
            return self._compare(*comparison.groups())
        subject, verb, negated, state = _STATE.fullmatch(test).groups()
        if subject == "attack":
            return (self.attack.melee == (state == "melee")) != bool(negated)
        read = self._is if verb == "is" else _has
        return any(read(who, state) != bool(negated) for who in self._matches(subject, down=state == "down"))

    def _matches(self, subject, *, down=False):
        if subject in ("self", "target"):
            return [who for who in [self.owner if subject == "self" else self.target] if who]
        others = [who for who in self.fight.combatants if who is not self.owner and not who.object]
        others = [who for who in others if (who.side == self.owner.side) == (subject == "ally")]
        if down:
            return [who for who in others if not who.absent]
        return [who for who in others if who.is_standing and not (who.hidden and subject == "enemy")]

    def _compare(self, subject, quantity, symbol, number, percent):
        compare, number, matches = COMPARISONS[symbol], int(number), self._matches(subject or "self")
        if percent:
            return any(compare(100 * who.health, number * who.full_health) for who in matches)
        return any(compare(self._quantity(who, quantity), number) for who in matches)

    def _quantity(self, who, name):
        fight = self.fight
        match name:
            case "round":
                return fight.round
            case "ap" | "actions":
                return (fight.ap + fight.actions) * (who is fight.actor)
            case "allies" | "enemies":
                others = [other for other in fight.combatants if other.is_standing and other is not who]
                return sum((other.side == who.side) == (name == "allies") for other in others)
            case "roll" | "margin":
                return getattr(self.attack, name)
            case "distance":
                return fight.field.gap(self.owner, who)
            case "armour":
                spec = who.armour.spec
                is_worn = spec.HasField("durability") or spec.reduction or spec.threshold or spec.defence
                return who.armour.durability if is_worn else 0
            case "loaded":
                return next((weapon.loaded for weapon in who.weapons if who.can_use(weapon)), UNLIMITED)
        return getattr(who, name)

    def _is(self, who, state):
        fight, owner = self.fight, self.owner
        enemies = [enemy for enemy in fight.enemies(who) if enemy.is_standing]
        match state:
            case "held":
                return who.holder is not None
            case "hidden":
                return who.hidden
            case "down":
                return who.down and not who.left
            case "in cover":
                return bool(fight.ground("cover", who.at))
            case "in sight":
                return any(fight.field.reaches(viewer, who) for viewer in (enemies if who is owner else [owner]))
            case "out of sight":
                return not self._is(who, "in sight")
            case "engaged":
                return any(enemy is not owner and fight.field.reaches(enemy, who, 1) for enemy in enemies)
            case "beside an ally":
                allies = [ally for ally in fight.combatants if ally.side == who.side and ally.is_standing]
                return any(ally is not who and fight.field.reaches(ally, who, 1) for ally in allies)
            case "a robot":
                return who.member.TRAIT_ROBOT in who.member.traits
            case "aimed at":
                return owner.aiming_at is who
            case "aiming":
                return who.aiming_at is not None or (who is fight.actor and fight.aim > 0)
            case "yet to act":
                return fight.order.index(who) > fight.place
        assert state in ("sickened", "poisoned", "stunned")
        return _has(who, state)


def _has(who, name):
    return any(condition.name == name for condition in who.all_conditions())
