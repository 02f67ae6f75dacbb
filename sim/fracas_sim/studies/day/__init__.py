"""A day of fights (G7)."""
