"""The `fracas` command. Its commands and flags are public, and its Python is private."""
