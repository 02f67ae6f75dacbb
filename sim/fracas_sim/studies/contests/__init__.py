"""Players against each other: tournaments, and the matches and decisions of agents."""
