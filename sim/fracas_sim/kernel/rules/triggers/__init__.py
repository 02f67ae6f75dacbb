"""Events, and the passive abilities that they set off (N9)."""
