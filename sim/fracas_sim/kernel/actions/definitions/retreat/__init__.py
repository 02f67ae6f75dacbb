"""The actions that get away from the enemy, or leave the fight."""
