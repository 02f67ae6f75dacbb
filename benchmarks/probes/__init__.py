"""Probes of whether the default style's estimates can be believed, and of what they cost."""
