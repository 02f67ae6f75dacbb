"""Abilities: whom they are aimed at, what sets them off, and what they do."""
