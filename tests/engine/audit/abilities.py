"""Abilities, used or passive."""

from audit.conditions import draw_first_mutation, inflict
from audit.dice import amount, passes
from audit.harm import can_be_healed, heal, heal_by_luck, hit
from audit.moves import reveal, shove
from audit.sheet import UNLIMITED, chips, given, spell_out, word
from audit.table import gap

_EFFECTS = {"damage", "heal", "push", "pull", "grant_ap", "condition"}


def _aimed_at(spec, rules):
    condition = spell_out(spec.condition, rules)
    modifiers = condition.rolls, condition.advantage, condition.defence, condition.speed, condition.health
    afflicts = condition.damage or condition.lose_turns or (min(modifiers) < 0 and max(modifiers) <= 0)
    if spec.damage or spec.push or spec.pull or (afflicts and not spec.heal and not spec.grant_ap):
        return word(spec, "target") or "enemy"
    return word(spec, "target") or ("ally" if spec.HasField("range") or spec.HasField("radius") else "self")


def _can_affect(who, spec, body):
    aimed_at = _aimed_at(spec, who.rules)
    only_heals = _EFFECTS & {field.name for field, _ in spec.ListFields()} == {"heal"}
    healable = bool(spec.heal) and can_be_healed(body)
    if aimed_at == "enemy":
        return body.side != who.side and not body.down and (healable or not only_heals)
    is_meant = body is who if aimed_at == "self" else body.side == who.side
    return is_meant and (healable or (body.fights and not only_heals))


def _affected(table, who, spec, centre):
    near = [body for body in table.bodies if gap(body.at, centre.at) <= spec.radius]
    return [body for body in (near if spec.HasField("radius") else [centre]) if _can_affect(who, spec, body)]


def _is_ready(table, who, power):
    return power.uses > 0 and power.last_turn != table.turn and (power.use != "prism" or who.energy > 0)


def _is_centred(spec):
    return spec.HasField("radius") and not spec.HasField("range")


def _can_aim(who, power, target):
    spec = power.spec
    if _is_centred(spec):
        return target is who
    if _aimed_at(spec, who.rules) == "enemy" and (
        target.hidden or (who.holder and spec.HasField("range") and not power.when)
    ):
        return False
    sided = (
        (target.side != who.side and not target.down)
        if _aimed_at(spec, who.rules) == "enemy"
        else target.side == who.side
    )
    return sided and gap(who.at, target.at) <= given(spec, "range", UNLIMITED if power.when else 1)


def use_ability(table, who):
    told = table.coming("ability_used", who)
    power = who.abilities[told.index] if told.HasField("index") else who.mutation
    target = table.bodies[told.target.index]
    assert power in who.powers()
    assert not power.when
    assert _is_ready(table, who, power)
    assert _can_aim(who, power, target)
    assert _affected(table, who, power.spec, target)
    table.pay(who, told, given(power.spec, "ap", 4), given(power.spec, "actions", 1))
    who.sums.update(abilities_used=1, stims=chips(power.spec) * (power.use == "stim"))
    _resolve(table, who, power, target)


def trigger(table, who, when, enemy=None):
    for power in who.powers():
        if power.when != when or table.over or not who.fights or not _is_ready(table, who, power):
            continue
        targets = [who]
        if _aimed_at(power.spec, who.rules) == "enemy" and not _is_centred(power.spec):
            targets = [enemy] if enemy else sorted(table.enemies(who), key=lambda body: gap(body.at, who.at))
        target = next((body for body in targets if _can_aim(who, power, body)), None)
        if target and _affected(table, who, power.spec, target):
            _resolve(table, who, power, target)


def _resolve(table, who, power, target):
    spec, prism = power.spec, power.use == "prism"
    power.uses, power.last_turn, who.energy = power.uses - 1, table.turn, who.energy - prism
    who.sums["energy_spent"] += prism
    left = {"uses_left": None if power.uses == UNLIMITED else power.uses, "energy_left": who.energy if prism else None}
    table.expect(
        "ability_used", who, name=power.name, index=power.slot, target=target.index, passive=bool(power.when), **left
    )
    if _aimed_at(spec, who.rules) == "enemy":
        reveal(table, [who])
    for body in _affected(table, who, spec, target):
        if spec.HasField("roll") and not passes(table, who, "ability", spec.roll, body):
            continue
        if not (spec.HasField("save") and not body.object and passes(table, body, "save", spec.save, who)):
            _affect(table, who, spec, body)
    heal_by_luck(table)


def _affect(table, who, spec, body):
    if spec.damage:
        rolled = amount(table, who, "damage", spec.damage, exploding=table.rules.exploding_dice)
        melee = not spec.HasField("range") and not spec.HasField("radius")
        hit(table, who, body, rolled, melee=melee, harm=word(spec, "harm"))
    if spec.heal and can_be_healed(body):
        heal(table, body, amount(table, who, "healing", spec.heal))
        draw_first_mutation(table, body)
    if not body.fights:
        return
    if (spec.push or spec.pull) and body is not who:
        shove(table, who, body, spec.push, spec.pull)
    if spec.grant_ap and table.rules.has_ap:
        grant_ap(table, body, spec.grant_ap)
    if spec.HasField("condition"):
        inflict(table, body, spec.condition)


def grant_ap(table, who, ap):
    if who is table.actor:
        table.ap += ap
    else:
        ap = min(ap, table.rules.bonus_ap_cap - who.bonus_ap)
        who.bonus_ap += ap
    table.expect("ap_granted", who, ap=ap, at_once=who is table.actor)
