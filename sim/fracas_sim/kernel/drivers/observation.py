"""What a player can see of a fight, as an array of floats. Future dice and luck pools are not included."""

from fracas_sim.kernel.accessors import current_actor, extra_of, group_number, is_absent, uses
from fracas_sim.kernel.ai.evaluation.damage_rating import damage_rating
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_to
from fracas_sim.kernel.compiler.vectors import at
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.maps.separation import survey_of
from fracas_sim.kernel.geometry.reach import in_sight, range_to
from fracas_sim.kernel.model import batch
from fracas_sim.kernel.model.batch import (
    STAT_BLOCK_FEATURES,
    CombatantFeature,
    FeatureValues,
    GlobalFeature,
    MapFeature,
    StatBlockFeature,
    TurnFeature,
)
from fracas_sim.kernel.model.enums import Feature, ObjectiveKind
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, NONE, SHIELD, UNLIMITED
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.damage.damage_types import susceptibility
from fracas_sim.kernel.rules.damage.threshold import carried
from fracas_sim.kernel.rules.gear.armour import armour_reduction
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.cover import cover_of
from fracas_sim.kernel.rules.turn.stalemate import last_round

_values_at = pointer_to(FeatureValues)
_GLOBAL_BYTES, _COMBATANT_BYTES = 4 * batch.GLOBAL_FEATURES, 4 * batch.COMBATANT_FEATURES  # Of 32-bit floats.
_TURN_BYTES, _STAT_BLOCK_BYTES = 4 * len(TurnFeature), 4 * len(StatBlockFeature)


@noinline
def observe(fight: Fight, viewer: Combatant) -> None:
    """Write the observation of the batch's current slot."""
    address = fight.batch.observations + fight.batch.next * fight.batch.observation_bytes
    now, values = fight.now, _values_at(address).values
    values[GlobalFeature.ROUND], values[GlobalFeature.ROUNDS_LEFT] = now.round, last_round(fight) - now.round
    in_play, actor = not now.over, current_actor(fight)
    values[GlobalFeature.POINTS], values[GlobalFeature.AIM] = (
        in_play * actor.ap_left,
        in_play * (actor.aim + (actor.aimed_at != NONE)),
    )
    values[GlobalFeature.FREE_METRES] = in_play * actor.free_metres
    values[GlobalFeature.QUIET_ROUNDS] = max(0, now.round - 1 - now.last_attack)
    values[GlobalFeature.OWN_PROGRESS] = values[GlobalFeature.ENEMY_PROGRESS] = 0.0
    for number in range(fight.setup.objective_count):
        objective = fight.setup.objectives[number]
        feature = GlobalFeature.OWN_PROGRESS if objective.side == viewer.side else GlobalFeature.ENEMY_PROGRESS
        done = now.round - 1 if objective.kind == ObjectiveKind.ROUNDS else now.done[number]
        values[feature] = max(values[feature], min(1.0, done / objective.needed))
    for index in range(fight.setup.count):
        _observe_combatant(fight, viewer, fight.combatants[index], address + _GLOBAL_BYTES + index * _COMBATANT_BYTES)
    address += _GLOBAL_BYTES + fight.setup.count * _COMBATANT_BYTES
    if uses(fight, Feature.MAP):
        _observe_map(fight, viewer, address)
        address += 4 * (batch.MAP_FEATURES * fight.setup.count + len(fight.door_states))
    if uses(fight, STAT_BLOCK_FEATURES):
        _observe_stat_blocks(fight, viewer, address)


@noinline
def _observe_stat_blocks(fight: Fight, viewer: Combatant, address: int) -> None:
    turn, values, in_play = fight.turn, _values_at(address).values, not fight.now.over
    values[TurnFeature.ATTACKS_LEFT], values[TurnFeature.SAFE_METRES] = (
        in_play * turn.attacks_left,
        in_play * turn.safe_metres,
    )
    values[TurnFeature.EXTRA_ACTIONS] = in_play * turn.extra_actions
    own_damage = weapon_of(fight, viewer, damage_rating(fight, viewer).weapon).damage
    for index in range(fight.setup.count):
        combatant, extra = fight.combatants[index], fight.extras[index]
        values, slot = (
            _values_at(address + _TURN_BYTES + index * _STAT_BLOCK_BYTES).values,
            damage_rating(fight, combatant).weapon,
        )
        values[StatBlockFeature.ABSENT], values[StatBlockFeature.CAN_REACT] = (
            is_absent(fight, combatant),
            not extra.has_reacted,
        )
        values[StatBlockFeature.LOADED] = (
            extra.loaded[slot] if weapon_of(fight, combatant, slot).clip > 0 else UNLIMITED
        )
        values[StatBlockFeature.AP_OWED], values[StatBlockFeature.PLOT_POINTS] = extra.ap_owed, extra.plot_points
        values[StatBlockFeature.AIMED_AT] = viewer.aimed_at == index
        values[StatBlockFeature.SUSCEPTIBILITY] = susceptibility(fight, combatant, own_damage)


@noinline
def _observe_map(fight: Fight, viewer: Combatant, address: int) -> None:
    for index in range(fight.setup.count):
        values = _values_at(address + 4 * batch.MAP_FEATURES * index).values
        values[MapFeature.IN_SIGHT] = in_sight(fight, viewer, fight.combatants[index])
        values[MapFeature.WALK] = at(survey_of(fight, viewer.index, group_number(index)).walk, index)
    for door in range(len(fight.door_states)):
        _values_at(address + 4 * (batch.MAP_FEATURES * fight.setup.count + door)).values[0] = (
            fight.door_states[door] - 1
        )


@inline
def _observe_combatant(fight: Fight, viewer: Combatant, combatant: Combatant, address: int) -> None:
    values, extra, rating = _values_at(address).values, extra_of(fight, combatant), damage_rating(fight, combatant)
    (x, y), (from_x, from_y) = square_of(fight, combatant), square_of(fight, viewer)
    health = combatant.health * (extra.left == 0)  # Whoever left gets its health back as the fight ends.
    values[CombatantFeature.IS_ACTOR] = (combatant.index == fight.turn.actor) & (not fight.now.over)
    values[CombatantFeature.IS_ALLY] = combatant.side == viewer.side
    values[CombatantFeature.STANDING], values[CombatantFeature.IS_OBJECT] = health > 0, combatant.is_object
    values[CombatantFeature.DX], values[CombatantFeature.DY] = x - from_x, y - from_y
    values[CombatantFeature.DISTANCE] = range_to(fight, viewer, combatant)
    values[CombatantFeature.HEALTH], values[CombatantFeature.FULL_HEALTH] = health, max(0, extra.full_health)
    values[CombatantFeature.THRESHOLD] = combatant.threshold
    values[CombatantFeature.CARRIED] = carried(fight, combatant)
    values[CombatantFeature.REDUCTION] = armour_reduction(combatant)
    values[CombatantFeature.ARMOUR] = max(0, combatant.durability[ARMOUR])
    values[CombatantFeature.SHIELD] = combatant.durability[SHIELD] != 0
    values[CombatantFeature.BULLETS] = max(UNLIMITED, combatant.ammunition[BULLETS])
    values[CombatantFeature.BONUS_AP] = combatant.bonus_ap
    values[CombatantFeature.THREAT] = rating.damage
    values[CombatantFeature.RANGE] = weapon_of(fight, combatant, rating.weapon).range
    values[CombatantFeature.HELD], values[CombatantFeature.HIDDEN] = is_held(fight, combatant), extra.hidden
    values[CombatantFeature.IN_COVER] = uses(fight, Feature.GROUND) and cover_of(fight, combatant) != NONE
    conditions, sources = 0, fight.active_conditions[combatant.index].sources if uses(fight, Feature.ABILITIES) else 0
    while sources:
        conditions, sources = conditions + 1, sources & (sources - 1)
    values[CombatantFeature.CONDITIONS] = conditions
