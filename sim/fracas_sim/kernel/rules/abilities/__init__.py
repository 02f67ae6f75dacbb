"""Abilities, and the conditions and mutations that come with them."""
