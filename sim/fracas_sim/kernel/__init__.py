"""The compiled engine: numbers in, numbers out. Private."""

from typing import Final

ENGINE_VERSION: Final = 1
"""Raise it whenever the same scenario and seed could give another outcome, and never for a speed-up."""
