"""Finds a scenario's errors and likely mistakes."""
