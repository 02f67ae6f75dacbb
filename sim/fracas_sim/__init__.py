"""Fracas in your own process.

The names in `__all__` are the public ones. Every module inside this package is private. numba is loaded when the
first fight is played.
"""

from fracas_sim._api import (
    advise,
    appraise_gear,
    estimate,
    export_observation,
    export_turn,
    generate_parties,
    import_map,
    list_bestiaries,
    list_rulesets,
    load_scenario,
    odds,
    play_match,
    play_tournament,
    replay,
    replay_day,
    review,
    run_study,
    stream_estimate,
    stream_study,
    validate,
)
from fracas_sim.errors import InvalidInput
from fracas_sim.request_builders.recordings import list_fights

__all__ = [
    "InvalidInput",
    "advise",
    "appraise_gear",
    "estimate",
    "export_observation",
    "export_turn",
    "generate_parties",
    "import_map",
    "list_bestiaries",
    "list_fights",
    "list_rulesets",
    "load_scenario",
    "odds",
    "play_match",
    "play_tournament",
    "replay",
    "replay_day",
    "review",
    "run_study",
    "stream_estimate",
    "stream_study",
    "validate",
]
