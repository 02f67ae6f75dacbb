"""The actions that use doors and cover."""
