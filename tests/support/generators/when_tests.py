"""Random tests in the language of scripts."""

from support.generators.choices import Choices

STATES = ("held", "in cover", "in sight", "engaged", "poisoned", "yet to act", "aimed at")
STATES += ("beside an ally", "a robot")
AMOUNTS = ("health < 70%", "health = 100%", "health > 3", "bullets > 1", "grit >= 2", "armour > 1")
AMOUNTS += ("loaded < 2", "plot_points > 2")
OF_THE_FIGHT = ("round > 1", "round != 2", "ap >= 1", "actions > 0", "allies > 0", "enemies = 1", "ally is down")
OF_THE_FIGHT += ("self is aiming", "self is not aiming", "no ally is not down")
OF_AN_ATTACK = ("roll >= 8", "roll < 14", "margin >= 2", "margin < 0", "attack is melee", "attack is ranged")


class WhenTests(Choices):
    def when(self, subject, fewest=0, *, of_attack=False):
        """`subject` is `target` where there is one, and otherwise `self`."""
        tests = [self.single_test(subject, of_attack) for _ in range(self.randint(fewest, 2))]
        return self.choice((" and ", " or ", " or ")).join(tests)

    def single_test(self, subject, of_attack):
        if of_attack and self.random() < 0.6:
            return self.choice(OF_AN_ATTACK)
        who = self.choice((subject, subject, "ally", "enemy"))
        state = self.choice(STATES + ("hidden",) * (who in ("self", "ally")))
        of_state = self.choice((f"{who} is {state}", f"{who} is not {state}", f"not {who} is {state}"))
        amount = self.choice(AMOUNTS + ("distance <= 2",) * (who != "self"))
        of_condition = f"{who} has {self.choice(('', 'no '))}cursed"
        return self.choice((of_condition, *[of_state, f"{who}.{amount}", self.choice(OF_THE_FIGHT)] * 3))
