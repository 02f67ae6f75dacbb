"""One fight played again, as a stream of events or as a scenario at one of its turns."""
