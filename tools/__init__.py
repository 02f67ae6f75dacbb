"""Scripts for working on Fracas. They are not installed."""
