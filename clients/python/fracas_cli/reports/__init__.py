"""Results as text, HTML or CSV. `kinds` describes each result once, for both the terminal and the HTML page."""
