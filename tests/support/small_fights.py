"""Builders for fights that are small enough to work out on paper, and readers of their results."""

import itertools
import json

import fracas_sim
from fracas.v1.replay_pb2 import Acted, Checked, Modifier
from support.helpers import DUMMY, approx_chance, approx_mean, fight

FIGHTS = 60_000
GAMES = ("flare_fall", "dallaire", "punkapocalyptic", "serenity")
ROOTED = {"name": "rooted", "speed": -100}


def victim(**stats):
    """Under action points, a foe with 3 health that never does anything."""
    return {**DUMMY, "health": 3, "threshold": 5, **stats}


def idle_foe(state=(), **stats):
    """Under any rules, a foe that loses its first turn and never moves."""
    state = {"conditions": ["stunned", ROOTED], **dict(state)}
    return {"name": "Post", "health": 100_000, "threshold": 1, "state": state, **stats}


def bystander(name, x, y=0, *abilities, **stats):
    """Under any rules, it only ends its turns and takes every reaction. Each point of damage costs it 1 health."""
    member = {"name": name, "at": [x, y], "health": 100, "threshold": 1, "abilities": list(abilities)}
    return {**member, "tactics": script("end turn", react="always"), **stats}


def hero(*abilities, **stats):
    return {"name": "Hero", "abilities": list(abilities), **stats}


def with_conditions(*conditions, **state):
    return {"state": {"conditions": list(conditions), **state}}


def each_turn(**effects):
    """An ability that works by itself as each turn starts, whatever its owner's tactics."""
    return {"when": "turn_starts", **effects}


def simple(**orders):
    return {"style": "simple", **orders}


def script(*lines, **orders):
    """A line is its `do`, or a pair of its `when` and its `do`."""
    lines = [{"when": line[0], "do": line[1]} if isinstance(line, tuple) else line for line in lines]
    return {"script": lines, **orders}


def terrain(kind, west, east, **more):
    """Ground from one x to another, too wide to walk round."""
    return {"kind": kind, "min": [west, -99], "max": [east, 99], **more}


def far_fight(party, foes=None, *tactics, **top):
    """A fight whose sides are too far apart for fists."""
    return fight(party, foes or idle_foe(), *tactics, **{"distance": 5_000, **top})


def with_side(scenario, side=0, **keys):
    data = json.loads(scenario)
    data["sides"][side].update(keys)
    return json.dumps(data)


def estimate(scenario):
    return fracas_sim.estimate(scenario, fights=FIGHTS)


def member_results(scenario, side=0):
    return estimate(scenario).sides[side].members


def win_rate(scenario):
    return estimate(scenario).sides[0].win.value


def pass_rate(check, rules, foe=(), tactics="simple", **stats):
    """How often a hero passes a check: it has one try at an ability that would win the fight."""
    roller = hero(each_turn(roll=check, damage=1), **stats)
    return win_rate(far_fight(roller, idle_foe(health=1, **dict(foe)), tactics, rules=rules))


def chance(exact):
    return approx_chance(float(exact), FIGHTS)


def chance_at_least(die, number):
    """The chance that an icepool die shows the number or more."""
    return chance(die.probability(">=", number))


def mean_of(die):
    return approx_mean(float(die.mean()), die.sd(), FIGHTS)


def replay_events(scenario, who=None, fights=1):
    """The events of the first few fights, or those about one combatant."""
    played = itertools.chain.from_iterable(fracas_sim.replay(scenario, fight=number) for number in range(fights))
    return [event for event in played if who in (None, event.combatant.label)]


def event_kinds(scenario, who=None):
    return [event.WhichOneof("kind") for event in replay_events(scenario, who)]


def events_of(scenario, kind, who=None, fights=1):
    """The details of each event of one kind."""
    return [getattr(event, kind) for event in replay_events(scenario, who, fights) if event.HasField(kind)]


def event_subjects(scenario, kind, fights=1):
    """The label of the combatant in each event of one kind."""
    return [event.combatant.label for event in replay_events(scenario, None, fights) if event.HasField(kind)]


def event_groups(scenario, opening, who=None, fights=1):
    """The events, split before each one of the opening kind. Each group maps a kind to its first event of that kind."""
    groups = []
    for event in replay_events(scenario, who, fights):
        kind = event.WhichOneof("kind")
        if kind == opening:
            groups.append({})
        if groups:
            groups[-1].setdefault(kind, getattr(event, kind))
    assert groups
    return groups


def checks(scenario, purpose, who=None, fights=1):
    purpose = Checked.Purpose.Value(f"PURPOSE_{purpose.upper()}")
    return [check for check in events_of(scenario, "checked", who, fights) if check.purpose == purpose]


def actions(scenario, kind, who=None, fights=1):
    """The group of events of each action of one kind."""
    kind = Acted.Kind.Value(f"KIND_{kind.upper()}")
    return [group for group in event_groups(scenario, "acted", who, fights) if group["acted"].kind == kind]


def hits(scenario, who=None):
    """The damage of each hit, and the health that it left."""
    return [(hit.damage, hit.health) for hit in events_of(scenario, "damaged", who)]


def damage_taken(scenario):
    """Who took each hit, and its damage."""
    damaged = [event for event in replay_events(scenario) if event.HasField("damaged")]
    return [(event.combatant.label, event.damaged.damage) for event in damaged]


def attacks_made(scenario):
    """The attacker and the target of each attack."""
    attacked = [event for event in replay_events(scenario) if event.HasField("attacked")]
    return [(event.combatant.label, event.attacked.target.label) for event in attacked]


def abilities_used(scenario, who=None):
    return [used.name for used in events_of(scenario, "ability_used", who)]


def turn_summaries(scenario, who="Hero"):
    """What one combatant did from the start of each of its turns to the next, such as "move attack reload"."""
    turns = []
    for event in replay_events(scenario, who):
        kind = event.WhichOneof("kind")
        if kind == "turn_started":
            turns.append([])
        elif turns and kind == "acted":
            turns[-1].append(Acted.Kind.Name(event.acted.kind).removeprefix("KIND_").lower())
        elif turns and kind in ("moved", "attacked"):
            turns[-1].append({"moved": "move", "attacked": "attack"}[kind])
    return [" ".join(words) for words in turns]


def modifiers(roll):
    """Each of a roll's modifiers, such as ("cover", "difficulty", 2)."""
    return {
        (
            Modifier.Source.Name(modifier.source).removeprefix("SOURCE_").lower(),
            Modifier.Kind.Name(modifier.kind).removeprefix("KIND_").lower(),
            modifier.amount,
        )
        for modifier in roll.modifiers
    }


def weapons_used(scenario, who=None):
    return [attack.weapon.name for attack in events_of(scenario, "attacked", who)]


def metres_moved(scenario, who=None):
    return sum(move.metres for move in events_of(scenario, "moved", who))


def rolled_faces(roll):
    return [die.face for die in roll.dice]


def die_sizes(dice):
    return sorted((die.faces for die in dice), reverse=True)
