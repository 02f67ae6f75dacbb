"""One attack, from its weapon's `test` to the last ability that it sets off."""

from fracas.v1.abilities_pb2 import Check
from referee.abilities.triggers import fire, settle
from referee.attacks.strike import Strike
from referee.damage import hit
from referee.damage_types import affinity_of, type_of
from referee.defaults import UNLIMITED, enum_word
from referee.dice.checks import passes
from referee.dice.modifiers import Modifier, one_advantage
from referee.dice.rolls import expect_amount
from referee.terrain.hiding import reveal


class Attack:
    """`cost` is in AP and actions. `changes` are the modifiers that abilities give it."""

    def __init__(self, fight, who, weapon, target, *, cost=(0, 0), granted=False):
        self.fight, self.who, self.weapon, self.target = fight, who, weapon, target
        self.melee, self.granted, self.cost = not weapon.ranged, granted, {"ap": cost[0], "actions": cost[1]}
        self.changes, self.ignores_cover, self.roll, self.margin = [], False, 0, 0

    def make(self):
        fight, who, weapon, meant_for = self.fight, self.who, self.weapon, self.target
        weapon.used = True
        if weapon.spec.HasField("test") and not self._passes_test():
            return
        if weapon.blast is None:
            fire(fight, "attacks", who, meant_for, self)
            reveal(fight, [who])
            fire(fight, "is_attacked", meant_for, who, self)
        self.is_long = weapon.ranged and who.reach(weapon) < min(
            who.long_reach(weapon), fight.field.gap(who, self.target)
        )
        reach = who.reach(weapon) if self.granted else who.long_reach(weapon)
        if not self.is_possible(meant_for, reach) or self.target.down:
            self.lose(meant_for)
        elif weapon.blast is None:
            self._strike()
        else:
            self._explode()

    def is_possible(self, target, reach):
        is_on = not (self.who.down or target.down or self.fight.over)
        return is_on and self.fight.field.reaches(self.who, target, reach)

    def lose(self, target):
        self.fight.expect("attack_lost", self.who, target=target.index, weapon=self.weapon.slot or 0, **self.cost)

    def _passes_test(self):
        self.fight.expect("acted", self.who, kind="ready", target=self.target.index, name=self.weapon.name, **self.cost)
        self.cost = {"ap": 0, "actions": 0}
        return passes(self.fight, self.who, "item", self.weapon.spec.test)

    def _fire(self, *, covered=False):
        """Returns its `Attacked` event."""
        fight, who, weapon = self.fight, self.who, self.weapon
        reveal(fight, [who])
        weapon.loaded -= 1
        if weapon.ranged and weapon.shots is None:
            who.bullets -= 1
            who.sums["bullets_spent"] += 1
        elif weapon.ranged:
            weapon.shots -= 1
            who.sums["shots_spent"] += 1
        left = {"ammunition_left": who.ammunition(weapon), "loaded": weapon.loaded}
        facts = {name: None if number == UNLIMITED else number for name, number in left.items()}
        facts |= {"ranged": weapon.ranged, "blast": weapon.blast, "covered": covered, "long_range": self.is_long}
        facts |= {"target": self.target.index, "granted": self.granted, "type": type_of(weapon.spec), **self.cost}
        event = fight.expect("attacked", who, **facts)
        assert weapon_of(who, event.weapon) is weapon
        return event

    def _take_aim(self):
        """D2's aim, which the next attack of the actor uses up."""
        aim, self.fight.aim = (self.fight.aim, 0) if self.who is self.fight.actor else (0, self.fight.aim)
        return Modifier("aim", "bonus", aim)

    def _strike(self):
        fight, who, target = self.fight, self.who, self.target
        cover = fight.cover_grade(target.at) * (self.weapon.ranged and not self.ignores_cover)
        strike = Strike(self, self._fire(covered=cover > 0), cover, self._take_aim())
        landed, is_critical = strike.resolve()
        settle(fight, self)
        fire(fight, "rolls", who, target, self)
        if is_critical:
            fire(fight, "critical", who, target, self)
        if landed:
            fire(fight, "hits", who, target, self)
            fire(fight, "is_hit", target, who, self)

    def _explode(self):
        """C10. Under d12 rolls, those who resist it share one more roll, and so do the vulnerable (N4)."""
        fight, who, spec = self.fight, self.who, self.weapon.spec
        strike = Strike(self, self._fire(), 0, self._take_aim())
        modifiers = [one_advantage(fight.rules, "long_range", -self.is_long)] * (fight.rules.rolls == "d12")
        rolls = {(False, False): strike.damage_roll(strike.event.damage, modifiers).total}
        caught = [other for other in fight.combatants if fight.field.reaches(self.target, other, self.weapon.blast)]
        caught = [other for other in caught if other.is_present]
        for victim in caught:
            affinity = affinity_of(victim, spec)
            kind = affinity.by_advantage and affinity.resisted, affinity.by_advantage and affinity.vulnerable
            if kind not in rolls:
                own = [*modifiers, *strike.weapon_modifiers(), *affinity.modifiers()]
                rolls[kind] = expect_amount(
                    fight, who, "damage", spec.damage, exploding=fight.rules.exploding_dice, modifiers=own
                )
            dives = fight.rules.dive and victim.is_standing
            saved = bool(dives and passes(fight, victim, "blast", Check(attribute=fight.rules.dive)))
            rolled = max(0, rolls[kind]) // (1 + saved)
            hit(fight, who, victim, rolled, melee=self.melee, affinity=affinity, harm=enum_word(spec, "harm"))
        settle(fight, self)
        caught = [enemy for enemy in fight.enemies(who) if fight.field.reaches(self.target, enemy, self.weapon.blast)]
        for victim in caught:
            fire(fight, "hits", who, victim, self)


def weapon_of(who, item):
    return who.fists if enum_word(item, "kind") == "fists" else who.weapons[item.index]
