"""Reinforcements and summons (N6)."""

from fracas_sim.kernel.accessors import extra_of, is_absent, mark_changed
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.geometry.grid import set_square, square_of
from fracas_sim.kernel.model.enums import Event, ExitKind, RollPurpose
from fracas_sim.kernel.model.setup import NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.mutations import draw_first_mutation
from fracas_sim.kernel.rules.turn.status import join_fight


@noinline
def remove_absent(fight: Fight) -> None:
    """As the fight starts. The absent have no health until they arrive, as with those who have left."""
    for side in range(fight.setup.sides):
        fight.now.arriving[side] = 0
    for index in range(fight.setup.count):
        combatant, extra, stats = fight.combatants[index], fight.extras[index], fight.stat_blocks[index]
        if stats.starts_absent and combatant.health > 0:
            extra.left, extra.health_on_leaving, combatant.health = ExitKind.ABSENT.value, combatant.health, 0
            fight.now.arriving[combatant.side] += stats.summoned_by == 0
            mark_changed(fight, combatant)


@noinline
def bring_reinforcements(fight: Fight) -> None:
    for index in range(fight.setup.count):
        combatant, stats = fight.combatants[index], fight.stat_blocks[index]
        if is_absent(fight, combatant) and stats.summoned_by == 0 and stats.arrives <= fight.now.round:
            fight.now.arriving[combatant.side] -= 1
            _arrive(fight, combatant)


@noinline
def next_to_summon(fight: Fight, user: Combatant, ability: Ability) -> int:
    """NONE if it has called them all."""
    for index in range(fight.setup.count):
        combatant, is_called = fight.combatants[index], fight.stat_blocks[index].summoned_by == ability.summons
        if is_called and combatant.side == user.side and is_absent(fight, combatant):
            return index
    return NONE


@noinline
def summon(fight: Fight, user: Combatant, ability: Ability, target: Combatant) -> None:
    count, index = (
        roll_amount(fight, user, ability.summon_count, RollPurpose.SUMMONS),
        next_to_summon(fight, user, ability),
    )
    while count > 0 and index != NONE:
        if fight.stat_blocks[index].joins_summoner:
            x, y = square_of(fight, target)
            set_square(fight, fight.combatants[index], x, y)
        _arrive(fight, fight.combatants[index])
        count, index = count - 1, next_to_summon(fight, user, ability)


@noinline
def _arrive(fight: Fight, combatant: Combatant) -> None:
    extra = extra_of(fight, combatant)
    extra.left, combatant.health = 0, extra.health_on_leaving
    mark_changed(fight, combatant)
    join_fight(fight, combatant, Event.ARRIVED)
    draw_first_mutation(fight, combatant)
