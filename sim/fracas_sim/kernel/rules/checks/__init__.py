"""Checks: their dice, and the ways in which luck changes a roll."""
