"""Finds the plans of `adaptive` by self-play."""
