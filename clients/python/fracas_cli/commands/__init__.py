"""One module for each `fracas` command or group of commands. `main.py` registers them."""
