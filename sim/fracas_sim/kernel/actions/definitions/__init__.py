"""One file for each `ActionKind`, named after it, that holds its `DEFINITION`. It may be in a subfolder."""
