"""Which abilities a combatant has, and which of them it can use now (G3, F11, C12)."""

from fracas_sim.kernel.accessors import extra_of, stat_block_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, select
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Trigger
from fracas_sim.kernel.model.setup import MUTATION, NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def ability_of(fight: Fight, combatant: Combatant, slot: int) -> Ability:
    stats, extra = stat_block_of(fight, combatant), extra_of(fight, combatant)
    return fight.abilities[extra.mutation if slot == MUTATION else stats.first_ability + slot]


@noinline
def update_available(fight: Fight, combatant: Combatant) -> None:
    """An ability is available if it has a use left, and energy if it is a prism."""
    extra = extra_of(fight, combatant)
    slots = (1 << stat_block_of(fight, combatant).ability_count) - 1 | (extra.mutation != NONE) << MUTATION
    for trigger in range(len(extra.available)):
        extra.available[trigger] = 0
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        ability = ability_of(fight, combatant, slot)
        extra.available[ability.trigger] |= ((extra.uses[slot] != 0) & (extra.energy >= ability.prism)) << slot


@inline
def ready_abilities(fight: Fight, combatant: Combatant, trigger: Trigger) -> int:
    """A bit for each ability with that trigger that is available, and has not been used in this turn."""
    extra = extra_of(fight, combatant)
    return extra.available[trigger.value] & ~select(extra.abilities_turn == fight.turn.number, extra.spent_abilities, 0)
