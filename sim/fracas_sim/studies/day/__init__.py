"""The day study (G7): one party goes through several fights and stops. "Dawn" is its state before the first."""
