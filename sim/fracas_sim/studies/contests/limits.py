"""How much a contest holds and sends at once. What a request may ask for is in `fracas_sim.limits`."""

from typing import Final

WARNINGS: Final = 100
START_SECONDS: Final = 10
STREAMS: Final = 32
RESPONSE_BYTES: Final = 1 << 20
TABLES: Final = 32  # Open at once, for one stream.
SEAT_BYTES: Final = 16 << 20  # Of paused fights, for one stream.
