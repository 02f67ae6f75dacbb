"""The best move in a position, and the review of a fight's decisions."""
