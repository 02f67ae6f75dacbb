"""Attacks with weapons."""

from fracas.v1.abilities_pb2 import Check
from referee.abilities import trigger
from referee.damage import damage_to_down, deadly_critical, heal_by_luck, hit, lose_durability, reduction, spends_luck
from referee.defaults import UNLIMITED, enum_word, field_or, read_dice
from referee.dice import check_kept_roll, check_roll, expect_check, passes


def weapon_of(who, item):
    return who.fists if enum_word(item, "kind") == "fists" else who.weapons[item.index]


def check_target(fight, who, target, reach):
    assert target.side != who.side
    assert not target.down
    assert not target.hidden
    assert fight.field.reaches(who, target, reach), "the target is out of range or out of sight"


def check_aim(fight, who, weapon, target):
    assert who.can_use(weapon)
    assert not (weapon.ranged and who.holder)
    check_target(fight, who, target, who.reach(weapon))


class Attack:
    def __init__(self, fight, who, *, readied=False):
        self.fight, self.rules, self.who, self.event = fight, fight.rules, who, fight.peek("attacked", who)
        self.target, self.weapon = fight.combatants[self.event.target.index], weapon_of(who, self.event.weapon)
        self.spec, self.melee = self.weapon.spec, not self.weapon.ranged
        self.dice = read_dice(self.spec.damage, self.rules, self.rules.exploding_dice)
        self.blast = field_or(self.spec, "blast", None)
        self.covered = self.weapon.ranged and self.blast is None and bool(fight.ground("cover", self.target.at))
        check_aim(fight, who, self.weapon, self.target)
        assert readied == self.spec.HasField("test")
        fight.pay(who, self.event, *((0, 0) if readied else (self.spec.ap or 4, 1)))

    def resolve(self):
        fight, who, target = self.fight, self.who, self.target
        self._fire()
        assert not who.hidden
        self.aim, fight.aim = fight.aim, 0
        if self.blast is not None:
            self._explode()
            return heal_by_luck(fight)
        self.guard, target.dodging, target.guard = 2 * target.dodging + target.guard, False, 0
        landed = self._always_hit() if self.rules.rolls == "d12" else self._roll_to_hit()
        heal_by_luck(fight)
        if landed:
            trigger(fight, who, "hits", target)
            trigger(fight, target, "is_hit", who)
        return None

    def _fire(self):
        who, weapon = self.who, self.weapon
        weapon.used = True
        if weapon.ranged and weapon.shots is None:
            who.bullets -= 1
            who.sums["bullets_spent"] += 1
        elif weapon.ranged:
            weapon.shots -= 1
            who.sums["shots_spent"] += 1
        left = None if who.ammunition(weapon) == UNLIMITED else who.ammunition(weapon)
        facts = {"ranged": weapon.ranged, "blast": self.blast, "covered": self.covered}
        self.fight.expect("attacked", who, ammunition_left=left, **facts)

    def _own_damage(self, rolls, extra=0, advantage=0):
        """Where attacks always hit, a weapon's attribute and advantage go to its damage."""
        if self.rules.rolls == "d12":
            extra, advantage = extra + sum(self.who.scores(self.spec.attribute)), advantage + self.spec.advantage
        self.max_damage = self.dice[1] + extra + sum(-1 if minus else faces for faces, minus, _ in self.dice[0])
        return check_kept_roll(rolls, self.dice, extra, advantage)

    def _apply_hit(self, victim, rolled, **more):
        hit(self.fight, self.who, victim, rolled, melee=self.melee, harm=enum_word(self.spec, "harm"), **more)

    def _explode(self):
        """C10."""
        rolled = max(0, self._own_damage(self.event.damage))
        caught = [who for who in self.fight.combatants if self.fight.field.reaches(self.target, who, self.blast)]
        if self.who.orders.style == "simple":
            assert not any(who.side == self.who.side and who.is_present for who in caught), "simple spares its side"
        for victim in caught:
            if victim.is_present:
                dives = self.rules.dive and victim.is_standing
                saved = dives and passes(self.fight, victim, "blast", Check(attribute=self.rules.dive))
                self._apply_hit(victim, rolled // 2 if saved else rolled)

    def _sacrifices_weapon(self, missed):
        """A5."""
        order = self.who.orders.sacrifice_weapon
        if not (self.rules.armour_sacrifice and self.melee and self.weapon.can_break) or order == "never":
            return None
        if not (missed if order == "on_miss" else self.fight.peek("weapon_sacrificed", self.who) is not None):
            return None
        lose_durability(self.who, self.weapon, self.weapon.durability)
        return self.fight.expect("weapon_sacrificed", self.who, weapon=self.event.weapon.index)

    def _always_hit(self):
        who, target = self.who, self.target
        extra = self.aim + who.modifier("rolls") - self.guard - target.modifier("defence") - 2 * self.covered
        rolled = self._own_damage(self.event.damage, extra, who.modifier("advantage"))
        damage = max(0, rolled - reduction(target, self.melee))
        if (again := self._sacrifices_weapon(target.carried + damage < target.threshold)) is not None:
            rolled = self._own_damage(again.damage, extra, who.modifier("advantage"))
        self._apply_hit(target, self._maximised(rolled))
        return True

    def _maximised(self, rolled, bonus=0):
        needed = damage_to_down(self.target) + reduction(self.target, self.melee) - bonus
        explodes = any(explodes for *_, explodes in self.dice[0])
        if not explodes and rolled < needed <= self.max_damage and spends_luck(self.fight, self.who, "maximise"):
            return self.fight.expect("luck_spent", self.who, damage=self.max_damage).damage
        return rolled

    def _roll_attack(self, number=None):
        """A reroll keeps the first roll's target number."""
        fight, who, spec, system = self.fight, self.who, self.spec, self.rules.rolls
        attribute = spec.attribute or (self.rules.melee if self.melee else self.rules.ranged)
        against = spec.against if system == "d20" and spec.against else "defence"
        check = Check(attribute=attribute, skill=spec.skill, advantage=spec.advantage, against=against)
        cover = self.covered * {"three_d6": 2, "step_dice": 4}.get(system, 0)
        harder = self.guard + cover + self.target.modifier("defence") * (against != "defence")
        terms = {"bonus": self.aim, "harder": harder, "number": number}
        checked = expect_check(fight, who, "attack", check, self.target, advantage=-self.covered, **terms)
        if system == "d20" and not checked.success and spends_luck(fight, who, "assets"):
            fight.expect("luck_spent", who)
            d20 = checked.roll.dice[0]
            checked = expect_check(fight, who, "attack", check, self.target, advantage=2 - self.covered, **terms)
            assert checked.roll.dice[0] == d20
        return checked

    def _roll_to_hit(self):
        assert not self.event.damage
        checked = self._roll_attack()
        if not checked.success and self._sacrifices_weapon(missed=True) is not None:
            checked = self._roll_attack(checked.difficulty)
        if checked.critical_failure and self.rules.rolls == "three_d6":
            self._fumble()
        elif checked.critical_success and self.rules.deadly_criticals:
            deadly_critical(self.fight, self.who, self.target)
        elif checked.success:
            margin = 0 if self.rules.rolls == "d20" else max(0, checked.roll.total - checked.difficulty)
            rolled = self._own_damage([self.fight.expect("rolled", self.who, purpose="damage", margin=margin).roll])
            stunt = self._stunt(checked.stunt)
            self._apply_hit(self.target, self._maximised(rolled, margin + stunt), margin=margin, stunt=stunt)
        return checked.success

    def _stunt(self, points):
        """D5. Returns what it adds to the damage."""
        if not points:
            return 0
        use = enum_word(self.fight.expect("stunt_spent", self.who, amount=points), "use")
        assert self.who.orders.stunt in (use, "judged")
        self.fight.metres += points * (use == "move")
        self.who.guard = max(self.who.guard, points * (use == "defence"))
        return points * (use == "damage")

    def _fumble(self):
        """D7."""
        fight, who = self.fight, self.who
        friends = (
            other for other in fight.combatants if other.side == who.side and other.is_standing and other is not who
        )
        if ally := next((other for other in friends if fight.field.reaches(other, self.target, 1)), None):
            fight.expect("fumbled", who, ally=ally.index)
            self._apply_hit(ally, check_roll(fight.expect("rolled", who, purpose="damage", margin=0).roll, self.dice))
        elif self.weapon.can_break:
            fight.expect("fumbled", who, ally=None)
            lose_durability(who, self.weapon, self.weapon.durability)
