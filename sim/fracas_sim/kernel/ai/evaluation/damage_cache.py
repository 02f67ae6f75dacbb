"""Caches what each weapon is expected to do to each target, which would otherwise be most of the cost of `tactical`.

An entry's key is a hash of all its `AttackInputs`, and it is computed from nothing else that changes. So it can be kept
from one fight to the next.
"""

import random
from typing import Final

from fracas_sim.kernel.ai.evaluation import expected_damage
from fracas_sim.kernel.ai.evaluation.expected_damage import AttackInputs, attack_inputs
from fracas_sim.kernel.compiler.intrinsics import i64, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.ai_state import CACHE_ENTRIES_PER_PAIR, CACHED_ATTACKS, CACHED_CARRIES, DamageEstimate
from fracas_sim.kernel.model.setup import Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of

# A random multiplier for each input. With 64 bits, as in a chess engine's transposition table, keys do not collide.
_MULTIPLIERS: Final = tuple(u64(random.Random(name).getrandbits(64) | 1) for name in AttackInputs._fields)


@inline
def estimate_for(fight: Fight, actor: Combatant, target: Combatant, slot: int) -> DamageEstimate:
    """The entry is valid until the next call."""
    weapon, cache = weapon_of(fight, actor, slot), fight.ai.damage_cache
    pair, inputs = actor.index * fight.setup.count + target.index, attack_inputs(fight, actor, target, weapon)
    key = u64((pair << 4) + slot)
    for i in range(len(inputs)):
        key += u64(inputs[i]) * _MULTIPLIERS[i]
    entry = cache[(pair * CACHE_ENTRIES_PER_PAIR + slot * 4 + (i64(key) & 3)) & (len(cache) - 1)]
    if unlikely(entry.key != key):
        _fill(fight, entry, actor, target, weapon, key)
    return entry


@noinline
def _fill(fight: Fight, entry: DamageEstimate, actor: Combatant, target: Combatant, weapon: Weapon, key: int) -> None:
    entry.key = u64(0) if fight.ai.cache_off else key
    entry.per_attack = expected_damage.damage_per_attack(fight, actor, target, weapon, 0)
    entry.threshold = attack_inputs(fight, actor, target, weapon).threshold
    for i in range(len(entry.health)):
        entry.health[i] = -1.0


@inline
def health_taken(entry: DamageEstimate, target: Combatant, weapon: Weapon, attacks: int, carried: int) -> float:
    """By that many attacks in one turn, on top of the damage carried so far."""
    i = carried * CACHED_ATTACKS + attacks
    if unlikely(attacks >= CACHED_ATTACKS or carried >= CACHED_CARRIES or entry.health[i] < 0):
        return min(_compute_health(entry, weapon, attacks, carried), float(target.health))
    return min(entry.health[i], float(target.health))


@noinline
def _compute_health(entry: DamageEstimate, weapon: Weapon, attacks: int, carried: int) -> float:
    health = expected_damage.expected_health(entry.threshold, weapon.damage, entry.per_attack, attacks, carried)
    if attacks < CACHED_ATTACKS and carried < CACHED_CARRIES:
        entry.health[carried * CACHED_ATTACKS + attacks] = health
    return health
