"""Builds request messages from Python arguments, for both the library and the clients."""
