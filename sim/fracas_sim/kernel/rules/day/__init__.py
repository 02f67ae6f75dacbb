"""What happens between the fights of a day (G7), one mechanic a file."""
