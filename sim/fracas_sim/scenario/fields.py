"""What each field of a scenario may hold, and the short forms that a file has for it.

The reader, the checker, the writer and the JSON Schema all work from these tables.
"""

from fracas.v1.scenario_pb2 import Attributes
from fracas_sim import limits

FORMAT_VERSION = 1

_FROM_0 = 0, limits.FIGURE
_FROM_1 = 1, limits.FIGURE
_RANGES: dict[str, tuple[int, int]] = {
    "Scenario.format_version": (1, FORMAT_VERSION),
    "Scenario.round_limit": (1, limits.ROUNDS),
    "Progress.round": (1, limits.ROUNDS),
    "HouseRules.base_ap": (0, limits.AP),
    "HouseRules.bonus_ap_cap": (0, limits.AP),
    "Square.x": (-limits.COORDINATE, limits.COORDINATE),
    "Square.y": (-limits.COORDINATE, limits.COORDINATE),
    "Member.count": (1, limits.COMBATANTS),
    "Member.health": _FROM_1,
    "Member.threshold": _FROM_1,
    "Member.speed": (-limits.SPEED, limits.SPEED),
    **{f"Attributes.{field.name}": (-limits.FIGURE, limits.FIGURE) for field in Attributes.DESCRIPTOR.fields},
    "Attributes.speed": (-limits.SPEED, limits.SPEED),
    "Weapon.ap": _FROM_1,
    "Weapon.advantage": (-limits.ADVANTAGE, limits.ADVANTAGE),
}

WHY_NOT_LESS = {
    "Scenario.round_limit": "a fight needs a round",
    "Member.count": "there would be nobody to play",
    "Member.health": "it would be down before the fight; for that, give it a state with down: true",
    "Member.threshold": "it would lose health without end",
    "Weapon.ap": "a turn of free attacks would never end",
}

LONGEST_LISTS = {
    "Scenario.sides": (limits.SIDES, "sides"),
    "Side.members": (limits.COMBATANTS, "combatants"),
    "Progress.order": (limits.COMBATANTS, "combatants"),
    "Weapons.items": (limits.WEAPONS, "weapons"),
}

REQUIRED = {
    "Distance": ("min", "max"),
    "Square": ("x", "y"),
    "Area": ("min", "max"),
    "Weapon": ("damage",),
}

METRES = {"Distance.min", "Distance.max", "Weapon.range", "Weapon.reach", "Weapon.blast"}
NAMES = {"name", "id"}
FILE_KEYS = {"Member.base": "from"}
OTHER_KEYS = {"Member.health": "hp", "Member.threshold": "dt"}

# A lone value stands for a message with these fields set to it: `tactics: simple`, `distance: 12`.
FROM_SCALAR = {"Tactics": ("style",), "Distance": ("min", "max")}
# A list stands for these fields in turn: `at: [3, 4]`.
FROM_LIST = {"Square": ("x", "y")}
# A list stands for the message's one repeated field.
WRAPPERS = {"Weapons": "items"}


def range_of(key: str) -> tuple[int, int]:
    """The least and the most for a whole-number field such as `Member.health`."""
    return _RANGES.get(key, _FROM_0)
