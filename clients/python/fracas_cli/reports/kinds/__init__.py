"""What to show of each kind of result, as `parts`. `room` is about the most rows that a table may have."""
