"""Indexes the packed abilities by the events that they answer, so that the kernel need not search for them."""

from fracas_sim.kernel.model.enums import Trigger, Who
from fracas_sim.kernel.model.setup import ANY_MELEE, FISTS, FREE_ATTACK, MUTATION, NONE, WATCHER_BITS, WATCHER_WORDS
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.triggers import STEP_EVENTS


def pack_triggers(fight: Fight) -> None:
    if not fight.abilities:
        return
    for ability in fight.abilities:
        fight.setup.triggers |= 1 << ability.trigger | ability.modifies << Trigger.ATTACKS
    _index_answers(fight)
    fight.setup.step_range = _step_range(fight)


def _index_answers(fight: Fight) -> None:
    """Anyone may come to have any mutation."""
    setup, abilities = fight.setup, fight.abilities
    common = {(MUTATION, ability.trigger, ability.who) for ability in abilities[: setup.mutation_count]}
    if setup.free_attack != NONE:
        common.add((FREE_ATTACK, Trigger.ENEMY_LEAVES, Who.ENEMY))
    shared = set()
    for index, (combatant, stats) in enumerate(zip(fight.fresh, fight.stat_blocks, strict=True)):
        own = abilities[stats.first_ability : stats.first_ability + stats.ability_count]
        for slot, event, who in (*common, *((slot, a.trigger, a.who) for slot, a in enumerate(own))):
            answers = (
                stats.own_answers if who == Who.SELF else stats.ally_answers if who == Who.ALLY else stats.enemy_answers
            )
            answers[event] |= 1 << slot
            if who != Who.SELF:
                shared.add((combatant.side, event, who))
                setup.watchers[event * WATCHER_WORDS + index // WATCHER_BITS] |= 1 << index % WATCHER_BITS
    for owners_side, event, who in shared:
        for side in range(len(setup.shared_triggers)):
            setup.shared_triggers[side] |= ((side == owners_side) == (who == Who.ALLY)) << event


def _step_range(fight: Fight) -> int:
    """How far away a step can be, and still set off an ability."""
    longest, abilities = 0, [ability for ability in fight.abilities if STEP_EVENTS >> ability.trigger & 1]
    for attack, metres in {(ability.attack, ability.range) for ability in abilities}:
        weapons = (
            w for stats in fight.stat_blocks for w in (*stats.weapons[: stats.weapon_count], stats.weapons[FISTS])
        )
        ranges = (w.range for w in weapons if w.melee or attack != ANY_MELEE) if attack != NONE else [metres]
        longest = max(longest, min(metres, max(ranges)))
    return longest + (max(fight.map.extents[: fight.setup.count]) if abilities else 0)
