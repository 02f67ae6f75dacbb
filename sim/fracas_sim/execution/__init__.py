"""Splits fights into tasks, plays them on threads or a cluster, and merges their tallies."""
