"""What a combatant can do. Each action has one file in `definitions/`, and all else here is derived from those."""
