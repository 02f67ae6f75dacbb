"""Resistance, vulnerability and immunity (N4)."""

from fracas_sim.kernel.accessors import stat_block_of, uses
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.dice import Details, roll_and_log
from fracas_sim.kernel.log import itemise, log_event
from fracas_sim.kernel.model.enums import (
    Event,
    Feature,
    ModifierKind,
    ModifierSource,
    RollPurpose,
    Susceptibility,
)
from fracas_sim.kernel.model.setup import Roll
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def susceptibility(fight: Fight, target: Combatant, roll: Roll) -> int:
    """A `Susceptibility`. Resistance and vulnerability cancel."""
    if not uses(fight, Feature.DAMAGE_TYPES):
        return Susceptibility.NORMAL.value
    stats = stat_block_of(fight, target)
    level = (stats.vulnerable >> roll.type & 1) - (stats.resists >> roll.type & 1)
    return Susceptibility.IMMUNE.value if stats.immune >> roll.type & 1 else level


@inline
def type_advantage(fight: Fight, target: Combatant, roll: Roll) -> int:
    """Under d12 rolls, they are disadvantage and advantage on the damage roll."""
    level = susceptibility(fight, target, roll)
    if level == Susceptibility.IMMUNE or level == Susceptibility.NORMAL or not uses(fight, Feature.D12):
        return 0
    source = ModifierSource.VULNERABILITY if level > 0 else ModifierSource.RESISTANCE
    return itemise(fight, target, source, ModifierKind.ADVANTAGE, level)


@inline
def scaled(fight: Fight, target: Combatant, roll: Roll, damage: int) -> int:
    """Under other rolls, they halve and double it."""
    level = susceptibility(fight, target, roll)
    if level == Susceptibility.IMMUNE:
        return 0
    if level == Susceptibility.NORMAL or uses(fight, Feature.D12):
        return damage
    return 2 * damage if level > 0 else damage >> 1


@inline
def apply_type(fight: Fight, target: Combatant, roll: Roll, damage: int) -> int:
    """As `scaled`, for damage that is about to land."""
    if susceptibility(fight, target, roll) != Susceptibility.NORMAL:
        log_event(fight, Event.TYPED, target, roll.type, susceptibility(fight, target, roll))
    return scaled(fight, target, roll, damage)


@inline
def roll_against(
    fight: Fight, roller: Combatant, target: Combatant, roll: Roll, purpose: RollPurpose, source: int
) -> int:
    """The damage of an ability or a condition, before `apply_type`."""
    return roll_and_log(fight, roller, roll, 0, type_advantage(fight, target, roll), purpose, Details(0, source))
