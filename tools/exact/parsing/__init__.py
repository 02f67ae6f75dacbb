"""From the text of a scenario to a `Case`: its keys, defaults and errors."""
