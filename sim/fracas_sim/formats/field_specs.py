"""What each field of a scenario may hold, and the short forms that a file has for it.

The reader, validation, the writer and the JSON Schema all work from these tables.
"""

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Attributes
from fracas_sim import limits
from fracas_sim.formats import plan_shorthand
from fracas_sim.formats.stat_block_shorthand import TYPE_LISTS

FORMAT_VERSION = 1
SEGMENT_DECIMALS = 4  # A tenth of a millimetre. With more, the largest map would not fit in a scenario's text.

_ENTRY_TYPES = ("Weapon", "Armour", "Shield", "Ability", "MutationTable", "Member", "Side")
_TYPES_WITH_CHANGES = ("Study", "Variant", "Expectation", "DayFight", "ReplayDayRequest")
_ATTRIBUTES = [f"Attributes.{field.name}" for field in Attributes.DESCRIPTOR.fields if field.name != "speed"]
_FIELDS_BY_RANGE = [  # Any other integer is from 0 to limits.FIGURE.
    (1, FORMAT_VERSION, ["Scenario.format_version", "Bestiary.format_version", "Study.format_version"]),
    (1, limits.FIGURE, ["Member.health", "Member.threshold", "Weapon.ap", "Objective.ap", "Tactics.rollouts"]),
    (1, limits.FIGURE, ["Objective.effort", "Objective.successes", "OddsQuestion.effort", "OddsQuestion.successes"]),
    (-limits.FIGURE, limits.FIGURE, [*_ATTRIBUTES, "Condition.rolls", "Condition.defence", "Condition.health"]),
    (1, limits.ROUNDS, ["Scenario.round_limit", "Progress.round", "Objective.rounds", "Condition.turns"]),
    (0, limits.ROUNDS, ["Progress.quiet_rounds", "Progress.last_progress"]),
    (0, limits.AP, ["HouseRules.base_ap", "HouseRules.bonus_ap_cap", "Ability.grant_ap"]),
    (-limits.COORDINATE, limits.COORDINATE, ["Square.x", "Square.y"]),
    (-limits.SPEED, limits.SPEED, ["Member.speed", "Attributes.speed", "Condition.speed"]),
    (-limits.ADVANTAGE, limits.ADVANTAGE, ["Weapon.advantage", "Check.advantage", "Condition.advantage"]),
    (0, limits.DAMAGE_TAKEN, [f"MemberState.{name}" for name in ("health_lost", "stun", "wounds", "shock")]),
    (1, limits.COMBATANTS, ["Member.count", "Ability.max_targets", "Summon.limit"]),
    (1, limits.ACTIONS, ["Member.actions"]),
    (0, limits.ACTIONS, ["Ability.grant_actions", "MemberState.bonus_actions", "Turn.extra_actions"]),
    (0, limits.ATTACKS - 1, ["Turn.attacks_left"]),
    (1, limits.ATTACKS, ["Weapon.attacks", "Weapon.rate"]),
    (0, limits.SPEED, ["Member.move"]),
    (1, limits.ROUNDS, ["Member.arrives"]),
    (1, limits.FIGURE, ["Weapon.clip"]),
    (-limits.FIGURE, limits.FIGURE, ["Condition.threshold", "AttackChange.rolls"]),
    (-limits.ADVANTAGE, limits.ADVANTAGE, ["Condition.attackers_advantage", "AttackChange.advantage"]),
    (1, 3, ["Ground.grade", "OddsQuestion.cover_grade"]),
    (1, 6, ["Ability.recharge"]),
    (1, limits.MAP_METRES, ["Map.width", "Map.height"]),
    (1, limits.MAP_DOORS, ["Door.number"]),
    (1, limits.ODDS_ATTACKS, ["OddsQuestion.attacks"]),
    (1, limits.VARIANTS, ["Sweep.sample"]),
    (0, limits.EFFORT, ["Study.effort"]),
    (0, 6, ["MemberState.guard"]),
    (0, 2, ["Ability.actions"]),
    (1, 5, ["Recipe.tech"]),
    (0, 24, ["DayStop.rest"]),
]
_RANGES = {key: (low, high) for low, high, keys in _FIELDS_BY_RANGE for key in keys}

MINIMUM_REASONS = {
    "Scenario.round_limit": "a fight needs a round",
    "Member.count": "there would be nobody to play",
    "Member.health": "it would be down before the fight; for that, give it a state with down: true",
    "Member.threshold": "it would lose health without end",
    "Weapon.ap": "a turn of free attacks would never end",
    "Objective.ap": "a turn of free attempts would never end",
}

MAX_LIST_LENGTHS = {
    "Scenario.sides": (limits.SIDES, "sides"),
    "Side.members": (limits.COMBATANTS, "combatants"),
    "Progress.order": (limits.COMBATANTS, "combatants"),
    "Weapons.items": (limits.WEAPONS, "weapons"),
    "Abilities.items": (limits.ABILITIES, "abilities"),
    "Scenario.ground": (limits.GROUND, "rectangles of ground"),
    **{f"Map.{name}": (limits.MAP_SEGMENTS, "segments") for name in ("walls", "windows", "solid")},
    **{f"ImportedMap.{name}": (limits.MAP_SEGMENTS, "segments") for name in ("walls", "windows")},
    "ImportedMap.doors": (limits.MAP_DOORS, "doors"),
    "Map.doors": (2 * limits.MAP_DOORS, f"entries: {limits.MAP_DOORS} doors, and a change to each"),
    "Map.areas": (limits.MAP_AREAS, "areas"),
    "Side.objectives": (limits.OBJECTIVES, "objectives"),
    "Tactics.script": (limits.SCRIPT_LINES, "lines"),
    **dict.fromkeys(("Plan.targets", "Plan.members"), (limits.COMBATANTS, "members")),
    "MemberPlan.uses": (limits.WEAPONS + limits.ABILITIES, "weapons and abilities"),
    "Member.traits": (3, "traits"),
    **{f"Member.{name}": (limits.DAMAGE_TYPES, "types of damage") for name in TYPE_LISTS},
    **dict.fromkeys(("Member.omit", "Side.omit"), (32, "fields")),
    **dict.fromkeys(("MemberState.conditions", "Turn.new_conditions"), (limits.CONDITIONS, "conditions")),
    "MemberState.abilities_used": (limits.ABILITIES + 1, "abilities"),
    "Turn.paid_for": ((limits.WEAPONS + 1) * limits.ATTACKS, "payments"),
    "MutationTable.mutations": (limits.MUTATIONS, "mutations"),
    **{f"Bestiary.{f.name}": (limits.BESTIARY_ENTRIES, "entries") for f in Bestiary.DESCRIPTOR.fields if f.is_repeated},
    **{f"{kind}.{name}": (limits.CHANGES, "changes") for kind in _TYPES_WITH_CHANGES for name in ("set", "add")},
    **dict.fromkeys(("Compare.variants", "Weights.stats", "Weights.gear"), (limits.COMPARED_VARIANTS, "variants")),
    **dict.fromkeys(("Compare.repeat_over", "Weights.repeat_over", "Sweep.vary", "Tune.vary"), (limits.AXES, "axes")),
    **dict.fromkeys(("Axis.values", "Axis.add", "Sweep.parties", "Sweep.foes"), (limits.AXIS_VALUES, "values")),
    "Day.steps": (limits.DAY_STEPS, "steps"),
    "DayFight.foes": (limits.COMBATANTS, "combatants"),
    **dict.fromkeys(("DayStop.buy", "DayStop.craft"), (limits.RESTOCKS, "items")),
    "Suite.expectations": (limits.EXPECTATIONS, "expectations"),
}

REQUIRED = {
    "Distance": ("min", "max"),
    "Square": ("x", "y"),
    "Area": ("min", "max"),
    "Ground": ("min", "max"),
    "NamedArea": ("name", "min", "max"),
    "Segment": ("x1", "y1", "x2", "y2"),
    "ImportedMap": ("width", "height"),
    "Condition": ("name",),
    "Morale": ("when",),
    "Change": ("path", "value"),
    "Axis": ("path",),
}

SPEEDS = {"Member.speed", "Condition.speed"}  # Under action points these are not distances.
METRES = {"Distance.min", "Distance.max", "Weapon.range", "Weapon.reach", "Weapon.blast"}
METRES |= {
    "Map.width",
    "Map.height",
    "Weapon.long_range",
    "Member.move",
    "Turn.metres",
    "Turn.safe_metres",
    "Turn.climbed",
}
METRES |= {"Ability.range", "Ability.radius", "Ability.push", "Ability.pull", *SPEEDS}
TARGET_NUMBERS = {"Member.defence", "Check.difficulty", "Ground.difficulty"}  # These may be Dallaire's words (D1).
PROPORTIONS = {"Study.confidence", "Tune.target", "Tune.tolerance", "Bounds.min", "Bounds.max"}  # These may end in %.
PROPORTIONS |= {
    f"{choice.name}.{word}" for choice in plan_shorthand.CHOICES for word in plan_shorthand.words_of(choice)
}
NAMES = {"name", "id", "item"}
MAX_TEXT_LENGTHS = dict.fromkeys([*NAMES, "role"], limits.NAME_LENGTH) | {"description": limits.DESCRIPTION_LENGTH}
MAX_TEXT_LENGTHS |= dict.fromkeys(("when", "do", "test"), limits.SCRIPT_TEXT_LENGTH)
MAX_TEXT_LENGTHS |= dict.fromkeys(("type", "attack", "summoned_by", *TYPE_LISTS), limits.NAME_LENGTH)
MAX_TEXT_LENGTHS |= dict.fromkeys(("path", "stats"), limits.PATH_LENGTH)
FILE_KEYS = {f"{kind}.base": "from" for kind in (*_ENTRY_TYPES, "Summon")}
KEY_ALIASES = {"Member.health": ["hp", "lifepoints"], "Member.threshold": ["dt"], "Member.attributes": ["stats"]}
KEY_ALIASES |= {f"{kind}.advantage": ["assets"] for kind in ("Weapon", "Check", "Condition", "AttackChange")}
KEY_ALIASES |= {f"{kind}.type": ["damagetype"] for kind in ("Weapon", "Ability", "Condition")}
KEY_ALIASES |= {"Weapon.clip": ["magazine"], "Armour.threshold": ["dt"], "Condition.threshold": ["dt"]}
KEY_ALIASES |= {"Member.resists": ["resistances"], "Member.immune": ["immunities"]}
KEY_ALIASES |= {"Member.vulnerable": ["vulnerabilities"]}
KEY_ALIASES |= {"ScriptLine.when": ["if"], "ScriptLine.do": ["then"], "Morale.when": ["if"], "Morale.outcome": ["then"]}
KEY_ALIASES |= {"Study.fights": ["days"], "Study.check": ["checks", "expect"], "Expectation.win": ["wins", "survive"]}
KEY_ALIASES |= {"DayFight.foes": ["enemies"], "DayStop.patch_up": ["patch"], "Prices.bullet": ["bullets"]}
KEY_ALIASES |= {"Turn.ap": ["apleft", "actionpoints"], "Turn.actions": ["actionsleft"], "Turn.aim": ["aimed", "aiming"]}
KEY_ALIASES |= {"Turn.metres": ["metresleft", "freemetres", "meters", "metersleft", "movement", "movementleft"]}
KEY_ALIASES |= {"MemberState.carried": ["carrieddamage", "damagecarried"]}
KEY_ALIASES |= {f"{kind}.chips": ["credits"] for kind in ("Goods", "Loot")}
DISADVANTAGE_KEYS = ("complication", "complications", "disadvantage", "disadvantages")  # Rejected, with a hint.

# An empty value of these would be lost in a message, so it is written as the field's name in `omit`.
OMITTED_WHEN_EMPTY = {"Member.traits", "Side.objectives", "Member.morale", *(f"Member.{name}" for name in TYPE_LISTS)}
OMITTED_WHEN_UNLIMITED = {"Member.bullets"}

# A lone value stands for a message with these fields set to it: `tactics: simple`, `distance: 12`.
FROM_SCALAR = {"Tactics": ("style",), "Distance": ("min", "max"), "Check": ("attribute",), "Condition": ("name",)}
FROM_SCALAR |= dict.fromkeys(_ENTRY_TYPES, ("base",)) | {"OddsQuestion": ("dice",), "ScriptLine": ("do",)}
FROM_SCALAR |= dict.fromkeys(("Variant", "DayFight"), ("name",)) | {"Restock": ("item",)}
FROM_SCALAR |= dict.fromkeys(("Goods", "Loot"), ("chips",)) | {"Morale": ("when",), "Summon": ("base",)}
# A list stands for these fields in turn: `at: [3, 4]`.
FROM_LIST = {"Square": ("x", "y"), "Bounds": ("min", "max"), "Segment": ("x1", "y1", "x2", "y2")}
# A list stands for the message's one repeated field.
WRAPPERS = {"Weapons": "items", "Abilities": "items", "Suite": "expectations"}


def range_of(key: str) -> tuple[int, int]:
    """The minimum and maximum of an integer field such as `Member.health`."""
    return _RANGES.get(key, (0, limits.FIGURE))
