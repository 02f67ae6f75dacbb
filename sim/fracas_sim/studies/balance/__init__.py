"""Studies of balance: a small file names a scenario, and asks a question about its variants."""
