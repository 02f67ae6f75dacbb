"""Building variants of a scenario: paths, the changes made through them, and axes of values to try."""
