"""Tournaments between players, their statistics, and matches in which an agent plays one side."""
