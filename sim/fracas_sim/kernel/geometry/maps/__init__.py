"""Geometry among walls, doors and bodies (M1 to M5). `reach.py` and `squares.py` call it for a fight on a map."""
