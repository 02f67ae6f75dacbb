"""Converts a validated scenario to the kernel's `Fight` struct, and back."""
