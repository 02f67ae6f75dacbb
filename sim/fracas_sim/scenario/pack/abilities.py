"""Packs abilities, mutations, the effects of weapons and the free attack."""

from fracas.v1 import abilities_pb2 as pb
from fracas.v1.scenario_pb2 import Member
from fracas_sim import limits
from fracas_sim.kernel.model import setup
from fracas_sim.kernel.model.enums import DamageTrack
from fracas_sim.kernel.model.setup import ANY_RANGE, NONE, UNLIMITED
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.parts import PartPacker
from fracas_sim.scenario.pack.predicates import pack_predicates
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, checks, crafting
from fracas_sim.scenario.script.parse_when import parse_when

_NOBODY = Member()


def add_ability(
    fight: Fight,
    encounter: Encounter,
    parts: PartPacker,
    ability: pb.Ability,
    owner: Member = _NOBODY,
    is_effect: bool = False,
) -> setup.Ability:
    """Mutations and the free attack have no `owner`. The caller sets `summons`, which needs the default name."""
    packed = fight.abilities[fight.setup.ability_count]
    fight.setup.ability_count += 1
    works = not crafting.stopped_by_sunlight(ability, encounter.scenario)
    packed.trigger, packed.who = abilities.when(ability), abilities.who(ability)
    packed.is_reaction, packed.repeats = ability.reaction, abilities.repeats(ability, is_effect)
    packed.ap, packed.actions = abilities.cost(ability, True), abilities.cost(ability, False)
    if ability.reaction and ability.attack and not ability.HasField("ap"):
        packed.ap = NONE
    uses = abilities.uses(ability)
    packed.uses, packed.recharge = works * (UNLIMITED if uses is None else uses), works * ability.recharge
    packed.prism = ability.use == pb.Ability.USE_PRISM
    packed.chips = crafting.chips(ability.recipe) if ability.use == pb.Ability.USE_STIM else 0
    if ability.test:
        pack_predicates(packed.test, parse_when(ability.test), encounter.conditions)
    _pack_targeting(packed, ability, encounter)
    _pack_effects(packed, ability, encounter, parts)
    packed.attack = abilities.attack_slot(ability, owner) if ability.attack else NONE
    gives = works and ability.HasField("condition")
    packed.condition = parts.condition_index(encounter.conditions.resolve(ability.condition)) if gives else NONE
    return packed


def _pack_targeting(packed: setup.Ability, ability: pb.Ability, encounter: Encounter) -> None:
    packed.target_kind = target = abilities.target(ability, encounter.conditions)
    for_self, is_passive = target == pb.Ability.TARGET_SELF, bool(packed.trigger)
    packed.ranged, packed.max_targets = ability.HasField("range"), ability.max_targets or limits.COMBATANTS
    packed.radius = ability.radius if ability.HasField("radius") and not for_self else NONE
    packed.melee = not packed.ranged and not ability.HasField("radius")
    if packed.ranged or ability.attack:
        packed.range = ability.range if packed.ranged else ANY_RANGE
    elif ability.when in abilities.STEP_EVENTS:
        packed.range = max(1, ability.radius)
    else:
        packed.range = ANY_RANGE if is_passive else 1
    around_user = packed.radius != NONE and not packed.ranged
    for_own_side = is_passive and target == pb.Ability.TARGET_ALLY and not ability.redirect
    packed.centred = (
        for_self
        or around_user
        or (for_own_side and (packed.who == pb.Ability.WHO_SELF or ability.when in abilities.STEP_EVENTS))
    )


def _pack_effects(packed: setup.Ability, ability: pb.Ability, encounter: Encounter, parts: PartPacker) -> None:
    if ability.HasField("roll"):
        packed.roll = parts.check(ability.roll)
    if ability.HasField("save"):
        packed.save, packed.half_on_save = parts.check(ability.save), ability.half_on_save
    if ability.HasField("damage"):
        packed.damage = parts.damage(ability)
    packed.track, packed.heal = ability.harm or DamageTrack.WOUNDS, parts.amount(ability.heal)
    packed.only_heals, packed.shove = abilities.effects(ability) == ["heal"], ability.push - ability.pull
    packed.grant_ap, packed.grant_actions, packed.redirects = ability.grant_ap, ability.grant_actions, ability.redirect
    if ability.HasField("summon"):
        packed.summon_count = parts.amount(ability.summon.count or "1")
    if ability.HasField("modify"):
        packed.modifies, change, given = True, packed.modify, ability.modify
        change.rolls, change.ignores_cover = given.rolls, given.ignore_cover
        change.advantage = checks.advantage(given.advantage, encounter.rules)
        if given.damage:
            change.damage = parts.damage(pb.Ability(damage=given.damage))
