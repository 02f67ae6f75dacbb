"""How combatants choose. A style sees only what a player would, and acts only through `actions/`."""
