"""The AI's tunable weights, packed for each side. `ai/weights.toml` has their meanings and values."""

import functools
import tomllib
from pathlib import Path
from typing import Any, cast

from fracas_sim.kernel.compiler.structs import Float32, Int32, record
from fracas_sim.kernel.model.enums import TurnKind

WEIGHTS_FILE = Path(__file__).parents[1] / "ai/weights.toml"


@record(fixed=True)
class Weights:
    extra_rounds: Float32
    toughness_stake: Float32
    threshold_waste: Float32
    ammunition_turns: Float32
    min_exchange_rate: Float32
    overkill: Float32
    approach_penalty: Float32
    distance_penalty: Float32
    shot_reserve: Float32
    fallback_share: Float32
    target_rounds: Int32
    long_range_share: Float32
    long_range_turns: Float32
    retaliation_floor: Float32
    friendly_fire: Float32
    downed_ally_risk: Float32
    bank_value: Float32
    caution: Float32
    personal_caution: Float32
    max_vulnerability: Float32
    outranged_caution: Float32
    urgency: Float32
    early_urgency: Float32
    closing_urgency: Float32
    closing_caution: Float32
    closeness: Float32
    closing_share: Float32
    backing_off: Float32
    spacing: Float32
    short_turn_waste: Float32
    short_turn_floor: Float32
    cover_turns: Float32
    metre_cost: Float32
    short_detour_metres: Float32
    detour_metres: Float32
    queue_turns: Float32
    search_rounds: Float32
    doorway_turns: Float32
    careful_rounds: Int32
    doorway_margin: Float32
    strike_margin: Float32
    opening_noise: Float32
    swap_value: Float32
    charge_urgency: Float32
    hold_metres: Float32
    give_ground_rounds: Float32
    give_ground_metres: Float32
    give_ground_value: Float32
    keep_away_caution: Float32
    max_quiet_rounds: Int32
    max_harmless_rounds: Int32
    min_rounds_left: Int32
    effective_threat: Float32
    task_time_share: Float32
    min_task_time_share: Float32
    walking_price: Float32
    detour_cost: Float32
    horizon: Float32
    idle_turn_cost: Float32
    ability_damage_value: Float32
    healing_value: Float32
    healing_urgency: Float32
    revived_turns: Float32
    min_healing_used: Float32
    limited_use_reserve: Float32
    carried_damage_share: Float32
    granted_ap_value: Float32
    grapple_discount: Float32
    grapple_screen_chance: Float32
    escape_turns: Float32
    dodge_saving: Float32
    cover_saving: Float32
    hide_saving: Float32
    shove_discount: Float32
    broken_hold_share: Float32
    reload_value: Float32
    aim_turns: Float32
    summon_value: Float32
    roll_point: Float32
    d20_point: Float32
    advantage_edge: Float32
    advantage_point: Float32
    speed_point: Float32
    lost_turn_value: Float32
    defence_if_attacked: Float32
    defence_otherwise: Float32
    save_ends_share: Float32
    lost_weapon_turns: Float32
    weapon_value: Float32
    luck_near_miss: Float32
    luck_kept_for_healing: Float32
    push_luck_max_stake: Float32
    reaction_margin: Float32
    plot_near_miss: Float32
    plot_points_kept: Float32
    default_action_prior: Float32
    progress_value: Float32


@functools.cache
def default_weights(turn: TurnKind, on_map: bool = False) -> Weights:
    """Shared between calls, so it must not be changed."""
    values = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    changes = values.pop("map")
    values |= changes if on_map else {}
    if mismatched := values.keys() ^ {name for name, _type in cast(Any, Weights)._fields_}:
        raise ValueError(f"weights.toml and Weights must have the same names: {', '.join(sorted(mismatched))}")
    return Weights(**{name: value[turn - 1] if isinstance(value, list) else value for name, value in values.items()})
