"""Plans as data: the choices that a scenario has, and their probabilities as `Plan` messages."""
