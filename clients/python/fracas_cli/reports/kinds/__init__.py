"""What to show for each kind of result, as parts from `reports/model.py`. `max_rows` is a table's rough limit."""
