"""Weapons, armour and shields, as the referee tracks them."""

from referee.abilities.ability import Ability
from referee.defaults import UNLIMITED, field_or


class Item:
    def __init__(self, spec, sunlight, *, owned=True, used=False):
        self.spec, self.used = spec, used
        self.durability = field_or(spec, "durability") if owned else 0
        self.stopped = sunlight and spec.recipe.electronics > 0

    @property
    def works(self):
        return self.durability > 0 and not self.stopped

    @property
    def can_break(self):
        return self.works and self.durability < UNLIMITED


class Weapon(Item):
    """Fists have no slot."""

    def __init__(self, spec, slot, rules, sunlight):
        super().__init__(spec, sunlight, used=spec.used)
        self.slot, self.name = slot, "fists" if slot is None else spec.name or f"weapon {slot + 1}"
        self.seized, self.ranged, self.shots = spec.seized, spec.HasField("range"), field_or(spec, "shots", None)
        self.blast, self.ap, self.clip = field_or(spec, "blast", None), spec.ap or 4, field_or(spec, "clip")
        self.loaded = field_or(spec, "loaded", self.clip)
        self.effects = [
            Ability(effect, effect.name or f"effect {n + 1}", rules, sunlight, weapon=self)
            for n, effect in enumerate(spec.effects.items)
        ]
        usual = rules.thrown if spec.thrown else rules.ranged if self.ranged else rules.melee
        self.attribute = "" if spec.attribute == "none" else spec.attribute or usual

    def __repr__(self):
        return f"<{self.name}>"
