"""When `tactical` grapples, seizes, escapes, aims, dodges, recovers and assists."""

from typing import Final

from fracas_sim.kernel.actions import act
from fracas_sim.kernel.codes import Feature, RecoverOrder, Verb
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.field import distance
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.assist import can_assist
from fracas_sim.kernel.rules.grit import recovery
from fracas_sim.kernel.rules.stances import AIM, can_aim
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.sheets import FISTS, NOBODY, Weapon
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.guesses import attacks_for
from fracas_sim.kernel.tactics.odds import chance_of, damage_per_attack
from fracas_sim.kernel.tactics.options import consider, consider_act
from fracas_sim.kernel.tactics.targets import needs_target
from fracas_sim.kernel.tactics.worth import HORIZON, danger_to, menace_of, threat_of, worth_of_healing

CAUTION: Final = 0.6  # A grapple brings the end of the fight no nearer.
LONG_ODDS: Final = 0.25  # The chance at which a grapple must pay, to be looked at more closely.
DODGE_SPARES: Final = 0.15  # Of the damage coming its way.


@rule
def might_grapple(fight: Fight, actor: Body, target: Body) -> bool:
    """A quick look, since it seldom pays: the target must be slow to drop, with few others to be kept waiting."""
    menace = menace_of(fight, target)
    at_stake = menace.whole - min(menace.in_melee, menace.without_it)
    price = fight.now.pace * fight.setup.usual_cost * fight.now.standing[target.side]
    is_near = distance(fight, actor, target) <= weapon_of(fight, actor, FISTS).range
    return is_near & (CAUTION * LONG_ODDS * at_stake * (target.health * max(1, actor.ap)) > price)


@rare
def weigh_grapples(fight: Fight, actor: Body, target: Body, rate: float) -> None:
    """A hold silences a shooter until it escapes, and seizing takes its best weapon for as long as it would last."""
    menace, check = menace_of(fight, target), fight.setup.grapple
    life = fight.mind.stakes.their_rounds / fight.now.standing[target.side]
    chance = CAUTION * chance_of(fight, actor, check, target)
    turns_held = fight.setup.usual_cost / (chance_of(fight, target, check, actor) * max(1, target.ap))
    silenced = min(turns_held * menace.whole, life * (menace.whole - menace.in_melee))
    consider_act(fight, actor, act(Verb.GRAPPLE, target.index, 0), chance * silenced, rate)
    disarmed = life * (menace.whole - menace.without_it)
    consider_act(fight, actor, act(Verb.SEIZE, target.index, menace.weapon), chance * disarmed, rate)


@rare
def weigh_escape(fight: Fight, actor: Body, rate: float) -> None:
    """It wins back its ranged weapons, or with nobody in reach all of its fight."""
    menace, holder = menace_of(fight, actor), fight.bodies[extra_of(fight, actor).held_by]
    regained = (menace.whole - menace.in_melee * (not needs_target(fight))) * fight.mind.stakes.exchange
    worth = chance_of(fight, actor, fight.setup.grapple, holder) * HORIZON * regained
    consider_act(fight, actor, act(Verb.ESCAPE, 0, 0), worth, rate)


@rare
def should_aim(fight: Fight, actor: Body, target: Body, weapon: Weapon) -> bool:
    """Whether one aimed attack beats the plain attacks that it could make instead."""
    if not can_aim(fight) or fight.now.ap <= weapon.cost or weapon.blast != NOBODY:
        return False
    plain = attacks_for(actor, weapon, fight.now.ap) * damage_per_attack(fight, actor, target, weapon, 0)
    is_last_shot_with_a_spare = actor.ammunition[weapon.stock] == 1 and actor.usable & (actor.usable - 1) != 0
    return not is_last_shot_with_a_spare and damage_per_attack(fight, actor, target, weapon, AIM) > plain


@rare
def weigh_dodge(fight: Fight, actor: Body, rate: float) -> None:
    """With its last action, since it lasts only until the next attack."""
    if fight.now.ap == 1:
        consider_act(fight, actor, act(Verb.DODGE, 0, 0), DODGE_SPARES * danger_to(fight, actor, False), rate)


@rule
def would_recover(fight: Fight, actor: Body) -> bool:
    """Only when hurt, since grit is also what it lives on if it goes down."""
    extra = extra_of(fight, actor)
    is_hurt = (2 * actor.health <= extra.full_health) & (extra.grit > 0)
    return uses(fight, Feature.GRIT) & is_hurt & (actor.orders.recover == RecoverOrder.WEIGHED)


@rare
def weigh_recovery(fight: Fight, actor: Body, rate: float) -> None:
    worth = worth_of_healing(fight, actor, float(recovery(fight, actor)))
    consider_act(fight, actor, act(Verb.RECOVER, 0, 0), worth, rate)


@rare
def weigh_assists(fight: Fight, actor: Body) -> None:
    """For AP that it cannot bank. The ally that does most with an AP gets them."""
    for who in range(fight.setup.count):
        ally = fight.bodies[who]
        if can_assist(fight, actor, ally):
            consider(fight, act(Verb.ASSIST, who, 0), threat_of(fight, ally) / max(1, ally.ap), 0.0)
