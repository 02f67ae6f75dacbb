"""The AI's tunable weights, packed for each side. `ai/weights.toml` has their meanings and values."""

import functools
import tomllib
from pathlib import Path
from typing import Any, cast

from fracas_sim.kernel.compiler.structs import Float64, record


@record(fixed=True)
class Weights:
    approach_penalty: Float64
    current_turn_share: Float64
    friendly_fire: Float64
    downed_ally_risk: Float64
    next_turn_discount: Float64
    always_attack_health: Float64
    walking_urgency: Float64
    idle_urgency: Float64
    max_quiet_rounds: Float64
    min_rounds_left: Float64
    effective_threat: Float64
    task_time_share: Float64
    min_task_time_share: Float64
    horizon: Float64
    healing_discount: Float64
    min_healing_used: Float64
    limited_use_reserve: Float64
    carried_damage_share: Float64
    grapple_discount: Float64
    grapple_screen_chance: Float64
    dodge_saving: Float64
    cover_saving: Float64
    hide_saving: Float64
    shove_discount: Float64
    broken_hold_share: Float64
    roll_point: Float64
    d20_roll_point: Float64
    advantage_point: Float64
    ap_point: Float64
    stride_point: Float64
    defence_if_attacked: Float64
    defence_otherwise: Float64
    save_ends_share: Float64
    luck_near_miss: Float64
    luck_kept_for_healing: Float64
    push_luck_max_stake: Float64
    default_action_prior: Float64
    progress_value: Float64


@functools.cache
def default_weights() -> Weights:
    """Shared between calls, so it must not be changed."""
    values = tomllib.loads((Path(__file__).parents[1] / "ai/weights.toml").read_text(encoding="utf-8"))
    if mismatched := values.keys() ^ {name for name, _type in cast(Any, Weights)._fields_}:
        raise ValueError(f"weights.toml and Weights must have the same names: {', '.join(sorted(mismatched))}")
    return Weights(**values)
