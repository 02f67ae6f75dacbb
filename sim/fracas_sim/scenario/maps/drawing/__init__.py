"""Maps that are drawn in text, with a character for each square."""
