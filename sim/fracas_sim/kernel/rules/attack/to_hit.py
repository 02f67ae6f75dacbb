"""An attack that rolls to hit (D3, P3, S4)."""

from fracas_sim.kernel.accessors import extra_of, has_triggers, stat_block_of, uses
from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.dice import Details, roll_and_log
from fracas_sim.kernel.log import itemise, log_event
from fracas_sim.kernel.model.enums import (
    CheckPurpose,
    DamageTrack,
    Event,
    Feature,
    ModifierKind,
    ModifierSource,
    RollPurpose,
)
from fracas_sim.kernel.model.setup import NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import ATTACK_EVENTS
from fracas_sim.kernel.rules.attack.criticals import fumble, kill_outright
from fracas_sim.kernel.rules.attack.modifiers import Modifiers, attack_modifiers, log_attack
from fracas_sim.kernel.rules.attack.stunts import spend_stunt
from fracas_sim.kernel.rules.checks.checks import add_bonus, is_success, modifier, roll_check, target_number
from fracas_sim.kernel.rules.checks.dice_systems import CheckRoll, add_assets
from fracas_sim.kernel.rules.checks.itemised import itemise_check
from fracas_sim.kernel.rules.checks.luck_pool import LUCKY_ASSETS, buys_assets, maximise_damage
from fracas_sim.kernel.rules.checks.plot_points import add_plot_points
from fracas_sim.kernel.rules.damage.damage import land_hit
from fracas_sim.kernel.rules.damage.damage_types import apply_type, scaled
from fracas_sim.kernel.rules.damage.wounds import stun_part
from fracas_sim.kernel.rules.gear.weapon_sacrifice import sacrifices_weapon
from fracas_sim.kernel.rules.gear.weapons import destroy_weapon, weapon_of
from fracas_sim.kernel.rules.terrain.cover import cover_against
from fracas_sim.kernel.rules.turn.extra_actions import skill_penalty
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@noinline
def roll_to_hit(fight: Fight, attacker: Combatant, target: Combatant, slot: int, is_granted: bool) -> bool:
    """Roll to hit, resolve the hit or the fumble, and return whether it hit."""
    weapon = weapon_of(fight, attacker, slot)
    cover = cover_against(fight, target, weapon)
    bonus, advantage, steps, difficulty = attack_modifiers(fight, attacker, target, weapon, cover)
    modifiers = Modifiers(bonus, advantage, steps + (0 if is_granted else skill_penalty(fight, attacker)), difficulty)
    log_attack(fight, attacker, target, slot, 0, cover, is_granted)
    number = target_number(fight, weapon.attack, target) + difficulty
    hit, roll = _roll_with_luck(fight, attacker, target, weapon, number, modifiers)
    if not hit and sacrifices_weapon(fight, attacker, target, slot, 0):
        hit, roll = _sacrifice_to_reroll(fight, attacker, target, slot, number, modifiers)
    if has_triggers(fight, ATTACK_EVENTS):
        attack = fight.triggers.attack
        attack.total, attack.margin, attack.is_critical = roll.total, roll.total - number, roll.is_best
    if roll.automatic > 0 and fight.setup.deadly_criticals:
        kill_outright(fight, attacker, target)
    elif hit:
        _deal_damage(fight, attacker, target, weapon, roll.total - number, roll.die)
    elif roll.automatic < 0 and uses(fight, Feature.THREE_D6):
        fumble(fight, attacker, target, slot)
    resolve_downed(fight)
    return hit


@noinline
def _sacrifice_to_reroll(
    fight: Fight, attacker: Combatant, target: Combatant, slot: int, number: int, modifiers: Modifiers
) -> tuple[bool, CheckRoll]:
    destroy_weapon(fight, attacker, slot)
    log_event(fight, Event.WEAPON_SACRIFICED, attacker, slot, 0)
    return _roll_with_luck(fight, attacker, target, weapon_of(fight, attacker, slot), number, modifiers)


@inline
def _roll_with_luck(
    fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, number: int, modifiers: Modifiers
) -> tuple[bool, CheckRoll]:
    """Roll to hit. After a miss with a d20, a luck token keeps that die and rolls its d6 afresh, with 2 more assets.

    Plot points come after that.
    """
    check, extra = weapon.attack, extra_of(fight, attacker)
    roll = roll_check(fight, attacker, check, modifiers.bonus, modifiers.advantage, modifiers.skill_steps)
    hit = _is_hit(fight, attacker, roll, number)
    may_use_luck = not hit and uses(fight, Feature.LUCK) and uses(fight, Feature.D20)
    if may_use_luck and buys_assets(fight, attacker, target, number - roll.total):
        log_event(fight, Event.DIE, attacker, 20, roll.die)
        itemise_check(fight, attacker, check)
        assets = itemise(fight, attacker, ModifierSource.LUCK, ModifierKind.ADVANTAGE, LUCKY_ASSETS)
        assets += modifiers.advantage + check.advantage + extra.advantage
        dice = add_assets(fight, attacker, roll.die, assets)
        bonus = modifiers.bonus + modifier(stat_block_of(fight, attacker), check) + extra.rolls
        roll = add_bonus(fight, attacker, dice, bonus)
        hit = _is_hit(fight, attacker, roll, number)
    if uses(fight, Feature.PLOT_POINTS) and not hit:
        added = add_plot_points(fight, attacker, roll, number + (not fight.setup.ties_hit), CheckPurpose.ATTACK)
        return added > 0, CheckRoll(roll.total + added, 0, roll.automatic, False)
    return hit, roll


@inline
def _is_hit(fight: Fight, attacker: Combatant, roll: CheckRoll, number: int) -> bool:
    hit = is_success(roll, number + (not fight.setup.ties_hit))
    stunt = roll.die * (hit & uses(fight, Feature.THREE_D6))
    log_event(fight, Event.CHECKED, attacker, CheckPurpose.ATTACK.value, number, i64(hit), roll.automatic, stunt)
    return hit


@inline
def _deal_damage(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, margin: int, die: int) -> None:
    """The margin adds to the damage, except with a d20. Under stun and wounds it is split separately (S4)."""
    margin = max(0, margin) * (not uses(fight, Feature.D20))
    bonus, added = fight.triggers.attack.damage, margin
    rolled = roll_and_log(fight, attacker, weapon.damage, bonus, 0, RollPurpose.DAMAGE, Details(margin, NONE))
    if uses(fight, Feature.THREE_D6) and die > 0:
        added += spend_stunt(fight, attacker, target, weapon, die, rolled + margin)
    if uses(fight, Feature.LUCK):
        rolled = maximise_damage(fight, attacker, target, weapon, rolled, bonus, added)
    stun = stun_part(margin, DamageTrack.BASIC.value) + stun_part(rolled, weapon.track)
    damage = apply_type(fight, target, weapon.damage, rolled + added)
    land_hit(fight, attacker, target, weapon.melee, damage, scaled(fight, target, weapon.damage, stun))
