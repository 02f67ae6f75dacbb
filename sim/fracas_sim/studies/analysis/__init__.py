"""Playing variants on the same seeds, and turning their sums into intervals, warnings and sentences."""
