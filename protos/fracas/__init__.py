"""The messages and services of the Fracas API."""
