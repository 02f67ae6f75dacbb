"""Filling a weapon's clip (N1)."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.damage_tables import RELOADS_PER_CLIP, table_of
from fracas_sim.kernel.ai.evaluation.expected_damage import attacking_share, shots_left
from fracas_sim.kernel.ai.evaluation.threat import balance_of, threat_of
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.enums import ExtraCount, Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of

OUTRANGING_LOSS: Final = 0.5  # The share of a longer weapon's attacks that take the place of its best weapon's.
MIN_GAIN: Final = 0.1  # Of an attack, so that AP that would be wasted reload any weapon.


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return weapon_of(fight, actor, action.slot).reload


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return uses(fight, Feature.WEAPON_LIMITS) and _missing(fight, actor, action.slot) > 0


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    extra = extra_of(fight, actor)
    extra.loaded[action.slot] = weapon_of(fight, actor, action.slot).clip
    extra.empty_clips &= ~(1 << action.slot)
    extra.counts[ExtraCount.RELOADS] += 1


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    """The part of a later reload that this spares. `tactical` reloads the weapon that it has chosen anyway."""
    weapon, missing = weapon_of(fight, actor, action.slot), _missing(fight, actor, action.slot)
    if shots_left(actor, weapon) + missing <= weapon.clip:
        return 0.0
    point_value = threat_of(fight, actor) * balance_of(fight, actor).exchange_rate / max(1, actor.ap)
    if fight.intent.target != NONE:
        point_value = fight.intent.point_value
    points = max(0.1, weapon.reload)
    if action.slot != extra_of(fight, actor).armament.best:
        points = min(points, _gain_over_best(fight, actor, action.slot))
    return weights_of(fight, actor).reload_value * point_value * points * missing / weapon.clip


@inline
def _gain_over_best(fight: Fight, actor: Combatant, slot: int) -> float:
    """What a full clip adds, in AP or actions. A weapon can lose to another only because it must be reloaded."""
    best, weapon = extra_of(fight, actor).armament.best, weapon_of(fight, actor, slot)
    threat = table_of(fight, actor, slot, 0).threat / attacking_share(weapon, RELOADS_PER_CLIP)
    ratio = threat / max(1e-6, table_of(fight, actor, best, 0).threat)
    lost = OUTRANGING_LOSS if weapon.range > weapon_of(fight, actor, best).range else 1.0
    return max(MIN_GAIN, ratio - lost) * weapon.cost * weapon.clip / weapon.attacks


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    """Only with time that it cannot spend on attacking."""
    if not uses(fight, Feature.WEAPON_LIMITS):
        return False
    has_time = fight.intent.target == NONE or fight.ai.price < fight.intent.point_value
    extra = extra_of(fight, actor)
    return has_time and (extra.empty_clips != 0 or _missing(fight, actor, extra.armament.best) > 0)


@inline
def _missing(fight: Fight, actor: Combatant, slot: int) -> int:
    return weapon_of(fight, actor, slot).clip - extra_of(fight, actor).loaded[slot]


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, might_pay=might_pay)
