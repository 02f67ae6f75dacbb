"""Bestiaries, the ones that ship with Fracas, and inheritance from their entries."""
