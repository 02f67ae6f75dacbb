"""What an ability does to each combatant that it affects (G3, N9)."""

from fracas_sim.kernel.accessors import has_actions, is_fighting
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.log import itemise, log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event, ModifierKind, ModifierSource, RollPurpose
from fracas_sim.kernel.model.setup import NONE, Ability, AttackChange
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.conditions import gain_condition
from fracas_sim.kernel.rules.abilities.mutations import draw_first_mutation
from fracas_sim.kernel.rules.abilities.summons import summon
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.damage.damage import land_other_hit
from fracas_sim.kernel.rules.damage.damage_types import roll_against
from fracas_sim.kernel.rules.damage.health import can_be_healed, heal
from fracas_sim.kernel.rules.terrain.movement import shove
from fracas_sim.kernel.rules.turn.action_points import grant_ap


@inline
def apply_effect(fight: Fight, user: Combatant, ability: Ability, combatant: Combatant) -> bool:
    """Returns whether it worked, past any roll and any save."""
    if ability.roll.given and not make_check(fight, user, ability.roll, combatant, CheckPurpose.ABILITY):
        return False
    may_save = ability.save.given and not combatant.is_object
    has_saved = may_save and make_check(fight, combatant, ability.save, user, CheckPurpose.SAVE)
    if ability.damage.given and (ability.half_on_save or not has_saved):
        rolled = roll_against(fight, user, combatant, ability.damage, RollPurpose.DAMAGE, NONE)
        land_other_hit(fight, user, combatant, ability.damage, ability.melee, rolled >> has_saved, ability.track)
    if has_saved:
        return False
    if ability.heal.given and can_be_healed(fight, combatant):
        heal(fight, combatant, roll_amount(fight, user, ability.heal, RollPurpose.HEALING))
        draw_first_mutation(fight, combatant)
    if is_fighting(fight, combatant):
        _affect_standing(fight, user, ability, combatant)
    if ability.modifies:
        _modify_attack(fight, user, ability.modify)
    if ability.redirects:
        _redirect_attack(fight, user, combatant)
    if ability.summons != 0:
        summon(fight, user, ability, combatant)
    return True


@inline
def _affect_standing(fight: Fight, user: Combatant, ability: Ability, combatant: Combatant) -> None:
    if ability.shove != 0 and combatant.index != user.index:
        shove(fight, user, combatant, ability.shove)
    granted = ability.grant_actions if has_actions(fight, combatant) else ability.grant_ap
    if granted > 0:
        grant_ap(fight, combatant, granted)
    if ability.condition != NONE:
        gain_condition(fight, combatant, ability.condition)


@inline
def _modify_attack(fight: Fight, user: Combatant, change: AttackChange) -> None:
    attack, source = fight.triggers.attack, ModifierSource.ABILITY
    damage = roll_amount(fight, user, change.damage, RollPurpose.EXTRA_DAMAGE) if change.damage.given else 0
    attack.damage += itemise(fight, user, source, ModifierKind.DAMAGE, damage)
    attack.rolls += itemise(fight, user, source, ModifierKind.BONUS, change.rolls)
    attack.advantage += itemise(fight, user, source, ModifierKind.ADVANTAGE, change.advantage)
    attack.ignores_cover |= change.ignores_cover


@inline
def _redirect_attack(fight: Fight, user: Combatant, ally: Combatant) -> None:
    """Onto whichever of the two it was not meant for."""
    attack = fight.triggers.attack
    meant_for, attack.target = attack.target, user.index if attack.target == ally.index else ally.index
    log_event(fight, Event.REDIRECTED, fight.combatants[attack.target], meant_for)
