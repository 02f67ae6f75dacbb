"""Abilities with the keys of N9, for `ScenarioGenerator`."""

from support.generators.when_tests import WhenTests

BEFORE_AN_ATTACK = ("attacks", "is_attacked")
OF_AN_ATTACK = (*BEFORE_AN_ATTACK, "rolls", "critical", "hits", "is_hit")
WITH_WHO = (*OF_AN_ATTACK, "half_health", "goes_down", "drops", "turn_starts", "turn_ends")
WITHOUT_WHO = ("enemy_enters", "enemy_leaves", "round_starts", "round_ends")
OF_A_WEAPON = ("attacks", "rolls", "critical", "hits", "drops")


class Triggers(WhenTests):
    def triggered_ability(self):
        when = self.choice(WITH_WHO + WITHOUT_WHO)
        event = {"when": when, **self.some(0.4 * (when in WITH_WHO), who=("self", "ally", "enemy"))}
        return self.passive(event) | self.some(0.25, reaction=(True,), ap=range(7))

    def weapon_effect(self):
        return self.passive(self.some(0.7, when=OF_A_WEAPON))

    def passive(self, event):
        when = event.get("when", "hits")
        ability = event | (self.attack_effects(event) or self.effects() | self.targeting())
        if not {"grant_ap", "grant_actions"} & set(ability):
            ability |= self.some(0.3, repeats=(True, True, False))
        return ability | self.limits(ability, of_attack=when in OF_AN_ATTACK)

    def attack_effects(self, event):
        """Those that attack, or change an attack. It is empty more often than not."""
        when, kind = event.get("when"), self.random()
        if when == "is_attacked" and event.get("who") != "enemy" and kind < 0.3:
            effects = {"redirect": True}
        elif when in BEFORE_AN_ATTACK and kind < 0.6:
            effects = {"modify": self.modify()}
        elif kind > 0.7:
            effects = {"attack": self.choice(("melee", "any", "any")), **self.some(0.3, modify=self.modify)}
            effects |= self.some(0.15, condition=self.condition, push=(1, 3))
        else:
            return {}
        return effects | self.some(0.3, range=range(1, 13)) | self.some(0.15, roll=self.check, save=self.check)

    def modify(self):
        changes = {"rolls": (-3, -1, 2), "advantage": (-1, 1, 2), "damage": ("2", "1d4", "2d3kh", "1d4-3")}
        return self.some(0.4, **changes, ignore_cover=(True,)) or {"rolls": 1}

    def limits(self, ability, *, of_attack=False):
        """The keys that any ability may have."""
        keys = self.some(self.stat_rate * 0.7, test=lambda: self.when("target", 1, of_attack=of_attack))
        keys |= self.some(self.stat_rate / 4, recharge=range(1, 7)) | self.damage_type(ability)
        keys |= self.some(self.stat_rate * ("radius" in ability), max_targets=(1, 2))
        return keys | self.some(self.stat_rate * ("save" in ability and "damage" in ability), half_on_save=(True,))
