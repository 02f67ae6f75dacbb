"""The compiled engine: numbers in, numbers out. Private."""

from typing import Final

ENGINE_VERSION: Final = 9
"""Raise it whenever the same scenario and seed could give another outcome, and never for a speed-up."""


class CannotCompile(RuntimeError):
    """The environment does not let the kernel be compiled."""
