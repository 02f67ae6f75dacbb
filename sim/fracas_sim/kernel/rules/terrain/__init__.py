"""Movement, and the kinds of ground."""
