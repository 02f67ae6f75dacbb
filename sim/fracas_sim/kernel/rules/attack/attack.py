"""An attack with a weapon, resolved as the `rolls` switch says."""

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import CheckPurpose, Event, Feature, Trigger
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.passives import trigger_passives
from fracas_sim.kernel.rules.attack.aim_dodge import clear_stances, defence_bonus
from fracas_sim.kernel.rules.attack.blast import detonate
from fracas_sim.kernel.rules.attack.to_hit import roll_to_hit
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.checks.luck_pool import maximise_damage
from fracas_sim.kernel.rules.damage.damage import land_hit
from fracas_sim.kernel.rules.gear.weapon_sacrifice import reroll_damage, sacrifices_weapon
from fracas_sim.kernel.rules.gear.weapons import spend_ammunition, weapon_of
from fracas_sim.kernel.rules.gear.wear import mark_used
from fracas_sim.kernel.rules.terrain.cover import is_covered
from fracas_sim.kernel.rules.terrain.hiding import HIDING_FEATURES, reveal
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@inline
def resolve_attack(fight: Fight, attacker: Combatant, target: Combatant, slot: int) -> None:
    """The caller pays any cost. It need not be the attacker's turn."""
    weapon = weapon_of(fight, attacker, slot)
    mark_used(attacker, slot)
    fight.now.last_attack = fight.now.round
    if uses(fight, Feature.MANOEUVRES):
        fight.now.attacked_in[target.side] = fight.now.round
    if uses(fight, Feature.ITEM_TESTS) and not _passes_item_test(fight, attacker, target, slot):
        return
    spend_ammunition(fight, attacker, weapon)
    if uses(fight, HIDING_FEATURES):
        reveal(fight, attacker)
    if uses(fight, Feature.BLASTS) and weapon.blast != NONE:
        detonate(fight, attacker, target, slot)
        return
    if uses(fight, Feature.TO_HIT):
        hit = roll_to_hit(fight, attacker, target, slot)
    else:
        hit = _always_hit(fight, attacker, target, slot)
    if uses(fight, Feature.ABILITIES) and hit:
        trigger_passives(fight, attacker, Trigger.HITS, target)
        trigger_passives(fight, target, Trigger.IS_HIT, attacker)


@inline
def _always_hit(fight: Fight, attacker: Combatant, target: Combatant, slot: int) -> bool:
    """An attack with no roll to hit (F3). What would modify that roll modifies the damage."""
    weapon = weapon_of(fight, attacker, slot)
    bonus, advantage, covered = 0, weapon.advantage, is_covered(fight, target, weapon)
    if uses(fight, Feature.ACTIONS | Feature.GROUND | Feature.ABILITIES):
        extra = extra_of(fight, attacker)
        bonus = attacker.aim + extra.rolls - defence_bonus(fight, target, covered)
        advantage += extra.advantage
        clear_stances(fight, attacker, target)
    rolled = roll_damage(fight, attacker, weapon.damage, bonus, advantage)
    ammunition = attacker.ammunition[weapon.stock]
    log_event(fight, Event.ATTACKED, attacker, target.index, slot, ammunition, rolled, i64(covered))
    if sacrifices_weapon(fight, attacker, target, slot, rolled):
        rolled = reroll_damage(fight, attacker, slot, bonus, advantage)
    if uses(fight, Feature.LUCK):
        rolled = maximise_damage(fight, attacker, target, weapon, rolled, bonus, 0)
    if land_hit(fight, attacker, target, weapon.melee, rolled, 0):
        resolve_downed(fight)
    return True


@noinline
def _passes_item_test(fight: Fight, attacker: Combatant, target: Combatant, slot: int) -> bool:
    """An item may need a test to work (D10)."""
    weapon = weapon_of(fight, attacker, slot)
    if weapon.test.given:
        log_event(fight, Event.ACTED, attacker, ActionKind.ATTACK.value, target.index, slot, weapon.cost)
    return not weapon.test.given or make_check(fight, attacker, weapon.test, attacker, CheckPurpose.ITEM)
