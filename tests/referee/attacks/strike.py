"""The rolls of an attack, and the hit that they make."""

from fracas.v1.abilities_pb2 import Check
from referee.damage import damage_through, damage_to_down, deadly_critical, hit, lose_durability, spends_luck
from referee.damage_types import affinity_of
from referee.defaults import enum_word
from referee.dice import modifiers
from referee.dice.checks import add_plot_points, best_attribute, expect_check
from referee.dice.modifiers import Modifier
from referee.dice.notation import read_dice
from referee.dice.rolls import check_kept_roll, check_roll


class Strike:
    """`cover` is the grade of the cover that hinders it."""

    def __init__(self, attack, event, cover, aim):
        self.attack, self.event, self.cover, self.aim = attack, event, cover, aim
        self.fight, self.who, self.target, self.weapon = attack.fight, attack.who, attack.target, attack.weapon
        self.rules, self.spec, self.melee = self.fight.rules, self.weapon.spec, attack.melee
        self.dice = read_dice(self.spec.damage, self.rules, self.rules.exploding_dice)
        self.affinity = affinity_of(self.target, self.spec)

    def resolve(self):
        """Returns whether it hit, and whether that was critical."""
        self.modifiers = self._circumstances()
        self.target.dodging, self.target.guard = False, 0
        return self._always_hit() if self.rules.rolls == "d12" else self._roll_to_hit()

    def _circumstances(self):
        rules, attack, target = self.rules, self.attack, self.target
        found = [
            self.aim,
            modifiers.one_advantage(rules, "aim", self.who.aiming_at is target),
            modifiers.one_advantage(rules, "long_range", -attack.is_long),
            modifiers.cover(rules, self.cover),
            modifiers.defence(rules, "dodge", 2 * target.dodging),
            modifiers.defence(rules, "stunt", target.guard),
            Modifier("extra_actions", "skill_steps", -self.fight.extra_actions * (not attack.granted)),
        ]
        found += [
            modifiers.advantage(rules, "condition", c.attackers_advantage, c.name) for c in target.all_conditions()
        ]
        return found + attack.changes

    def weapon_modifiers(self):
        """Where attacks always hit, a weapon's attribute and advantage go to its damage."""
        if self.rules.rolls != "d12":
            return []
        attribute = [best_attribute(self.who, self.weapon.attribute)] if self.weapon.attribute else []
        return [Modifier("base", "advantage", self.spec.advantage), *attribute]

    def damage_roll(self, rolls, more=()):
        return check_kept_roll(rolls, self.dice, [*self.weapon_modifiers(), *more])

    def _through(self, whole):
        return damage_through(self.target, whole, melee=self.melee, affinity=self.affinity, cover=self.cover)

    def _apply_hit(self, victim, rolled, **more):
        facts = {"melee": self.melee, "affinity": affinity_of(victim, self.spec), "harm": enum_word(self.spec, "harm")}
        hit(self.fight, self.who, victim, rolled, **facts, **more)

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
        target, more = self.target, [modifier for modifier in self.modifiers if modifier.kind != "damage"]
        more += [*self._added_damage(), *modifiers.own_conditions(self.who), *self.affinity.modifiers()]
        more += [modifiers.defence(self.rules, "condition", c.defence, c.name) for c in target.all_conditions()]
        roll = self.damage_roll(self.event.damage, more)
        missed = target.carried + self._through(roll.total) < target.threshold
        if (again := self._sacrifices_weapon(missed)) is not None:
            roll = self.damage_roll(again.damage, more)
        rolled = self._maximised(roll)
        self.attack.roll, self.attack.margin = rolled, rolled - target.threshold
        self._apply_hit(target, rolled, cover=self.cover)
        return True, any(die.exploded and not die.dropped for die in roll.dice)

    def _added_damage(self):
        return [modifier._replace(kind="bonus") for modifier in self.modifiers if modifier.kind == "damage"]

    def _maximised(self, roll, bonus=0):
        """P7. `bonus` comes on top of the roll."""
        rolled, maximum = roll.total, self.dice.maximum + roll.bonus
        matters = self._through(rolled + bonus) < damage_to_down(self.target) <= self._through(maximum + bonus)
        if not self.dice.explodes and matters and spends_luck(self.fight, self.who, "maximise"):
            return self.fight.expect("luck_spent", self.who, damage=maximum).damage
        return rolled

    def _roll_attack(self, number=None):
        """A reroll keeps the first roll's target number."""
        fight, who, spec, is_d20 = self.fight, self.who, self.spec, self.rules.rolls == "d20"
        against = spec.against if is_d20 and spec.against else "defence"
        check = Check(attribute=self.weapon.attribute, skill=spec.skill, advantage=spec.advantage, against=against)
        result = expect_check(fight, who, "attack", check, self.target, self.modifiers, number)
        if is_d20 and not result.success and spends_luck(fight, who, "assets"):
            fight.expect("luck_spent", who)
            d20, lucky = result.event.roll.dice[0], [*self.modifiers, Modifier("luck", "advantage", 2)]
            result = expect_check(fight, who, "attack", check, self.target, lucky, number)
            assert result.event.roll.dice[0] == d20
        return add_plot_points(fight, who, result)

    def _roll_to_hit(self):
        assert not self.event.damage
        result = self._roll_attack()
        if not result.success and self._sacrifices_weapon(missed=True) is not None:
            result = self._roll_attack(result.event.difficulty)
        checked = result.event
        self.attack.roll, self.attack.margin = result.total, result.total - checked.difficulty
        if checked.critical_failure and self.rules.rolls == "three_d6":
            self._fumble()
        elif checked.critical_success and self.rules.deadly_criticals:
            deadly_critical(self.fight, self.who, self.target)
        elif result.success:
            margin = 0 if self.rules.rolls == "d20" else max(0, self.attack.margin)
            roll = self.damage_roll(
                [self.fight.expect("rolled", self.who, purpose="damage", margin=margin).roll], self._added_damage()
            )
            stunt = self._stunt(checked.stunt)
            rolled = self._maximised(roll, margin + stunt)
            self._apply_hit(self.target, rolled, margin=margin, stunt=stunt)
        return result.success, result.success and result.has_best_dice

    def _stunt(self, points):
        """D5. Returns what it adds to the damage."""
        if not points:
            return 0
        use = enum_word(self.fight.expect("stunt_spent", self.who, amount=points), "use")
        assert self.who.orders.stunt in (use, "judged")
        self.fight.metres += points * (use == "move" and self.who is self.fight.actor)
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
