"""Fracas as environments for reinforcement learning and search, in your own process.

The names in `__all__` are the public ones, with the Gymnasium id `Fracas-v0`. Every module inside this package is
private.
"""

try:
    import gymnasium
    import pettingzoo as _pettingzoo  # noqa: F401
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f"fracas_learn needs {missing.name}: install Fracas with its `learn` extra, as in pip install '.[learn]'",
        name=missing.name,
    ) from missing

from fracas_learn._aec import FightAECEnv
from fracas_learn._layout import AS_TACTICAL, Action, Layout
from fracas_learn._single import FightEnv
from fracas_learn._vector import FightVectorEnv

__all__ = ["AS_TACTICAL", "Action", "FightAECEnv", "FightEnv", "FightVectorEnv", "Layout"]

gymnasium.register("Fracas-v0", "fracas_learn:FightEnv", vector_entry_point="fracas_learn:FightVectorEnv")
