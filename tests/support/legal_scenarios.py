"""Random legal scenarios, in every ruleset, under random house rules, with every feature."""

from referee.defaults import ATTRIBUTES, PRESETS
from support.generators.dice import STEPS
from support.generators.stat_blocks import StatBlocks
from support.generators.triggers import Triggers

SWITCHES = {
    "turn": ("action_points", "two_actions", "move_and_action"),
    "order": ("speed", "speed_then_random", "random_side", "listed", "initiative"),
    "rolls": tuple(ATTRIBUTES),
    "harm": ("threshold", "health", "health_and_grit", "stun_and_wounds"),
    "base_ap": range(17),
    "bonus_ap_cap": range(13),
    **dict.fromkeys(("exploding_dice", "armour_sacrifice", "wear", "luck_pool"), (False, True)),
    **dict.fromkeys(("ties_hit", "deadly_criticals", "fixed_damage", "free_attacks"), (False, True)),
    "long_range": ("none", "double", "unlimited"),
}


def legal_scenario(seed):
    return ScenarioGenerator(seed).scenario()


class ScenarioGenerator(StatBlocks, Triggers):
    def square(self):
        return [self.randint(-4, 9), self.randint(-4, 6)]

    def scenario(self):
        ruleset, house_rules = self.house_rules()
        self.feature_rate = self.choice((0, 0.15, 0.4, 0.7))  # Plain fights matter too, since they take the fast paths.
        self.stat_rate = self.choice((0, 0.15, 0.4, 0.4, 0.7))
        self.styles = self.choice((["simple"], *[["simple", "random", "tactical"]] * 3, ["script", "tactical"]))
        self.ground = self.several(self.terrain, 1, 5) if self.random() < self.feature_rate * 1.3 else []
        self.mutations = [{**self.ability(), "name": f"mutation {n}"} for n in range(self.randint(1, 4))]
        self.chaos, self.in_progress = self.random() < self.feature_rate / 2, self.random() < 0.3
        sides = [self.side(k) for k in range(self.choice((2, 2, 2, 3, 4)))]
        scenario = {"rules": ruleset, "house_rules": house_rules, "sides": sides, "ground": self.ground}
        scenario |= {"round_limit": self.randint(2, 9), "distance": self.choice((0, 1, 3, 7, 14, {"min": 2, "max": 9}))}
        scenario |= self.some(0.25, first=("Side 1", "Side 2"), sunlight=(True,), attacker=("Side 1", "Side 2"))
        if self.chaos:
            scenario["chaos"] = {"mutations": self.mutations}
        if self.in_progress:
            self.add_progress(scenario)
        if self.random() < 0.1:  # No round limit, but so near to a stalemate that it is short.
            del scenario["round_limit"]
            scenario["progress"] = {**scenario.get("progress", {}), "round": 48, "last_progress": 0}
        return scenario

    def house_rules(self):
        while True:
            ruleset, changes = self.choice(list(PRESETS)), self.some(self.choice((0, 0.2, 0.5)), **SWITCHES)
            self.rules = PRESETS[ruleset] | changes
            self.steps = self.rules["rolls"] == "step_dice"
            if self.steps or (self.rules["order"] != "initiative" and self.rules["harm"] != "stun_and_wounds"):
                self.names = ATTRIBUTES[self.rules["rolls"]]
                return ruleset, changes

    def terrain(self):
        (x, y), kind = self.square(), self.choice(("difficult", "climb", "cover", "cover"))
        corners = {"min": [x - self.randint(0, 4), y - self.randint(0, 6)], "max": [x + 2, y + self.randint(0, 6)]}
        if self.random() < 0.3:
            corners = {"min": [x - 3, -20], "max": [x + 25, 20]}
        return {"kind": kind, **corners, **self.ground_keys(kind)}

    def ground_keys(self, kind):
        return self.some(0.3, difficulty=range(3, 14)) | self.some(0.6 * (kind == "cover"), grade=(1, 2, 3))

    def side(self, k):
        # The first member is a creature that stands, so that there is a fight. Others may name it by its id.
        members = [{**self.member(), "id": f"lead {k}", "count": 1}, *self.several(self.follower, 0, 2)]
        self.add_absent_members(members)
        if self.random() < self.feature_rate / 2:
            members.append({**self.member(), "id": f"wall {k}", "count": 1, "traits": ["object"]})
            members[-1].pop("morale", None)
            for ground in self.ground[k : k + 1]:
                ground["object"] = f"wall {k}"
        side = {"members": members, "tactics": self.tactics(), **self.some(missions=range(3), luck_tokens=range(5))}
        side |= self.some(self.feature_rate / 2, objectives=lambda: self.several(self.objective, 1, 2))
        for owner in side, *members:
            if owner.get("tactics", {}).get("style") == "script":
                followers = [m for m in members if "tactics" not in m] if owner is side else [owner]
                owner["tactics"]["script"] = self.script(side, [m for m in followers if m.get("traits") != ["object"]])
        return side

    def script(self, side, followers):
        """It names only weapons and abilities that its followers have."""
        whom = self.choice(("", "nearest", "farthest", "weakest", "strongest", "deadliest", "random"))
        aimed = [f"{verb} {whom}" for verb in ("attack", "grapple", "seize", "assist", "approach", "retreat from")]
        aimed += ["attack with fists", "approach ally to 2 m", "retreat to 5 m", f"attack {whom} at long range"]
        aimed += [f"aim at {whom}"] * (self.rules["turn"] == "action_points")
        abilities = [mutation for mutation in self.mutations if self.chaos]
        for member in followers:
            aimed += [f"attack {whom} with weapon {n + 1}" for n in range(len(member["weapons"]))]
            abilities += [{"name": f"ability {n + 1}", **spec} for n, spec in enumerate(member.get("abilities", []))]
        aimed += [f"use {spec['name']}" for spec in abilities if "when" not in spec and spec.get("use") != "passive"]
        others = ["aim", "dodge", "escape", "hide", "take cover", "recover", "flee", "flee", "move to 3, 40", "simple"]
        others += ["reload", "withdraw", "extra action"] * 2
        others += ["work"] * 3 * any("rounds" not in task for task in side.get("objectives", []))
        lines = self.several(lambda: {"do": self.choice(aimed), "when": self.when("target")}, 1, 5)
        lines += self.several(lambda: {"do": self.choice(others), "when": self.when("self")}, 1, 4)
        lines.append({"when": "health < 60% and round > 1", "do": self.choice(("flee", "surrender", "end turn"))})
        self.shuffle(lines)
        return [*lines, self.choice(("attack", "simple", "tactical"))]

    def objective(self):
        if self.random() < 0.3:
            return {"rounds": self.randint(2, 6)}
        task = {self.choice(("effort", "successes")): self.randint(2, 7), "at": self.square()}
        return task | self.some(test=self.check, ap=range(1, 7), setback=self.amount, done=(1,))

    def tactics(self):
        luck = ["never", "heal", "judged"]
        luck += ["assets"] * (self.rules["rolls"] == "d20") + ["maximise"] * (not self.rules["exploding_dice"])
        return {"style": self.choice(self.styles)} | self.some(
            target=("nearest", "weakest", "random"),
            sacrifice_armour=("never", "to_survive", "to_save_health", "always"),
            sacrifice_shield=("never", "to_survive", "always"),
            sacrifice_weapon=("never", "on_miss", "to_finish"),
            armour_per_health=range(6),
            luck=luck,
            recover=("never", "when_hurt"),
            stunt=("damage", "move", "defence", "judged"),
            push_luck=("never", "always", "judged"),
            react=("never", "free_attacks", "always", "always", "always", "judged"),
            plot_points=("never", "to_succeed", "to_survive", "judged"),
        )

    def follower(self):
        member = self.member() | self.some(0.3, count=(2, 3))
        return member | self.some(self.feature_rate / 3, traits=(["robot"], ["vehicle"]))

    def member(self):
        scores = {"d12": range(-2, 8), "three_d6": range(-2, 6), "d20": range(6, 16), "step_dice": STEPS}
        member = {
            "health": self.randint(4, 8 if self.rules["harm"] == "threshold" else 30),
            "attributes": self.some(**dict.fromkeys(self.names, scores[self.rules["rolls"]])),
            "weapons": self.several(self.weapon, 0, 3),
        }
        if self.rules["turn"] == "move_and_action":
            member["speed"] = self.randint(0, 7)
        member |= self.some(threshold=range(1, 9), defence=range(3, 15), grit=range(4), bullets=range(6))
        member |= self.some(0.3, at=self.square, size=(0.5, 2, 3), tactics=self.tactics, shield=self.item)
        member |= self.some(armour=lambda: {**self.item(), "reduction": self.randint(0, 3), **self.armour_stats()})
        member |= self.some(self.feature_rate * 1.3, abilities=lambda: self.several(self.ability, 1, 3))
        if self.random() < self.stat_rate:
            member["abilities"] = member.get("abilities", []) + self.several(self.triggered_ability, 1, 3)
        return member | self.member_stats() | {"supplies": {"energy": self.randint(0, 2)}}

    def recipe(self):
        return self.some(scrap=range(4), electronics=range(3), tech=range(1, 6))

    def item(self):
        return self.some(0.7, durability=range(6)) | self.some(self.feature_rate / 2, recipe=self.recipe)

    def skill(self):
        return self.choice(STEPS[:6] if self.steps else range(-1, 5))

    def weapon(self):
        weapon = {"damage": self.damage(), **self.item(), **self.some(ap=range(1, 9), skill=self.skill)}
        weapon |= self.some(range=range(15)) or self.some(0.3, reach=range(4))
        weapon |= self.some(0.25, attribute=self.names, advantage=range(-3, 4), against=self.names, shots=range(5))
        weapon |= self.some(harm=("stun", "basic"))
        weapon |= self.some(self.feature_rate / 3, blast=range(4), test=self.check)
        weapon |= self.some(self.stat_rate / 2, effects=lambda: self.several(self.weapon_effect, 1, 2))
        return weapon | self.weapon_stats(weapon)

    def check(self):
        names = self.names + ("endurance", "recall") * self.steps
        return self.some(attribute=names, skill=self.skill, advantage=range(-2, 3), difficulty=range(2, 14))

    def opposed_check(self):
        check = self.check()
        others = self.names + ("defence",) * (self.rules["rolls"] != "d12")
        return check if "difficulty" in check else check | self.some(against=others)

    def condition(self):
        lasts = self.some(turns=range(1, 4)) | self.some(0.3, ends_on=self.check)
        if self.random() < 0.4:
            return {"name": self.choice(("sickened", "poisoned", "stunned")), **lasts}
        around_0 = dict.fromkeys(("rolls", "advantage", "defence", "speed"), range(-3, 4))
        effects = self.some(0.3, **around_0, health=range(-9, 6), damage=self.amount, lose_turns=(True,))
        effects = effects | self.condition_stats(effects) or {"speed": -2}
        return {"name": self.choice(("blessed", "cursed", "wet")), **lasts, **effects}

    def starting_condition(self):
        """One that cannot drop its bearer before the fight starts."""
        condition = self.condition()
        return condition | {"health": abs(condition["health"])} if "health" in condition else condition

    def ability(self):
        if self.random() < 0.12:
            return {"use": "passive", "condition": self.starting_condition(), **self.some(0.3, recipe=self.recipe)}
        if self.random() < self.stat_rate / 3:
            return self.triggered_ability()
        ability = (self.random() < self.stat_rate and self.attack_effects({})) or self.effects() | self.targeting()
        ability |= self.some(0.35, when=("turn_starts", "hits", "is_hit")) or self.some(
            0.7, use=("at_will", "encounter", "daily", "stim", "prism"), ap=range(7), actions=range(3)
        )
        is_paid_for = ability.get("ap", 1) and ability.get("actions", 1)
        if is_paid_for and not {"grant_ap", "grant_actions"} & set(ability):
            ability |= self.some(self.stat_rate / 2, repeats=(True,))
        return ability | self.limits(ability)

    def effects(self):
        effects = self.some(0.3, damage=self.damage, heal=self.amount, grant_ap=range(1, 7), condition=self.condition)
        effects |= self.some(0.25, **{self.choice(("push", "pull")): range(1, 9)})
        effects |= self.some(self.stat_rate / 4, grant_actions=(1, 2))
        return effects or {"condition": self.condition()}

    def targeting(self):
        keys = self.some(range=range(13), harm=("stun", "basic"))
        keys |= self.some(0.25, target=("self", "ally", "enemy"), radius=range(6), uses=range(4), recipe=self.recipe)
        return keys | self.some(0.25, roll=self.opposed_check, save=self.opposed_check)

    def add_progress(self, scenario):
        """Make it a fight in progress."""
        sides = scenario["sides"]
        scenario["progress"] = self.some(round=(1, 2), next=("lead 0", "lead 1"))
        for k, side in enumerate(sides):
            for member in side["members"]:
                member["state"] = self.state(member, f"lead {(k + 1) % len(sides)}")
                for weapon in member["weapons"]:
                    weapon |= self.some(0.2, used=(True,))

    def state(self, member, enemy):
        if "arrives" in member or ("summoned_by" in member and self.random() < 0.5):
            return {}
        state = {"summoned": True} if "summoned_by" in member else {}
        state |= self.some(0.3, was_hit=(True,), bonus_ap=range(self.rules["bonus_ap_cap"] + 1))
        if "id" not in member and self.random() < 0.3:
            return state | {self.choice(("down", "down", "dead")): True}
        harms = ("stun", "wounds") if self.rules["harm"] == "stun_and_wounds" else ("health_lost",)
        state |= self.some(**dict.fromkeys(harms, range(member["health"] // 2)))
        if "traits" in member:
            return state
        if "id" not in member and self.random() < 0.1:
            return state | {"left": self.choice(("fled", "surrendered"))}
        state |= self.some(0.2, dodging=(True,), guard=range(1, 7), lost_turn=(True,))
        state |= self.stated_stats(member, enemy)
        state |= self.some(self.feature_rate / 2, held_by=(enemy,), conditions=lambda: [self.starting_condition()])
        if self.chaos:
            state |= self.some(mutation=[mutation["name"] for mutation in self.mutations])
        covers = [ground for ground in self.ground if ground["kind"] == "cover"]
        if covers and "held_by" not in state and self.random() < 0.3:
            member["at"], state["hidden"] = self.choice(covers)["min"], True
        return state
