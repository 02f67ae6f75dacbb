"""The blocking client and its channel."""
