"""What an ability does to each combatant that it affects (G3)."""

from fracas_sim.kernel.accessors import is_fighting
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.model.enums import CheckPurpose, RollPurpose
from fracas_sim.kernel.model.setup import NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.conditions import gain_condition
from fracas_sim.kernel.rules.abilities.mutations import draw_first_mutation
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.damage.damage import land_other_hit
from fracas_sim.kernel.rules.damage.health import can_be_healed, heal
from fracas_sim.kernel.rules.terrain.movement import shove
from fracas_sim.kernel.rules.turn.action_points import grant_ap


@noinline
def apply_effect(fight: Fight, user: Combatant, ability: Ability, combatant: Combatant) -> None:
    if ability.roll.given and not make_check(fight, user, ability.roll, combatant, CheckPurpose.ABILITY):
        return
    may_save = ability.save.given and not combatant.is_object
    if may_save and make_check(fight, combatant, ability.save, user, CheckPurpose.SAVE):
        return
    if ability.damage.given:
        rolled = roll_amount(fight, user, ability.damage, RollPurpose.DAMAGE, 0, NONE)
        land_other_hit(fight, user, combatant, ability.melee, rolled, ability.track)
    if ability.heal.given and can_be_healed(fight, combatant):
        heal(fight, combatant, roll_amount(fight, user, ability.heal, RollPurpose.HEALING, 0, NONE))
        draw_first_mutation(fight, combatant)
    if not is_fighting(fight, combatant):
        return
    if ability.shove != 0 and combatant.index != user.index:
        shove(fight, user, combatant, ability.shove)
    if ability.grant_ap > 0:
        grant_ap(fight, combatant, ability.grant_ap)
    if ability.condition != NONE:
        gain_condition(fight, combatant, ability.condition)
