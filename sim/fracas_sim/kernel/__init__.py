"""The compiled engine: numbers in, numbers out. Private."""

from typing import Final

ENGINE_VERSION: Final = 2
"""Raise it whenever the same scenario and seed could give another outcome, and never for a speed-up."""
