"""The maximums that Fracas accepts, named as in the `Limits` message. Nothing within them overflows or hangs."""

from typing import Final

SCENARIO_BYTES: Final = 1 << 20
SCENARIO_VALUES: Final = 150_000  # More than any valid scenario needs. It bounds the time to reject one.
NESTING: Final = 32
NAME_LENGTH: Final = 200
DESCRIPTION_LENGTH: Final = 2_000
BESTIARIES: Final = 16
BESTIARY_ENTRIES: Final = 1_000

SIDES: Final = 8
COMBATANTS: Final = 256
WEAPONS: Final = 8
ABILITIES: Final = 16
CONDITIONS: Final = 64
MUTATIONS: Final = 100
DAMAGE_TYPES: Final = 60  # That anyone resists, or is vulnerable or immune to.
ACTIONS: Final = 100
ATTACKS: Final = 100  # A weapon's `attacks`, and its `rate`.
GROUND: Final = 32
MAP_METRES: Final = 256  # Each way.
MAP_SEGMENTS: Final = 20_000  # Walls, windows and doors together.
MAP_DOORS: Final = 256
MAP_AREAS: Final = 1_024
MAP_FILE_BYTES: Final = 64 << 20
BLOCKING_SQUARES: Final = MAP_METRES**2  # Of an open field with `blocking`.
BLOCKING_SIZE: Final = 8
OBJECTIVES: Final = 4
SCRIPT_LINES: Final = 32
SCRIPT_TESTS: Final = 8  # In one line.
SCRIPT_TEXT_LENGTH: Final = 500  # Of a line's `when`, and of its `do`.
DICE: Final = 100
FACES: Final = 1_000
FIGURE: Final = 100_000  # Any number that has no limit of its own.
DAMAGE_TAKEN: Final = 10_000_000  # Above any health that conditions can give. Stun, wounds and shock stop here.
COORDINATE: Final = 1_000_000  # Holds the eighth side at the greatest distance.
SPEED: Final = 100
ADVANTAGE: Final = 100
AP: Final = 100
ROUNDS: Final = 1_000

FIGHTS: Final = 10**8
FIGHT_NUMBERS: Final = 10**12
BUDGET_SECONDS: Final = 3_600
EFFORT: Final = 1_000_000
THREADS: Final = 256
BATCH_REQUESTS: Final = 500
BATCH_COMBATANTS: Final = 5_000
REQUEST_BYTES: Final = 4 << 20

STUDY_FIGHTS: Final = FIGHT_NUMBERS
STUDY_FILES: Final = 100
STUDY_BYTES: Final = 16 << 20  # With every scenario that it names filled in.
PATH_LENGTH: Final = 500
CHANGES: Final = 100  # In one list.
COMPARED_VARIANTS: Final = 100
AXES: Final = 8
AXIS_VALUES: Final = 1_000
REPEATS: Final = 1_000
VARIANTS: Final = 50_000
EXPECTATIONS: Final = 1_000
DAY_STEPS: Final = 50
MEMBER_STEPS: Final = 2_000  # The members of a day's party times its steps, so that its result fits in a message.
RESTOCKS: Final = 16  # In one list.

ODDS_ATTACKS: Final = 1_000
ODDS_VALUES: Final = 150_000  # Room for the largest dice and the greatest health, in a reply under gRPC's 4 MB.
APPRAISAL_BYTES: Final = 32 << 20  # Every item lists its crafters, so an answer can be far larger than its scenario.

PLAYERS: Final = 16
TOURNAMENT_SCENARIOS: Final = 200
TOURNAMENT_BYTES: Final = 4 << 20  # Of all the scenarios, with their bestiary entries filled in.
MEETINGS: Final = 5_000  # Matchups times scenarios.
PARTY_SIZE: Final = 128
ELO: Final = 1_000
AGENT_FIGHTS: Final = 10**6
FIGHTS_AT_ONCE: Final = 1_024
ANSWER_SECONDS: Final = 300

ADVICE_OPTIONS: Final = 64
REVIEW_MISTAKES: Final = 20
