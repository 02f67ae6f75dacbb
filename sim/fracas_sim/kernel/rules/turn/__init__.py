"""Turns and rounds, who is still in the fight, and how it ends."""
