"""The loops that play fights, days and batches, and what they record."""
