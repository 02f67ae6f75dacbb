"""Random scenarios in which everyone has traits that would set one another off for ever, if the rules let them."""

from referee.defaults import PRESETS
from support.generators.choices import Choices

TRAITS = {
    "counter": {"when": "is_hit", "attack": "any", "repeats": True},
    "riposte": {"when": "is_attacked", "attack": "melee", "repeats": True, "reaction": True, "ap": 0},
    "parry": {"when": "is_attacked", "modify": {"rolls": -1}, "reaction": True, "ap": 2},
    "follow up": {"when": "rolls", "who": "ally", "attack": "any", "repeats": True},
    "punish": {"when": "attacks", "who": "enemy", "attack": "any", "repeats": True},
    "flurry": {"when": "rolls", "attack": "any", "repeats": True},
    "cleave": {"when": "drops", "attack": "any", "repeats": True},
    "last blow": {"when": "goes_down", "who": "ally", "attack": "any", "repeats": True},
    "overwatch": {"when": "enemy_enters", "attack": "any", "repeats": True},
    "repel": {"when": "enemy_enters", "range": 2, "push": 1, "repeats": True},
    "thorns": {"when": "is_hit", "damage": "1d4", "repeats": True},
    "burst": {"when": "goes_down", "radius": 2, "damage": "2d6", "repeats": True},
    "rise": {"when": "goes_down", "heal": "2", "repeats": True},
    "rescue": {"when": "goes_down", "who": "ally", "target": "ally", "heal": "1", "repeats": True},
    "second wind": {"when": "half_health", "heal": "9", "repeats": True},
    "guard": {"when": "is_attacked", "who": "ally", "redirect": True, "repeats": True},
    "frenzy": {"when": "rolls", "grant_ap": 6, "grant_actions": 1},
    "spur": {"when": "hits", "who": "ally", "target": "ally", "grant_ap": 6, "grant_actions": 1},
    "surge": {"ap": 0, "actions": 0, "grant_ap": 6, "grant_actions": 2},
}
SUMMONS_ON = ("goes_down", "is_hit", "turn_starts", "round_starts", "drops")


def chain_scenario(seed, combatants=8, rounds=3):
    return ChainGenerator(seed).scenario(combatants, rounds)


class ChainGenerator(Choices):
    def scenario(self, combatants, rounds):
        rules = self.choice(list(PRESETS))
        self.health = 2 if PRESETS[rules]["harm"] == "threshold" else 8
        house_rules = {"free_attacks": True, **self.some(0.3, blocking=(True,))}
        sides = [self.side(combatants // 2) for _ in range(2)]
        return {"rules": rules, "house_rules": house_rules, "distance": 3, "round_limit": rounds, "sides": sides}

    def side(self, size):
        """Half of it waits for a summons, and can summon in its turn."""
        members = [self.member(size - size // 2), self.member(size // 2) | {"summoned_by": "call"}]
        tactics = {"style": self.choice(("simple", "random", "tactical")), "react": "always"}
        return {"tactics": tactics, "members": members}

    def member(self, count):
        weapon = {"damage": "1d8", **self.some(range=(4, 200), attacks=(2,))}
        traits = [{"name": name, **TRAITS[name]} for name in self.sample(list(TRAITS), self.randint(3, 7))]
        call = {"name": "call", "when": self.choice(SUMMONS_ON), "repeats": True, "summon": {"count": "1d2"}}
        return {"count": count, "health": self.health, "weapons": [weapon], "abilities": [*traits, call]}
