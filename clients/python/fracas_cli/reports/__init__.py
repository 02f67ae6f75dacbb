"""Results for people and spreadsheets. `kinds` describes each result once, for both the terminal and the page."""
