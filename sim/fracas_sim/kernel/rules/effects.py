"""What an ability does to each one that it affects (G3)."""

from fracas_sim.kernel.codes import Amount, Purpose
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.features import is_fighting
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.rules.action_points import grant_ap
from fracas_sim.kernel.rules.chaos import draw_first_mutation
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.conditions import gain_condition
from fracas_sim.kernel.rules.health import can_be_healed, heal
from fracas_sim.kernel.rules.hit import land_other_hit
from fracas_sim.kernel.rules.movement import shove
from fracas_sim.kernel.sheets import NOBODY, Ability
from fracas_sim.kernel.state import Body, Fight


@rare
def work_on(fight: Fight, user: Body, ability: Ability, body: Body) -> None:
    if ability.roll.given and not make_check(fight, user, ability.roll, body, Purpose.ABILITY):
        return
    if ability.save.given and not body.is_object and make_check(fight, body, ability.save, user, Purpose.SAVE):
        return
    if ability.damage.given:
        rolled = roll_amount(fight, user, ability.damage, Amount.DAMAGE, 0, NOBODY)
        land_other_hit(fight, user, body, ability.melee, rolled, ability.track)
    if ability.heal.given and can_be_healed(fight, body):
        heal(fight, body, roll_amount(fight, user, ability.heal, Amount.HEALING, 0, NOBODY))
        draw_first_mutation(fight, body)
    if not is_fighting(fight, body):
        return
    if ability.shove != 0 and body.index != user.index:
        shove(fight, user, body, ability.shove)
    if ability.grant_ap > 0:
        grant_ap(fight, body, ability.grant_ap)
    if ability.condition != NOBODY:
        gain_condition(fight, body, ability.condition)
