"""Active and passive abilities."""

from referee.conditions import draw_first_mutation, inflict
from referee.damage import can_be_healed, heal, heal_by_luck, hit
from referee.defaults import UNLIMITED, chips, enum_word, expand_condition, field_or
from referee.dice import expect_amount, passes
from referee.hiding import reveal
from referee.movement import shove

_EFFECTS = {"damage", "heal", "push", "pull", "grant_ap", "condition"}


def _target_kind(spec, rules):
    condition = expand_condition(spec.condition, rules)
    modifiers = condition.rolls, condition.advantage, condition.defence, condition.speed, condition.health
    afflicts = condition.damage or condition.lose_turns or (min(modifiers) < 0 and max(modifiers) <= 0)
    if spec.damage or spec.push or spec.pull or (afflicts and not spec.heal and not spec.grant_ap):
        return enum_word(spec, "target") or "enemy"
    return enum_word(spec, "target") or ("ally" if spec.HasField("range") or spec.HasField("radius") else "self")


def _can_affect(who, spec, other):
    target_kind = _target_kind(spec, who.rules)
    only_heals = _EFFECTS & {field.name for field, _ in spec.ListFields()} == {"heal"}
    healable = bool(spec.heal) and can_be_healed(other)
    if target_kind == "enemy":
        return other.side != who.side and not other.down and (healable or not only_heals)
    is_recipient = other is who if target_kind == "self" else other.side == who.side
    return is_recipient and (healable or (other.is_standing and not only_heals))


def _affected_combatants(fight, who, spec, centre):
    near = [other for other in fight.combatants if fight.field.reaches(centre, other, spec.radius)]
    return [other for other in (near if spec.HasField("radius") else [centre]) if _can_affect(who, spec, other)]


def _is_ready(fight, who, ability):
    return ability.uses > 0 and ability.last_turn != fight.turn and (ability.use != "prism" or who.energy > 0)


def _is_centred(spec):
    return spec.HasField("radius") and not spec.HasField("range")


def _can_aim(fight, who, ability, target):
    spec = ability.spec
    if _is_centred(spec):
        return target is who
    at_enemy = _target_kind(spec, who.rules) == "enemy"
    if at_enemy and (target.hidden or (who.holder and spec.HasField("range") and not ability.when)):
        return False
    is_right_side = (target.side != who.side and not target.down) if at_enemy else target.side == who.side
    return is_right_side and fight.field.reaches(who, target, field_or(spec, "range", UNLIMITED if ability.when else 1))


def use_ability(fight, who):
    event = fight.peek("ability_used", who)
    ability = who.abilities[event.index] if event.HasField("index") else who.mutation
    target = fight.combatants[event.target.index]
    assert ability in who.working_abilities()
    assert not ability.when
    assert _is_ready(fight, who, ability)
    assert _can_aim(fight, who, ability, target)
    assert _affected_combatants(fight, who, ability.spec, target)
    fight.pay(who, event, field_or(ability.spec, "ap", 4), field_or(ability.spec, "actions", 1))
    who.sums.update(abilities_used=1, stims=chips(ability.spec) * (ability.use == "stim"))
    _resolve(fight, who, ability, target)


def trigger(fight, who, when, enemy=None):
    for ability in who.working_abilities():
        if ability.when != when or fight.over or not who.is_standing or not _is_ready(fight, who, ability):
            continue
        targets = [who]
        if _target_kind(ability.spec, who.rules) == "enemy" and not _is_centred(ability.spec):
            targets = [enemy] if enemy else sorted(fight.enemies(who), key=lambda other: fight.field.range(who, other))
        target = next((other for other in targets if _can_aim(fight, who, ability, other)), None)
        if target and _affected_combatants(fight, who, ability.spec, target):
            _resolve(fight, who, ability, target)


def _resolve(fight, who, ability, target):
    spec, prism = ability.spec, ability.use == "prism"
    ability.uses, ability.last_turn, who.energy = ability.uses - 1, fight.turn, who.energy - prism
    who.sums["energy_spent"] += prism
    uses, energy = None if ability.uses == UNLIMITED else ability.uses, who.energy if prism else None
    facts = {"name": ability.name, "index": ability.slot, "target": target.index, "passive": bool(ability.when)}
    fight.expect("ability_used", who, uses_left=uses, energy_left=energy, **facts)
    if _target_kind(spec, who.rules) == "enemy":
        reveal(fight, [who])
    for other in _affected_combatants(fight, who, spec, target):
        if spec.HasField("roll") and not passes(fight, who, "ability", spec.roll, other):
            continue
        if not (spec.HasField("save") and not other.object and passes(fight, other, "save", spec.save, who)):
            _affect(fight, who, spec, other)
    heal_by_luck(fight)


def _affect(fight, who, spec, other):
    if spec.damage:
        rolled = expect_amount(fight, who, "damage", spec.damage, exploding=fight.rules.exploding_dice)
        melee = not spec.HasField("range") and not spec.HasField("radius")
        hit(fight, who, other, rolled, melee=melee, harm=enum_word(spec, "harm"))
    if spec.heal and can_be_healed(other):
        heal(fight, other, expect_amount(fight, who, "healing", spec.heal))
        draw_first_mutation(fight, other)
    if not other.is_standing:
        return
    if (spec.push or spec.pull) and other is not who:
        shove(fight, who, other, spec.push, spec.pull)
    if spec.grant_ap and fight.rules.has_ap:
        grant_ap(fight, other, spec.grant_ap)
    if spec.HasField("condition"):
        inflict(fight, other, spec.condition)


def grant_ap(fight, who, ap):
    if who is fight.actor:
        fight.ap += ap
    else:
        ap = min(ap, fight.rules.bonus_ap_cap - who.bonus_ap)
        who.bonus_ap += ap
    fight.expect("ap_granted", who, ap=ap, at_once=who is fight.actor)
