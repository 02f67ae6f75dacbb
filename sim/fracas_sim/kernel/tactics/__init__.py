"""One style a file. A style sees what a player would, and acts only through `actions`."""
