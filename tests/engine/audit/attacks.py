"""Attacks with weapons."""

from audit.abilities import trigger
from audit.dice import kept_total, passes, roll_check, total_of
from audit.harm import heal_by_luck, hit, lose_durability, reduction, slay, spends_luck, to_drop
from audit.sheet import UNLIMITED, given, read_dice, word
from audit.table import gap
from fracas.v1.abilities_pb2 import Check


def weapon_of(who, item):
    return who.fists if word(item, "kind") == "fists" else who.weapons[item.index]


def check_target(who, target, reach):
    assert target.side != who.side
    assert not target.down
    assert not target.hidden
    assert gap(who.at, target.at) <= reach


def check_aim(who, weapon, target):
    assert who.can_use(weapon)
    assert not (weapon.ranged and who.holder)
    check_target(who, target, who.reach(weapon))


class Attack:
    def __init__(self, table, who, *, readied=False):
        self.table, self.rules, self.who, self.told = table, table.rules, who, table.coming("attacked", who)
        self.target, self.weapon = table.bodies[self.told.target.index], weapon_of(who, self.told.weapon)
        self.spec, self.melee = self.weapon.spec, not self.weapon.ranged
        self.dice = read_dice(self.spec.damage, self.rules, self.rules.exploding_dice)
        self.blast = given(self.spec, "blast", None)
        self.covered = self.weapon.ranged and self.blast is None and bool(table.ground("cover", self.target.at))
        check_aim(who, self.weapon, self.target)
        assert readied == self.spec.HasField("test")
        table.pay(who, self.told, *((0, 0) if readied else (self.spec.ap or 4, 1)))

    def resolve(self):
        table, who, target = self.table, self.who, self.target
        self._fire()
        assert not who.hidden
        self.aim, table.aim = table.aim, 0
        if self.blast is not None:
            self._explode()
            return heal_by_luck(table)
        self.guard, target.dodging, target.guard = 2 * target.dodging + target.guard, False, 0
        landed = self._always_hit() if self.rules.rolls == "d12" else self._roll_to_hit()
        heal_by_luck(table)
        if landed:
            trigger(table, who, "hits", target)
            trigger(table, target, "is_hit", who)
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
        self.table.expect("attacked", who, ammunition_left=left, **facts)

    def _own_damage(self, rolls, extra=0, advantage=0):
        """Where attacks always hit, a weapon's attribute and advantage go to its damage."""
        if self.rules.rolls == "d12":
            extra, advantage = extra + sum(self.who.scores(self.spec.attribute)), advantage + self.spec.advantage
        self.most = self.dice[1] + extra + sum(-1 if minus else faces for faces, minus, _ in self.dice[0])
        return kept_total(rolls, self.dice, extra, advantage)

    def _land(self, victim, rolled, **more):
        hit(self.table, self.who, victim, rolled, melee=self.melee, harm=word(self.spec, "harm"), **more)

    def _explode(self):
        """C10."""
        rolled, centre = max(0, self._own_damage(self.told.damage)), self.target.at
        for victim in self.table.bodies:
            if gap(victim.at, centre) <= self.blast and victim.is_there:
                dives = self.rules.dive and victim.fights
                saved = dives and passes(self.table, victim, "blast", Check(attribute=self.rules.dive))
                self._land(victim, rolled // 2 if saved else rolled)

    def _sacrifices_weapon(self, missed):
        """A5."""
        order = self.who.orders.sacrifice_weapon
        if not (self.rules.armour_sacrifice and self.melee and self.weapon.can_break) or order == "never":
            return None
        if not (missed if order == "on_miss" else self.table.coming("weapon_sacrificed", self.who) is not None):
            return None
        lose_durability(self.who, self.weapon, self.weapon.durability)
        return self.table.expect("weapon_sacrificed", self.who, weapon=self.told.weapon.index)

    def _always_hit(self):
        who, target = self.who, self.target
        extra = self.aim + who.modifier("rolls") - self.guard - target.modifier("defence") - 2 * self.covered
        rolled = self._own_damage(self.told.damage, extra, who.modifier("advantage"))
        damage = max(0, rolled - reduction(target, self.melee))
        if (again := self._sacrifices_weapon(target.carried + damage < target.threshold)) is not None:
            rolled = self._own_damage(again.damage, extra, who.modifier("advantage"))
        self._land(target, self._maximised(rolled))
        return True

    def _maximised(self, rolled, bonus=0):
        needed = to_drop(self.target) + reduction(self.target, self.melee) - bonus
        explodes = any(explodes for *_, explodes in self.dice[0])
        if not explodes and rolled < needed <= self.most and spends_luck(self.table, self.who, "maximise"):
            return self.table.expect("luck_spent", self.who, damage=self.most).damage
        return rolled

    def _try(self, number=None):
        """A second try is at the first one's number."""
        table, who, spec, system = self.table, self.who, self.spec, self.rules.rolls
        attribute = spec.attribute or (self.rules.melee if self.melee else self.rules.ranged)
        against = spec.against if system == "d20" and spec.against else "defence"
        check = Check(attribute=attribute, skill=spec.skill, advantage=spec.advantage, against=against)
        cover = self.covered * {"three_d6": 2, "step_dice": 4}.get(system, 0)
        harder = self.guard + cover + self.target.modifier("defence") * (against != "defence")
        terms = {"bonus": self.aim, "harder": harder, "number": number}
        checked = roll_check(table, who, "attack", check, self.target, advantage=-self.covered, **terms)
        if system == "d20" and not checked.success and spends_luck(table, who, "assets"):
            table.expect("luck_spent", who)
            d20 = checked.roll.dice[0]
            checked = roll_check(table, who, "attack", check, self.target, advantage=2 - self.covered, **terms)
            assert checked.roll.dice[0] == d20
        return checked

    def _roll_to_hit(self):
        assert not self.told.damage
        checked = self._try()
        if not checked.success and self._sacrifices_weapon(missed=True) is not None:
            checked = self._try(checked.difficulty)
        if checked.critical_failure and self.rules.rolls == "three_d6":
            self._fumble()
        elif checked.critical_success and self.rules.deadly_criticals:
            slay(self.table, self.who, self.target)
        elif checked.success:
            margin = 0 if self.rules.rolls == "d20" else max(0, checked.roll.total - checked.difficulty)
            rolled = self._own_damage([self.table.expect("rolled", self.who, purpose="damage", margin=margin).roll])
            stunt = self._stunt(checked.stunt)
            self._land(self.target, self._maximised(rolled, margin + stunt), margin=margin, stunt=stunt)
        return checked.success

    def _stunt(self, points):
        """D5. Returns what it adds to the damage."""
        if not points:
            return 0
        use = word(self.table.expect("stunt_spent", self.who, amount=points), "use")
        assert self.who.orders.stunt in (use, "judged")
        self.table.metres += points * (use == "move")
        self.who.guard = max(self.who.guard, points * (use == "defence"))
        return points * (use == "damage")

    def _fumble(self):
        """D7."""
        table, who = self.table, self.who
        friends = (body for body in table.bodies if body.side == who.side and body.fights and body is not who)
        if ally := next((body for body in friends if gap(body.at, self.target.at) <= 1), None):
            table.expect("fumbled", who, ally=ally.index)
            self._land(ally, total_of(table.expect("rolled", who, purpose="damage", margin=0).roll, self.dice))
        elif self.weapon.can_break:
            table.expect("fumbled", who, ally=None)
            lose_durability(who, self.weapon, self.weapon.durability)
