"""The most that a tournament or an agent's call may ask for, beyond `fracas_sim.limits`."""

from typing import Final

PLAYERS: Final = 16
SCENARIOS: Final = 200
MEETINGS: Final = 5_000  # Matchups times scenarios.
SCENARIO_BYTES: Final = 4 << 20  # Of all the scenarios, with their bestiary entries filled in.
PARTY_SIZE: Final = 128
ELO: Final = 1_000
WARNINGS: Final = 100

AGENT_FIGHTS: Final = 10**6
FIGHTS_AT_ONCE: Final = 1_024
ANSWER_SECONDS: Final = 300
START_SECONDS: Final = 10
STREAMS: Final = 32
RESPONSE_BYTES: Final = 1 << 20
TABLES: Final = 32  # Open at once, for one stream.
SEAT_BYTES: Final = 16 << 20  # Of paused fights, for one stream.
