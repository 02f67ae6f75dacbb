"""Exact odds of dice, checks, tasks and attacks. Nothing here samples, or loads the kernel."""
