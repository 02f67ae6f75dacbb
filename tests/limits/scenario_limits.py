"""The limits of a scenario and of a bestiary."""

from limit_cases import Case, estimate, member, named, scenario, text, weapon

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas.v1.simulator_pb2 import EstimateRequest
from fracas_sim import limits


def padded(message, part, size):
    """Pad that part's description until the message has exactly that size."""
    part.description = "x" * 200
    part.description += "x" * (size - message.ByteSize())
    assert message.ByteSize() == size
    return message


def scenario_of(size):
    """A message with no bestiary entries in it."""
    made = Scenario(round_limit=1, sides=[{"members": [{}]}, {"tactics": {"style": "STYLE_SIMPLE"}}])
    while made.ByteSize() < size - 2_100:
        last = made.sides[1].members.add()
        while made.ByteSize() < size - 2_100 and len(last.abilities.items) < limits.ABILITIES:
            last.abilities.items.add(heal="1", description="x" * 1_700)
    return padded(made, last, size)


def entry_of(size):
    """A bestiary whose one member, m, is of that size."""
    made = Member(name="m")
    while made.ByteSize() < size - 1_900:
        made.abilities.items.add(heal="1", description="x" * 1_600)
    return Bestiary(members=[padded(made, made, size)])


def _values(count):
    """Its scenario counts as 27, and the key and its list as three more."""
    return estimate(scenario(**{"x-": [0] * (count - 30)}))


def _chain(depth):
    entries = [{"name": f"m{n}", "base": f"m{n + 1}"} for n in range(1, depth)]
    return estimate(scenario("m1"), bestiaries=[Bestiary(members=[*entries, {"name": f"m{depth}"}])])


def _full_bestiary(entries):
    lists = {kind: named(limits.BESTIARY_ENTRIES) for kind in ("armour", "shields")}
    return Bestiary(members=named(entries), weapons=named(limits.BESTIARY_ENTRIES, damage="1d6"), **lists)


def _script(*lines):
    return estimate(scenario(side={"tactics": {"script": lines}}))


def _conditions(count):
    afflicted = [{"state": {"conditions": [condition]}} for condition in named(count, rolls=1)]
    return estimate(scenario(*afflicted))


def _fully_equipped(combatants):
    one = {"weapons": named(limits.WEAPONS, damage="100d1000"), "abilities": named(limits.ABILITIES, heal="100d1000")}
    one["tactics"] = {"script": [{"when": " and ".join(["round > 0"] * 8), "do": "attack"}] * limits.SCRIPT_LINES}
    anchored = f"x-one: &one {text(one)}\nround_limit: 1\nsides:\n- members: [{{name: Extra, count: 56}}]\n"
    return estimate(anchored + f"- members: [{', '.join(['*one'] * (combatants - 56))}]")


def _blocking(hero=(), **top):
    sides = [{"tactics": "simple", "members": [dict(keys)]} for keys in (hero, ())]
    return estimate(scenario(sides=sides, house_rules={"blocking": True}, **top))


def _field_of(squares):
    return _blocking(progress={"field": {"min": [0, 0], "max": [squares - 1, 0]}})


def _summoning(combatants):
    caller = {"abilities": [{"summon": {"from": "m", "limit": combatants - 2}}]}
    return estimate(scenario(caller), bestiaries=[Bestiary(members=[{"name": "m"}])])


def _mid_turn(turn, **top):
    return estimate(scenario({"name": "Ana"}, progress={"next": "Ana", "turn": turn}, **top))


def _words(count):
    return [f"type {number}" for number in range(count)]


_WITH_EFFECTS = {"damage": 1, "effects": named(4, damage=1)}
_SQUARE = {"kind": "difficult", "min": [5, 5], "max": [6, 6]}

CASES = [
    Case("SCENARIO_BYTES", lambda n: estimate(f"{text(scenario())}\n#".ljust(n, "x")), "text"),
    Case("SCENARIO_BYTES", lambda n: EstimateRequest(scenario=scenario_of(n), fights=2), "message"),
    Case("SCENARIO_VALUES", _values, message="150,000 keys and values", is_heavy=True),
    Case("NESTING", lambda n: estimate(text(scenario(**{"x-": "@"})).replace('"@"', "[" * (n - 1) + "]" * (n - 1)))),
    Case("NESTING", _chain, "entries", message="more than 32 deep"),
    Case("NAME_LENGTH", lambda n: member(name="é" * n)),
    Case("DESCRIPTION_LENGTH", lambda n: member(description="é" * n)),
    Case("BESTIARIES", lambda n: estimate(bestiaries=[Bestiary()] * n)),
    Case("BESTIARY_ENTRIES", lambda n: estimate(bestiaries=[Bestiary(members=named(n))])),
    Case("BESTIARY_ENTRIES", lambda n: estimate(bestiaries=[_full_bestiary(n)] * 16), "all full", is_heavy=True),
    Case(
        "REQUEST_BYTES",
        lambda n: estimate(scenario(sides=[{"members": ["m"] * 128}] * 2), bestiaries=[entry_of(n // 256)]),
        "inherited",
        sizes=(limits.REQUEST_BYTES, limits.REQUEST_BYTES + 256),
        is_heavy=True,
    ),
    Case("SIDES", lambda n: estimate(scenario(sides=[{"members": [{}]}] * n))),
    Case("COMBATANTS", lambda n: member(name="Extra", count=n - 1)),
    Case("COMBATANTS", _fully_equipped, "fully equipped", is_heavy=True),
    Case("WEAPONS", lambda n: member(weapons=named(n, damage=1))),
    Case("ABILITIES", lambda n: member(abilities=named(n, heal=1))),
    Case("ABILITIES", lambda n: member(abilities=named(n - 8, heal=1), weapons=[_WITH_EFFECTS] * 2), "with effects"),
    Case("COMBATANTS", _summoning, "summoned"),
    Case("DAMAGE_TYPES", lambda n: member(resists=_words(n)), "one list"),
    Case("DAMAGE_TYPES", lambda n: member(resists=_words(n)[:40], immune=_words(n)[20:]), "in all"),
    Case("ACTIONS", lambda n: member(actions=n)),
    Case("ACTIONS", lambda n: _mid_turn({"extra_actions": n}, rules="serenity"), "extra"),
    Case("FIGURE", lambda n: _mid_turn({"ap": n}), "AP left"),
    Case("ATTACKS", lambda n: weapon(attacks=n)),
    Case("ATTACKS", lambda n: weapon(rate=n), "rate"),
    Case("NAME_LENGTH", lambda n: weapon(type="é" * n), "type"),
    Case("SCRIPT_TEXT_LENGTH", lambda n: member(abilities={"heal": 1, "test": "round >" + "0".rjust(n - 7)}), "test"),
    Case("CONDITIONS", _conditions),
    Case("MUTATIONS", lambda n: estimate(scenario(chaos={"mutations": named(n, heal=1)}))),
    Case("GROUND", lambda n: estimate(scenario(ground=[_SQUARE] * n))),
    Case("BLOCKING_SQUARES", _field_of),
    Case("BLOCKING_SQUARES", lambda n: _blocking({"at": [n - 24, n - 25]}), "starts", sizes=(256, 257)),
    Case("BLOCKING_SIZE", lambda n: _blocking({"size": n}, distance=12)),
    Case("OBJECTIVES", lambda n: estimate(scenario(side={"objectives": named(n, rounds=1)}))),
    Case("SCRIPT_LINES", lambda n: _script(*["attack"] * n)),
    Case("SCRIPT_TESTS", lambda n: _script({"when": " and ".join(["round > 0"] * n), "do": "attack"})),
    Case("SCRIPT_TEXT_LENGTH", lambda n: _script({"when": "round >" + "0".rjust(n - 7), "do": "attack"})),
    Case("DICE", lambda n: weapon(f"{n - 40}d6+40d4")),
    Case("FACES", lambda n: weapon(f"d{n}")),
    Case("FIGURE", lambda n: member(health=n)),
    Case("FIGURE", weapon, "damage"),
    Case("DAMAGE_TAKEN", lambda n: estimate(scenario({}, {"state": {"wounds": n, "dead": True}}, rules="serenity"))),
    Case("COORDINATE", lambda n: member(at=[n, -limits.COORDINATE])),
    Case("SPEED", lambda n: member(speed=n)),
    Case("ADVANTAGE", lambda n: weapon("100d1000", advantage=n)),
    Case("AP", lambda n: estimate(scenario(house_rules={"base_ap": n}))),
    Case("ROUNDS", lambda n: estimate(scenario({"health": 100_000, "threshold": 100_000}, round_limit=n))),
]
