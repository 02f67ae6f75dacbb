"""One combatant, as the referee tracks it."""

from collections import Counter
from types import SimpleNamespace

from fracas.v1.scenario_pb2 import Member, Weapon
from referee.defaults import DERIVED, UNLIMITED, enum_word, expand_condition, field_or, orders_of, read_step


class Item:
    """A weapon, armour or a shield."""

    def __init__(self, spec, sunlight, *, owned=True, used=False):
        self.spec, self.used, self.seized = spec, used, getattr(spec, "seized", False)
        self.durability = field_or(spec, "durability") if owned else 0
        self.stopped = sunlight and spec.recipe.electronics > 0
        if isinstance(spec, Weapon):
            self.ranged, self.shots = spec.HasField("range"), field_or(spec, "shots", None)

    @property
    def works(self):
        return self.durability > 0 and not self.stopped

    @property
    def can_break(self):
        return self.works and self.durability < UNLIMITED


class Ability:
    """An ability or a mutation."""

    def __init__(self, spec, name, slot, sunlight):
        self.spec, self.name, self.slot, self.last_turn = spec, name, slot, None
        self.use = enum_word(spec, "use") or ("passive" if spec.when or spec.crafting else "at_will")
        self.when = (enum_word(spec, "when") or "always") if self.use == "passive" else ""
        self.uses = field_or(spec, "uses", 1 if self.use in ("encounter", "daily", "stim") else UNLIMITED)
        self.stopped = sunlight and spec.recipe.electronics > 0


class Combatant:
    def __init__(self, scenario, rules, side, member, start):
        self.rules, self.member, self.side, self.sums = rules, member, side, Counter()
        self.index, self.label, self.at = start.ref.index, start.ref.label, (start.at.x, start.at.y)
        self.orders = orders_of(scenario.sides[side], member)
        self.object, self.vehicle = Member.TRAIT_OBJECT in member.traits, Member.TRAIT_VEHICLE in member.traits
        self.size, self.door = max(1, int(member.size)) if rules.blocking else 1, None
        self.base_health = member.health or self._default_health()
        self.speed = member.speed if rules.has_ap and member.HasField("speed") else member.attributes.speed
        self.threshold = (member.threshold or 5) if rules.harm == "threshold" else 1
        self.bullets, self.grit, self.energy = field_or(member, "bullets"), member.grit, member.supplies.energy
        self._equip(member, scenario.sunlight)
        self._resume(member.state, scenario)

    def __repr__(self):
        return f"<{self.index}: {self.label}>"

    def _default_health(self):
        """F12, D8, P10 and S3."""
        attributes = self.member.attributes
        life_points = sum(2 * read_step(dice or "d6") for dice in (attributes.vitality, attributes.willpower))
        by_harm = {"threshold": 3 + attributes.vigor, "health": 15, "health_and_grit": field_or(attributes, "meat", 10)}
        return by_harm.get(self.rules.harm, life_points)

    def _equip(self, member, sunlight):
        self.weapons = [Item(weapon, sunlight, used=weapon.used) for weapon in member.weapons.items]
        self.fists = Item(Weapon(damage=self.rules.fists, ap=3), sunlight)
        self.armour = Item(member.armour, sunlight, owned=member.HasField("armour"), used=member.state.was_hit)
        self.shield = Item(member.shield, sunlight, owned=member.HasField("shield"), used=member.state.was_hit)
        self.abilities = [
            Ability(ability, ability.name or f"ability {slot + 1}", slot, sunlight)
            for slot, ability in enumerate(member.abilities.items)
        ]

    def _resume(self, state, scenario):
        self.mutation, self.conditions, self.holder, self.carried = None, {}, None, 0
        self.hidden, self.lost_turn, self.dead = state.hidden, state.lost_turn, state.dead
        self.bonus_ap = state.bonus_ap * self.rules.has_ap
        self.dodging = state.dodging and self.rules.turn == "two_actions"
        self.guard = state.guard * (self.rules.rolls == "three_d6")
        if state.mutation:
            self.mutate(scenario, state.mutation)
            self.mutation.uses = field_or(state, "mutation_uses", self.mutation.uses)
        for condition in state.conditions:
            if condition.name not in self.permanent_conditions():
                self.add_condition(expand_condition(condition, self.rules))
        self.stun, self.wounds, self.shock = state.stun, state.wounds or state.health_lost, state.shock
        if state.down or state.dead:
            track = "stun" if self.rules.harm == "stun_and_wounds" else "wounds"
            setattr(self, track, getattr(self, track) + self.health)
        self.left = enum_word(state, "left")  # Whoever has left is out of play as the downed are, and keeps its health.
        self.down = self.health == 0 or bool(self.left)
        self.first_health = 0 if self.down else self.health

    def state(self):
        """Everything about it that can change and can still affect the fight."""
        gear = [(item.durability, item.used and item.can_break) for item in (*self.weapons, self.armour, self.shield)]
        return {
            "harm": (self.at, self.health, self.stun, self.wounds, self.shock, self.down, self.dead, self.left),
            "stance": (self.holder and self.holder.index, self.hidden, self.dodging, self.guard, self.lost_turn),
            "left": (self.bonus_ap, self.bullets, self.grit, self.energy),
            "gear": (gear, [(weapon.shots, weapon.seized) for weapon in self.weapons]),
            "abilities": [(ability.name, ability.uses) for ability in self.working_abilities()],
            "conditions": {name: condition.turns for name, condition in self.conditions.items()},
            "modifiers": [self.modifier(what) for what in ("rolls", "advantage", "defence", "speed", "health")],
        }

    def mutate(self, scenario, name):
        (spec,) = (mutation for mutation in scenario.chaos.mutations if mutation.name == name)
        self.mutation = Ability(spec, name, None, scenario.sunlight)

    def add_condition(self, condition, turn=None):
        self.conditions[condition.name] = SimpleNamespace(
            spec=condition, turns=field_or(condition, "turns"), gained_in=turn
        )

    def working_abilities(self):
        return [ability for ability in (*self.abilities, self.mutation) if ability and not ability.stopped]

    def permanent_conditions(self):
        """The conditions that its always-on passives give it."""
        found = {}
        for ability in self.working_abilities():
            if ability.when == "always" and ability.spec.HasField("condition"):
                found.setdefault(ability.spec.condition.name, expand_condition(ability.spec.condition, self.rules))
        return found

    def all_conditions(self):
        return [*self.permanent_conditions().values(), *(condition.spec for condition in self.conditions.values())]

    def modifier(self, what):
        return sum(getattr(condition, what) for condition in self.all_conditions())

    @property
    def full_health(self):
        return self.base_health + self.modifier("health")

    @property
    def health(self):
        """Where there is no stun, all the health that it has lost is kept as wounds."""
        return max(0, self.full_health - self.stun - self.wounds)

    @property
    def is_standing(self):
        return not self.down and not self.object

    @property
    def is_present(self):
        """Whether a blast can strike it."""
        return not self.dead and not self.left and not (self.object and self.down)

    def scores(self, names, steps=0):
        """The modifier of each attribute named, or under step dice its step."""
        attributes, names = self.member.attributes, DERIVED.get(names, names).split()
        if self.rules.rolls == "step_dice":
            steps -= 2 * (self.rules.harm == "stun_and_wounds" and 2 * self.wounds >= self.full_health)
            return [max(0, min(12, read_step(getattr(attributes, name, "") or "d6") + steps)) for name in names]
        usual = 10 * (self.rules.rolls == "d20")
        return [0 if name == "average" else field_or(attributes, name, usual) - usual for name in names]

    def defence(self):
        """None if it rolls its Agility instead."""
        if self.rules.rolls == "d20":
            return field_or(self.member, "defence", (20 + sum(self.scores("feet eyes"))) // 2)
        return field_or(self.member, "defence", 13 if self.rules.rolls == "three_d6" else None)

    def metres_per_point(self):
        """The metres that one AP or one action buys."""
        default = 5 if self.rules.rolls == "step_dice" else field_or(self.member.attributes, "feet", 10) // 2
        usual = 6 if self.rules.turn == "two_actions" else field_or(self.member, "speed", default)
        return 1 if self.rules.has_ap else max(0, usual + self.modifier("speed"))

    def reach(self, weapon):
        spec = weapon.spec
        return spec.range if weapon.ranged else max(1, field_or(spec, "reach", int(self.member.size)))

    def ammunition(self, weapon):
        return UNLIMITED if not weapon.ranged else self.bullets if weapon.shots is None else weapon.shots

    def can_use(self, weapon):
        return weapon.works and not weapon.seized and self.ammunition(weapon) > 0
