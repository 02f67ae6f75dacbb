"""Logs the modifiers that the rules keep only as sums. In builds without logging, all of it is compiled out."""

from fracas_sim.kernel.accessors import stat_block_of, uses
from fracas_sim.kernel.compiler.intrinsics import logging_enabled, lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import itemise
from fracas_sim.kernel.model.enums import Feature, ModifierKind, ModifierSource
from fracas_sim.kernel.model.setup import NO_ATTRIBUTE, Check, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.damage.wounds import WOUNDED_STEPS, is_wounded


@inline
def itemise_check(fight: Fight, roller: Combatant, check: Check) -> None:
    if logging_enabled():
        _itemise_check(fight, roller, check)


@inline
def itemise_weapon(fight: Fight, attacker: Combatant, weapon: Weapon) -> None:
    """Where attacks always hit, the attribute in its damage, and its own advantage."""
    if logging_enabled() and uses(fight, Feature.D12):
        _itemise_attribute(fight, attacker, weapon.attack)


@inline
def itemise_conditions(fight: Fight, bearer: Combatant, kind: ModifierKind, is_target: bool) -> None:
    """What they do to the bearer's own roll, or to one against it."""
    if logging_enabled() and uses(fight, Feature.ABILITIES):
        _itemise_conditions(fight, bearer, kind, is_target)


@noinline
def _itemise_check(fight: Fight, roller: Combatant, check: Check) -> None:
    if uses(fight, Feature.STEP_DICE):
        steps = -WOUNDED_STEPS * is_wounded(fight, roller)
        itemise(fight, roller, ModifierSource.WOUNDED, ModifierKind.ATTRIBUTE_STEPS, steps)
        itemise_conditions(fight, roller, ModifierKind.ATTRIBUTE_STEPS, False)
        return
    _itemise_attribute(fight, roller, check)
    itemise(fight, roller, ModifierSource.SKILL, ModifierKind.BONUS, check.skill)
    itemise_conditions(fight, roller, ModifierKind.BONUS, False)
    itemise_conditions(fight, roller, ModifierKind.ADVANTAGE, False)


@noinline
def _itemise_attribute(fight: Fight, roller: Combatant, check: Check) -> None:
    scores = stat_block_of(fight, roller).attributes
    best = check.second if check.second != NO_ATTRIBUTE and scores[check.second] > scores[check.first] else check.first
    itemise(fight, roller, ModifierSource.ATTRIBUTE, ModifierKind.BONUS, scores[best], best)
    itemise(fight, roller, ModifierSource.BASE, ModifierKind.ADVANTAGE, check.advantage)


@noinline
def _itemise_conditions(fight: Fight, bearer: Combatant, kind: ModifierKind, is_target: bool) -> None:
    active = fight.active_conditions[bearer.index]
    sources = active.sources
    while sources:
        condition, sources = fight.conditions[active.conditions[lowest_bit(sources)]], sources & (sources - 1)
        if kind == ModifierKind.ADVANTAGE:
            amount = condition.attackers_advantage if is_target else condition.advantage
        else:
            amount = condition.defence if is_target else condition.rolls
        itemise(fight, bearer, ModifierSource.CONDITION, kind, amount, condition.source)
