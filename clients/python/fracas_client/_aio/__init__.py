"""The asyncio client and its channel."""
