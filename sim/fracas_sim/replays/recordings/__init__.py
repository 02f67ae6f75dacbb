"""The recording of a match or a tournament: how its fights are numbered, stored and set up again."""
