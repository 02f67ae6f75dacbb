"""A seeded fuzzer for the readers and the requests. `python -m tools.fuzz --help` says how to run it."""
