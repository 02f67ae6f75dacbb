"""Exact odds. Nothing here samples, or loads the kernel."""
