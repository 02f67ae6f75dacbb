"""Draws a map or an open field as SVG, for the replay page and for the heat map of an estimate."""
