"""Internal limits of tournaments and agents' streams. The limits on requests are in `fracas_sim.limits`."""

from typing import Final

MAX_WARNINGS: Final = 100
START_TIMEOUT_SECONDS: Final = 10
MAX_STREAMS: Final = 32
TARGET_RESPONSE_BYTES: Final = 1 << 20
MAX_FIGHT_GROUPS: Final = 32  # Open at once, for one stream.
MAX_PAUSED_BYTES: Final = 16 << 20  # The memory of one stream's paused fights.
