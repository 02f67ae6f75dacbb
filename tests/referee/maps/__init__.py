"""The geometry of maps, and the ways across them, worked out apart from the engine."""
