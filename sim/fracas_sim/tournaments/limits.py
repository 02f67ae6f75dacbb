"""Internal limits of tournaments and agents' streams. The limits on requests are in `fracas_sim.limits`."""

from typing import Final

MAX_WARNINGS: Final = 100
START_TIMEOUT_SECONDS: Final = 10
MAX_STREAMS: Final = 32
TARGET_RESPONSE_BYTES: Final = 1 << 20
MAX_FIGHT_GROUPS: Final = 32  # Open at once, for one stream.
MAX_PAUSED_BYTES: Final = 16 << 20  # The memory of one stream's paused fights.
MAX_LISTED_FIGHTS: Final = 100_000  # In `Recording.outcomes`, and so among the notable ones.
MAX_ANSWER_BYTES: Final = 16 << 20  # The memory of one stream's recorded answers.
MAX_RECORDED_SETUP_BYTES: Final = 2 << 20  # Of a recording's players and scenarios.
MIN_EVENT_BYTES: Final = 64 << 10  # The events of one observation may take this much, or more in a large scenario.
EVENT_BYTES_PER_COMBATANT: Final = 4 << 10
MAX_PRINTED_MEMBERS: Final = 2_000  # In the parties of one `GenerateParties`, so that the response is under 4 MB.
