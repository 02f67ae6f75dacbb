"""An ability, a mutation, a weapon's effect or the free attack, with the manual's defaults."""

from fracas.v1 import abilities_pb2
from referee.defaults import UNLIMITED, enum_word, expand_condition, field_or

OF_STEPS = ("enemy_enters", "enemy_leaves")
_EFFECTS = {"damage", "heal", "push", "pull", "grant_ap", "grant_actions", "condition"}
_EFFECTS |= {"attack", "modify", "redirect", "summon"}
FREE_ATTACK = abilities_pb2.Ability(name="free attack", when="WHEN_ENEMY_LEAVES", reaction=True, attack="melee")


class Ability:
    def __init__(self, spec, name, rules, sunlight, *, slot=None, weapon=None):
        self.spec, self.name, self.slot, self.weapon, self.last_turn = spec, name, slot, weapon, None
        self.use = enum_word(spec, "use") or ("passive" if spec.when or spec.crafting or weapon else "at_will")
        self.when = (enum_word(spec, "when") or ("hits" if weapon else "always")) if self.use == "passive" else ""
        self.who = "enemy" if self.when in OF_STEPS else enum_word(spec, "who") or "self"
        self.is_free_attack = spec is FREE_ATTACK
        is_limited = self.use in ("encounter", "daily", "stim") or spec.recharge
        self.first_uses = self.uses = field_or(spec, "uses", 1 if is_limited else UNLIMITED)
        self.stopped = sunlight and spec.recipe.electronics > 0
        repeats = field_or(spec, "repeats", bool(self.when and (weapon or spec.HasField("modify"))))
        self.repeats = repeats and not spec.grant_ap and not spec.grant_actions
        self.only_heals = _EFFECTS & {field.name for field, _ in spec.ListFields()} == {"heal"}
        self.target = enum_word(spec, "target") or self._default_target(rules)
        self.radius = None if self.target == "self" else field_or(spec, "radius", None)
        self.is_centred = spec.HasField("radius") and not spec.HasField("range")

    def __repr__(self):
        return f"<{self.name}>"

    def _default_target(self, rules):
        spec, condition = self.spec, expand_condition(self.spec.condition, rules)
        changes = [getattr(condition, key) for key in ("rolls", "advantage", "defence", "speed", "health", "threshold")]
        changes.append(-condition.attackers_advantage)
        afflicts = condition.damage or condition.lose_turns or (min(changes) < 0 and max(changes) <= 0)
        helps = spec.heal or spec.grant_ap or spec.grant_actions
        if spec.redirect:
            return "ally"
        attacks = spec.attack or (spec.HasField("modify") and self.who == "self" and not spec.HasField("condition"))
        if attacks or spec.damage or spec.push or spec.pull or (afflicts and not helps):
            return "enemy"
        is_for_allies = spec.HasField("range") or spec.HasField("radius") or (helps and self.who == "ally")
        return "ally" if is_for_allies and self.who != "enemy" else "self"

    def weapons(self, owner):
        """Those that its `attack` may now use."""
        word = self.spec.attack
        ready = [weapon for weapon in owner.weapons if owner.can_fire(weapon)]
        if word not in ("melee", "any"):
            return [weapon for weapon in (*ready, owner.fists) if weapon.name == word]
        ready = [weapon for weapon in ready if weapon.blast is None and not (weapon.ranged and word == "melee")]
        return ready[: 1 if word == "melee" else None] or [owner.fists]

    def range(self, owner):
        if self.spec.attack:
            return min(field_or(self.spec, "range"), max(map(owner.reach, self.weapons(owner)), default=-1))
        if self.when in OF_STEPS:
            return field_or(self.spec, "range", max(1, self.spec.radius))
        return field_or(self.spec, "range", UNLIMITED if self.when else 1)

    def is_ready(self, owner, turn):
        has_energy = self.use != "prism" or owner.energy > 0
        return self.uses > 0 and has_energy and (self.repeats or self.last_turn != turn)
