"""Shows a map in the terminal."""
