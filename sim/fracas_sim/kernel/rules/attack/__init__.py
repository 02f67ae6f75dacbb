"""An attack with a weapon, up to its damage roll."""
