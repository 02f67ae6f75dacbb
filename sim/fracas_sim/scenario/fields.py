"""What each field of a scenario may hold, and the short forms that a file has for it.

The reader, the checker, the writer and the JSON Schema all work from these tables.
"""

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Attributes
from fracas_sim import limits

FORMAT_VERSION = 1

_FROM_0 = 0, limits.FIGURE
_FROM_1 = 1, limits.FIGURE
_EITHER_WAY = -limits.FIGURE, limits.FIGURE
_ENTRIES = ("Weapon", "Armour", "Shield", "Ability", "MutationTable", "Member", "Side")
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
    **{f"Attributes.{field.name}": _EITHER_WAY for field in Attributes.DESCRIPTOR.fields},
    "Attributes.speed": (-limits.SPEED, limits.SPEED),
    "Weapon.ap": _FROM_1,
    **{f"{kind}.advantage": (-limits.ADVANTAGE, limits.ADVANTAGE) for kind in ("Weapon", "Check", "Condition")},
    **{f"MemberState.{name}": (0, limits.DAMAGE_TAKEN) for name in ("health_lost", "stun", "wounds", "shock")},
    "MemberState.guard": (0, 6),
    **{f"Objective.{name}": _FROM_1 for name in ("effort", "successes", "ap")},
    "Objective.rounds": (1, limits.ROUNDS),
    "Condition.turns": (1, limits.ROUNDS),
    **{f"Condition.{name}": _EITHER_WAY for name in ("rolls", "defence", "health")},
    "Condition.speed": (-limits.SPEED, limits.SPEED),
    "Ability.actions": (0, 2),
    "Ability.grant_ap": (0, limits.AP),
    "Tactics.rollouts": _FROM_1,
    "Progress.quiet_rounds": (0, limits.ROUNDS),
    "Progress.last_progress": (0, limits.ROUNDS),
    "Recipe.tech": (1, 5),
    "Bestiary.format_version": (1, FORMAT_VERSION),
    **{f"OddsQuestion.{name}": _FROM_1 for name in ("effort", "successes")},
    "OddsQuestion.attacks": (1, limits.ODDS_ATTACKS),
    "Study.format_version": (1, FORMAT_VERSION),
    "DayStop.rest": (0, 24),
    "Sweep.sample": (1, limits.VARIANTS),
}

WHY_NOT_LESS = {
    "Scenario.round_limit": "a fight needs a round",
    "Member.count": "there would be nobody to play",
    "Member.health": "it would be down before the fight; for that, give it a state with down: true",
    "Member.threshold": "it would lose health without end",
    "Weapon.ap": "a turn of free attacks would never end",
    "Objective.ap": "a turn of free tries would never end",
}

LONGEST_LISTS = {
    "Scenario.sides": (limits.SIDES, "sides"),
    "Side.members": (limits.COMBATANTS, "combatants"),
    "Progress.order": (limits.COMBATANTS, "combatants"),
    "Weapons.items": (limits.WEAPONS, "weapons"),
    "Abilities.items": (limits.ABILITIES, "abilities"),
    "Scenario.ground": (limits.GROUND, "rectangles of ground"),
    "Side.objectives": (limits.OBJECTIVES, "objectives"),
    "Tactics.script": (limits.SCRIPT_LINES, "lines"),
    "Member.traits": (3, "traits"),
    **dict.fromkeys(("Member.omit", "Side.omit"), (32, "fields")),
    "MemberState.conditions": (limits.CONDITIONS, "conditions"),
    "MutationTable.mutations": (limits.MUTATIONS, "mutations"),
    **{f"Bestiary.{f.name}": (limits.BESTIARY_ENTRIES, "entries") for f in Bestiary.DESCRIPTOR.fields if f.is_repeated},
    **{
        f"{k}.{name}": (limits.CHANGES, "changes")
        for k in ("Study", "Variant", "Expectation", "DayFight")
        for name in ("set", "add")
    },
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
    "Condition": ("name",),
    "Change": ("path", "value"),
    "Axis": ("path",),
    "Tune": ("target",),
}

SPEEDS = {"Member.speed", "Condition.speed"}  # Under action points these are no distance.
METRES = {"Distance.min", "Distance.max", "Weapon.range", "Weapon.reach", "Weapon.blast"}
METRES |= {"Ability.range", "Ability.radius", "Ability.push", "Ability.pull", *SPEEDS}
TARGET_NUMBERS = {"Member.defence", "Check.difficulty", "Ground.difficulty"}  # These may be Dallaire's words (D1).
SHARES = {"Study.confidence", "Tune.target", "Tune.tolerance", "Bounds.min", "Bounds.max"}  # These may end in %.
NAMES = {"name", "id", "item"}
LONGEST_TEXTS = dict.fromkeys([*NAMES, "role"], limits.NAME_LENGTH) | {"description": limits.DESCRIPTION_LENGTH}
LONGEST_TEXTS |= dict.fromkeys(("when", "do"), limits.SCRIPT_TEXT_LENGTH)
LONGEST_TEXTS |= dict.fromkeys(("path", "stats"), limits.PATH_LENGTH)
FILE_KEYS = {f"{kind}.base": "from" for kind in _ENTRIES}
OTHER_KEYS = {"Member.health": ["hp", "lifepoints"], "Member.threshold": ["dt"], "Member.attributes": ["stats"]}
OTHER_KEYS |= {f"{kind}.advantage": ["assets"] for kind in ("Weapon", "Check", "Condition")}
OTHER_KEYS |= {"ScriptLine.when": ["if"], "ScriptLine.do": ["then"]}
OTHER_KEYS |= {"Study.fights": ["days"], "Study.check": ["checks", "expect"], "Expectation.win": ["wins"]}
OTHER_KEYS |= {"DayFight.foes": ["enemies"], "DayStop.patch_up": ["patch"], "Prices.bullet": ["bullets"]}
AGAINST_ADVANTAGE = ("complication", "complications", "disadvantage", "disadvantages")  # Refused, with a hint.

# An empty value of these would be lost in a message, so it is written as the field's name in `omit`.
OMITTED_WHEN_EMPTY = {"Member.traits", "Side.objectives"}
OMITTED_WHEN_UNLIMITED = {"Member.bullets"}

# A lone value stands for a message with these fields set to it: `tactics: simple`, `distance: 12`.
FROM_SCALAR = {"Tactics": ("style",), "Distance": ("min", "max"), "Check": ("attribute",), "Condition": ("name",)}
FROM_SCALAR |= dict.fromkeys(_ENTRIES, ("base",)) | {"OddsQuestion": ("dice",), "ScriptLine": ("do",)}
FROM_SCALAR |= dict.fromkeys(("Variant", "DayFight"), ("name",)) | {"Restock": ("item",)}
FROM_SCALAR |= dict.fromkeys(("Goods", "Loot"), ("chips",))
# A list stands for these fields in turn: `at: [3, 4]`.
FROM_LIST = {"Square": ("x", "y"), "Bounds": ("min", "max")}
# A list stands for the message's one repeated field.
WRAPPERS = {"Weapons": "items", "Abilities": "items", "Suite": "expectations"}


def range_of(key: str) -> tuple[int, int]:
    """The least and the most for a whole-number field such as `Member.health`."""
    return _RANGES.get(key, _FROM_0)
