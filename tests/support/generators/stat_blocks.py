"""The keys of N1 to N6, N8 and N10, for `ScenarioGenerator`. Each appears at about its `stat_rate`."""

from support.generators.dice import AMOUNTS, DAMAGE, TABLETOP_AMOUNTS, TABLETOP_DAMAGE, TYPES, has_label
from support.generators.when_tests import WhenTests


class StatBlocks(WhenTests):
    def damage(self):
        return self.choice(TABLETOP_DAMAGE if self.random() < self.stat_rate else DAMAGE)

    def amount(self):
        return self.choice(TABLETOP_AMOUNTS if self.random() < self.stat_rate / 2 else AMOUNTS)

    def damage_type(self, spec):
        has_untyped_damage = "damage" in spec and not has_label(spec["damage"])
        return self.some(self.stat_rate * has_untyped_damage, type=(*TYPES, "FIRE"))

    def weapon_stats(self, weapon):
        stats = self.some(self.stat_rate / 2, attacks=(2, 2, 3), rate=(1, 2, 3)) | self.damage_type(weapon)
        if self.random() < self.stat_rate:
            stats |= {"clip": self.randint(1, 3), **self.some(reload=range(7))}
            stats |= self.some(0.5 * self.in_progress, loaded=range(stats["clip"] + 1))
        if "range" in weapon:
            stats |= self.some(self.stat_rate / 2, thrown=(True,), long_range=range(weapon["range"], 20))
        if self.rules["rolls"] == "d12":
            stats |= self.some(self.stat_rate / 4, attribute=("none",))
        return stats

    def armour_stats(self):
        has_thresholds, rolls_to_hit = self.rules["harm"] == "threshold", self.rules["rolls"] != "d12"
        threshold = self.some(self.stat_rate * has_thresholds, threshold=range(5))
        return threshold | self.some(self.stat_rate * rolls_to_hit, defence=range(4))

    def condition_stats(self, condition):
        stats = self.some(self.stat_rate / 2, attackers_advantage=range(-2, 3)) | self.damage_type(condition)
        return stats | self.some(self.stat_rate / 2 * (self.rules["harm"] == "threshold"), threshold=range(-5, 5))

    def member_stats(self):
        def types():
            return self.sample(TYPES, self.randint(1, 3))

        stats = self.some(self.stat_rate / 2, actions=(1, 2, 2, 3), plot_points=(1, 3, 6, 15, 40), morale=self.morale)
        stats |= self.some(self.stat_rate, resists=types, vulnerable=types)
        stats |= self.some(self.stat_rate / 2, immune=lambda: self.sample((*TYPES, "stunned", "cursed", "wet"), 2))
        if self.rules["turn"] == "two_actions" or (self.rules["turn"] == "action_points" and "actions" in stats):
            stats |= self.some(self.stat_rate, move=range(9))
        return stats

    def morale(self):
        when = self.choice(("health < 70%", "health < 50% or allies = 0", f"round > 1 and {self.when('self', 1)}"))
        return {"when": when, **self.some(check=self.check, outcome=("flee", "flee", "surrender"))}

    def add_absent_members(self, members):
        """Make some of the followers reinforcements, and add some that an ability summons."""
        for member in members[1:]:
            member |= self.some(self.stat_rate / 2, arrives=range(1, 5))
        if self.random() < self.stat_rate:
            summoned = self.follower() | {"summoned_by": "call"}
            for owner in self.sample([*members, summoned], self.randint(0, 1)) + members[:1]:
                if all(ability.get("name") != "call" for ability in owner.get("abilities", [])):
                    owner["abilities"] = [*owner.get("abilities", []), self.summons()]
            members.append(summoned)

    def summons(self):
        ability = {"name": "call", "summon": {"count": self.choice(("1", "2", "1d2", "1d3-1"))}}
        passive = self.some(0.6, when=("turn_starts", "goes_down", "half_health", "round_ends", "is_hit", "drops"))
        ability |= passive or self.some(use=("at_will", "encounter"), ap=range(5))
        return ability | self.choice(({}, {}, {"target": "enemy", "range": 9}))

    def stated_stats(self, member, enemy):
        """For a member that is standing in a fight in progress."""
        state = self.some(self.stat_rate / 2, reacted=(True,), fleeing=(True,) if "morale" in member else (False,))
        if self.rules["turn"] == "action_points":
            state |= self.some(self.stat_rate / 2, aiming_at=(enemy,))
        if self.rules["turn"] == "action_points" and "actions" not in member:
            return state | self.some(self.stat_rate / 2, ap_owed=range(9))
        return state | self.some(self.stat_rate / 2, bonus_actions=range(3))
