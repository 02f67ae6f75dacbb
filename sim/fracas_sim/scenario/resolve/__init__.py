"""Works out what a scenario leaves implicit: rules in force, defaults, combatants and initial state."""
