"""Cuts a run into slices, plays them on threads, and adds up their tallies. Private."""
