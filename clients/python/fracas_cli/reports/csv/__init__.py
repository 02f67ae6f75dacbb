"""Results as CSV, with one value in each row."""
