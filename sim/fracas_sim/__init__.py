"""Fracas in your own process.

The names in `__all__` are the public ones. Every module inside this package is private. numba is loaded when the
first fight is played.
"""

from fracas_sim._api import estimate, export_turn, load_scenario, replay, stream_estimate, validate
from fracas_sim.scenario.problems import InvalidInput

__all__ = ["InvalidInput", "estimate", "export_turn", "load_scenario", "replay", "stream_estimate", "validate"]
