"""The `tactical` style. `policy.py` chooses its actions."""
