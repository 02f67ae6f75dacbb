"""What an ability does, but for its `attack`."""

from referee.arrivals import summon
from referee.conditions import draw_first_mutation, inflict
from referee.damage import can_be_healed, heal, hit
from referee.damage_types import affinity_of
from referee.defaults import UNLIMITED, enum_word
from referee.dice.checks import passes
from referee.dice.modifiers import Modifier, advantage
from referee.dice.rolls import expect_amount, expect_total
from referee.terrain.bodies import shove
from referee.terrain.hiding import reveal


def announce(fight, who, ability, target, **facts):
    """It spends a use."""
    prism = ability.use == "prism"
    ability.uses, ability.last_turn, who.energy = ability.uses - 1, fight.turn, who.energy - prism
    who.sums["energy_spent"] += prism
    uses, energy = None if ability.uses == UNLIMITED else ability.uses, who.energy if prism else None
    facts |= {"index": ability.slot, "target": target.index, "uses_left": uses, "energy_left": energy}
    facts |= {"passive": bool(ability.when), "when": ability.when, "weapon": ability.weapon and ability.weapon.slot}
    fight.expect(
        "ability_used",
        who,
        name=ability.name,
        reaction=ability.spec.reaction,
        free_attack=ability.is_free_attack,
        **facts,
    )
    if ability.target == "enemy" and not ability.spec.attack and not ability.spec.HasField("modify"):
        reveal(fight, [who])


def apply_effects(fight, who, ability, victims, attack=None, modifiers=()):
    """Returns whether it worked on any of them.

    `attack` is the one that it changes, and `modifiers` are those of its user's `roll`.
    """
    spec, worked = ability.spec, False
    for other in victims:
        if spec.HasField("roll") and not passes(fight, who, "ability", spec.roll, other, modifiers):
            continue
        saves = spec.HasField("save") and not other.object and passes(fight, other, "save", spec.save, who)
        if spec.damage and (spec.half_on_save or not saves):
            _damage(fight, who, spec, other, halved=saves)
        if not saves:
            worked = True
            _affect(fight, who, ability, other, attack)
    return worked


def _damage(fight, who, spec, other, *, halved):
    affinity, exploding = affinity_of(other, spec), fight.rules.exploding_dice
    rolled = expect_amount(fight, who, "damage", spec.damage, exploding=exploding, modifiers=affinity.modifiers())
    melee = not spec.HasField("range") and not spec.HasField("radius")
    hit(fight, who, other, rolled // (1 + halved), melee=melee, affinity=affinity, harm=enum_word(spec, "harm"))
    fight.seen["half on a save"] += halved


def _affect(fight, who, ability, other, attack):
    spec = ability.spec
    if spec.heal and can_be_healed(other):
        heal(fight, other, expect_amount(fight, who, "healing", spec.heal))
        draw_first_mutation(fight, other)
    if other.is_standing:
        if (spec.push or spec.pull) and other is not who:
            shove(fight, who, other, spec.push, spec.pull)
        grant(fight, other, spec.grant_ap, spec.grant_actions)
        if spec.HasField("condition"):
            inflict(fight, other, spec.condition)
    if spec.HasField("modify"):
        _change_attack(fight, who, ability, attack)
    if spec.redirect:
        meant_for, attack.target = attack.target, who if other is attack.target else other
        fight.expect("redirected", attack.target, instead_of=meant_for.index)
    if spec.HasField("summon"):
        summon(fight, who, ability, other)


def grant(fight, who, ap, actions=0):
    """N2: whoever has actions gains no AP, and whoever has AP gains no actions."""
    ap, actions = (ap, 0) if who.has_ap else (0, actions)
    if not ap and not actions:
        return
    if who is fight.actor:
        fight.ap, fight.actions = fight.ap + ap, fight.actions + actions
    else:
        ap, actions = min(ap, fight.rules.bonus_ap_cap - who.bonus_ap), max(0, actions - who.bonus_actions)
        who.bonus_ap, who.bonus_actions = who.bonus_ap + ap, who.bonus_actions + actions
    fight.expect("ap_granted", who, ap=ap, actions=actions, at_once=who is fight.actor)


def _change_attack(fight, who, ability, attack):
    """Its `modify`."""
    change, name = ability.spec.modify, ability.name
    attack.changes += [
        Modifier("ability", "bonus", change.rolls, name),
        advantage(fight.rules, "ability", change.advantage, name),
    ]
    attack.ignores_cover |= change.ignore_cover
    if change.damage:
        rolled = expect_total(fight, who, "extra_damage", change.damage, exploding=fight.rules.exploding_dice)
        attack.changes.append(Modifier("ability", "damage", rolled, name))
