"""An attack with a weapon, resolved as the `rolls` switch says."""

from fracas_sim.kernel.accessors import extra_of, has_triggers, uses
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import CheckPurpose, Event, Feature, ModifierKind
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import ATTACK_EVENTS, HEALTH_EVENTS
from fracas_sim.kernel.rules.attack.blast import detonate
from fracas_sim.kernel.rules.attack.modifiers import attack_modifiers, log_attack
from fracas_sim.kernel.rules.attack.to_hit import roll_to_hit
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.checks.itemised import itemise_conditions, itemise_weapon
from fracas_sim.kernel.rules.checks.luck_pool import maximise_damage
from fracas_sim.kernel.rules.damage.damage import land_hit
from fracas_sim.kernel.rules.damage.damage_types import apply_type, type_advantage
from fracas_sim.kernel.rules.gear.weapon_sacrifice import reroll_damage, sacrifices_weapon
from fracas_sim.kernel.rules.gear.weapons import spend_ammunition, weapon_of
from fracas_sim.kernel.rules.gear.wear import mark_used
from fracas_sim.kernel.rules.terrain.cover import cover_against, left_to_soak, soak
from fracas_sim.kernel.rules.terrain.hiding import HIDING_FEATURES, reveal
from fracas_sim.kernel.rules.triggers.attack_events import after_attack, before_attack
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@inline
def resolve_attack(fight: Fight, attacker: Combatant, target: Combatant, slot: int, is_granted: bool) -> None:
    """The caller pays any cost. One that an ability has granted need not be in the attacker's turn."""
    weapon, has_events = weapon_of(fight, attacker, slot), has_triggers(fight, ATTACK_EVENTS | HEALTH_EVENTS)
    mark_used(attacker, slot)
    fight.now.last_attack = fight.now.round
    if uses(fight, Feature.MANOEUVRES):
        fight.now.attacked_in[target.side] = fight.now.round
    needs_test = uses(fight, Feature.ITEM_TESTS) and weapon.test.given
    if unlikely(needs_test) and not _passes_item_test(fight, attacker, target, slot):
        return
    if has_events:
        struck = before_attack(fight, attacker, target, slot, is_granted)
        if struck == NONE:
            return
        target = fight.combatants[struck]
    spend_ammunition(fight, attacker, slot)
    if uses(fight, HIDING_FEATURES):
        reveal(fight, attacker)
    if uses(fight, Feature.BLASTS) and unlikely(weapon.blast != NONE):
        detonate(fight, attacker, target, slot, is_granted)
        hit = False
    elif uses(fight, Feature.TO_HIT):
        hit = roll_to_hit(fight, attacker, target, slot, is_granted)
    else:
        hit = _always_hit(fight, attacker, target, slot, is_granted)
    if has_events:
        after_attack(fight, attacker, target, slot, hit)


@inline
def _always_hit(fight: Fight, attacker: Combatant, target: Combatant, slot: int, is_granted: bool) -> bool:
    """An attack with no roll to hit (F3). What would modify that roll modifies the damage."""
    weapon, attack = weapon_of(fight, attacker, slot), fight.triggers.attack
    cover = cover_against(fight, target, weapon)
    itemise_weapon(fight, attacker, weapon)
    modifiers = attack_modifiers(fight, attacker, target, weapon, cover)
    bonus = modifiers.bonus - modifiers.difficulty
    advantage = weapon.advantage + modifiers.advantage + type_advantage(fight, target, weapon.damage)
    if uses(fight, Feature.ABILITIES):
        itemise_conditions(fight, attacker, ModifierKind.BONUS, False)
        itemise_conditions(fight, attacker, ModifierKind.ADVANTAGE, False)
        bonus += extra_of(fight, attacker).rolls + attack.damage
        advantage += extra_of(fight, attacker).advantage
    rolled = roll_damage(fight, attacker, weapon.damage, bonus, advantage)
    log_attack(fight, attacker, target, slot, rolled, cover, is_granted)
    soaks = left_to_soak(fight, target, cover)
    if sacrifices_weapon(fight, attacker, target, slot, rolled - soaks):
        rolled = reroll_damage(fight, attacker, slot, bonus, advantage)
    if uses(fight, Feature.LUCK):
        rolled = maximise_damage(fight, attacker, target, weapon, rolled, bonus, -soaks)
    if has_triggers(fight, ATTACK_EVENTS):
        attack.total, attack.margin = rolled, rolled - target.threshold
    rolled = apply_type(fight, target, weapon.damage, rolled)
    if soaks > 0:
        rolled = soak(fight, target, rolled, soaks)
    if land_hit(fight, attacker, target, weapon.melee, rolled, 0):
        resolve_downed(fight)
    return True


@inline
def _passes_item_test(fight: Fight, attacker: Combatant, target: Combatant, slot: int) -> bool:
    """An item may need a test to work (D10)."""
    log_event(fight, Event.ACTED, attacker, ActionKind.ATTACK.value, target.index, slot)
    return make_check(fight, attacker, weapon_of(fight, attacker, slot).test, attacker, CheckPurpose.ITEM)
