"""One combatant, as the referee tracks it."""

from collections import Counter
from types import SimpleNamespace

from fracas.v1 import scenario_pb2
from referee.abilities.ability import FREE_ATTACK, Ability
from referee.defaults import DERIVED, UNLIMITED, enum_word, expand_condition, field_or, orders_of
from referee.dice.notation import read_step
from referee.gear import Item, Weapon


class Combatant:
    def __init__(self, scenario, rules, side, member, start):
        self.rules, self.member, self.side, self.sums = rules, member, side, Counter()
        self.index, self.label, self.at = start.ref.index, start.ref.label, (start.at.x, start.at.y)
        self.orders = orders_of(scenario.sides[side], member)
        self.object, self.vehicle = member.TRAIT_OBJECT in member.traits, member.TRAIT_VEHICLE in member.traits
        self.size, self.door = max(1, int(member.size)) if rules.blocking else 1, None
        self.base_health = member.health or self._default_health()
        self.speed = member.speed if rules.has_ap and member.HasField("speed") else member.attributes.speed
        self.has_ap = rules.has_ap and not member.actions  # N2
        self.bullets, self.energy = field_or(member, "bullets"), member.supplies.energy
        self.grit, self.plot_points = self._grit(), member.plot_points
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

    def _grit(self):
        """P10."""
        in_party = self.rules.harm == "health_and_grit" and self.side == 0 and not self.object
        return field_or(self.member, "grit", max(4, field_or(self.member.attributes, "guts", 10) - 7) * in_party)

    def _equip(self, member, sunlight):
        self.weapons = [Weapon(spec, slot, self.rules, sunlight) for slot, spec in enumerate(member.weapons.items)]
        self.fists = Weapon(scenario_pb2.Weapon(damage=self.rules.fists, ap=3), None, self.rules, sunlight)
        self.armour = Item(member.armour, sunlight, owned=member.HasField("armour"), used=member.state.was_hit)
        self.shield = Item(member.shield, sunlight, owned=member.HasField("shield"), used=member.state.was_hit)
        self.abilities = [
            Ability(ability, ability.name or f"ability {slot + 1}", self.rules, sunlight, slot=slot)
            for slot, ability in enumerate(member.abilities.items)
        ]
        has_free_attack = self.rules.free_attacks and not self.object
        self.free_attack = Ability(FREE_ATTACK, FREE_ATTACK.name, self.rules, sunlight) if has_free_attack else None

    def _resume(self, state, scenario):
        self.conditions, self.holder, self.carried = {}, None, 0
        self.set_mutation(None)
        self.hidden, self.lost_turn, self.dead = state.hidden, state.lost_turn, state.dead
        self.bonus_ap, self.ap_owed = state.bonus_ap * self.has_ap, state.ap_owed * self.has_ap
        self.bonus_actions, self.reacted = state.bonus_actions * (not self.has_ap), state.reacted
        self.fleeing, self.aiming_at, self.soaked = state.fleeing, None, 0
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
        self.left = enum_word(state, "left")
        self.first_health = 0 if self.left else self.health
        is_awaited = self.member.arrives > (scenario.progress.round or 1)
        self.absent = is_awaited or bool(self.member.summoned_by and not state.summoned)
        # Whoever has left or is absent is out of play as the downed are, and keeps its health.
        self.down = self.health == 0 or bool(self.left) or self.absent

    def state(self):
        """Everything about it that can change and can still affect the fight."""
        gear = [(item.durability, item.used and item.can_break) for item in (*self.weapons, self.armour, self.shield)]
        return {
            "at": self.at if self.has_a_place else None,
            "harm": (self.health, self.stun, self.wounds, self.shock, self.down, self.dead, self.left),
            "stance": (self.holder and self.holder.index, self.hidden, self.dodging, self.guard, self.lost_turn),
            "left": (self.bonus_ap, self.bullets, self.grit, self.energy, self.plot_points, self.bonus_actions),
            "reactions": (self.reacted, self.ap_owed),
            "intent": (self.absent, self.fleeing, self.aiming_at and self.aiming_at.index),
            "gear": (gear, [(weapon.shots, weapon.loaded, weapon.seized) for weapon in self.weapons]),
            "abilities": [(ability.name, ability.uses) for ability in self.working_abilities()],
            "conditions": {name: condition.turns for name, condition in self.conditions.items()},
            "modifiers": [self.modifier(what) for what in ("rolls", "advantage", "defence", "speed", "health")],
            "as a target": (self.threshold, self.modifier("attackers_advantage")),
        }

    def mutate(self, scenario, name):
        (spec,) = (mutation for mutation in scenario.chaos.mutations if mutation.name == name)
        self.set_mutation(Ability(spec, name, self.rules, scenario.sunlight))

    def add_condition(self, condition, turn=None):
        self.conditions[condition.name] = SimpleNamespace(
            spec=condition, turns=field_or(condition, "turns"), gained_in=turn
        )

    def working_abilities(self):
        """In the order in which they answer an event."""
        return self._working

    def set_mutation(self, mutation):
        effects = [effect for weapon in self.weapons for effect in weapon.effects]
        abilities = *self.abilities, *effects, mutation, self.free_attack
        self.mutation, self._working = mutation, [ability for ability in abilities if ability and not ability.stopped]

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
    def threshold(self):
        """N5."""
        if self.rules.harm != "threshold":
            return 1
        armour = self.armour.works * self.armour.spec.threshold
        return max(1, (self.member.threshold or 5) + armour + self.modifier("threshold"))

    @property
    def is_wounded(self):
        """S6."""
        return self.rules.harm == "stun_and_wounds" and 2 * self.wounds >= self.full_health

    @property
    def has_a_place(self):
        """One who awaits a summons has none, unless it states one (N6)."""
        return not (self.absent and self.member.summoned_by) or self.member.HasField("at") or bool(self.member.start)

    @property
    def is_standing(self):
        return not self.down and not self.object

    @property
    def is_present(self):
        """Whether a blast can strike it."""
        return not (self.dead or self.left or self.absent or (self.object and self.down))

    def steps(self, names, change):
        """The step of each attribute named, after a change."""
        dice = [getattr(self.member.attributes, name, "") or "d6" for name in DERIVED.get(names, names).split()]
        return [max(0, min(12, read_step(text) + change)) for text in dice]

    def scores(self, names):
        """The modifier of each attribute named."""
        attributes, names = self.member.attributes, names.split()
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
        has_speed = self.rules.turn == "move_and_action"
        usual = field_or(self.member, "speed", default) if has_speed else field_or(self.member, "move", 6)
        return 1 if self.has_ap else max(0, usual + self.modifier("speed"))

    def next_turns_ap(self):
        """Before what its reactions owe."""
        return max(0, self.rules.base_ap + self.speed + self.modifier("speed") + self.bonus_ap) * self.has_ap

    def rate(self, weapon):
        """N3 and S9."""
        is_limited = (self.rules.rolls, self.rules.turn) == ("step_dice", "move_and_action")
        return field_or(weapon.spec, "rate", (self.member.actions or 1) if is_limited else UNLIMITED)

    def long_reach(self, weapon):
        """N8."""
        spec, reach = weapon.spec, self.reach(weapon)
        if not weapon.ranged or spec.thrown or spec.HasField("blast"):
            return field_or(spec, "long_range", reach)
        usual = {"none": reach, "double": 2 * reach, "unlimited": UNLIMITED}[self.rules.long_range]
        return field_or(spec, "long_range", usual)

    def reach(self, weapon):
        spec = weapon.spec
        return spec.range if weapon.ranged else max(1, field_or(spec, "reach", int(self.member.size)))

    def ammunition(self, weapon):
        return UNLIMITED if not weapon.ranged else self.bullets if weapon.shots is None else weapon.shots

    def can_fire(self, weapon):
        return self.can_use(weapon) and weapon.loaded > 0 and not (weapon.ranged and self.holder)

    def can_use(self, weapon):
        return weapon.works and not weapon.seized and self.ammunition(weapon) > 0
