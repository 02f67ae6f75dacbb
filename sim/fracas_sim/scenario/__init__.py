"""Fills in a `Scenario` message, validates it, and packs it for the kernel. Never imports numba."""
