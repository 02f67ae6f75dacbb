"""Lets the caller's own program play a side: sessions, batched decisions and observations."""
