"""Dice: how they are written, how they add up, and the checks that are made with them."""
