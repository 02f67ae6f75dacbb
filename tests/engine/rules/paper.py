"""Props for fights small enough to work out on paper, and short ways to read what came of them."""

import itertools
import json

import fracas_sim
from fracas.v1.replay_pb2 import Acted, Checked
from helpers import DUMMY, about, about_chance, fight

FIGHTS = 60_000
GAMES = ("flare_fall", "dallaire", "punkapocalyptic", "serenity")
ROOTED = {"name": "rooted", "speed": -100}


def victim(**figures):
    """Under action points, a foe with 3 health that never does anything."""
    return {**DUMMY, "health": 3, "threshold": 5, **figures}


def post(state=(), **figures):
    """Under any rules, a foe that loses its first turn and never moves."""
    state = {"conditions": ["stunned", ROOTED], **dict(state)}
    return {"name": "Post", "health": 100_000, "threshold": 1, "state": state, **figures}


def hero(*abilities, **figures):
    return {"name": "Hero", "abilities": list(abilities), **figures}


def bearing(*conditions, **state):
    return {"state": {"conditions": list(conditions), **state}}


def each_turn(**effects):
    """An ability that works by itself as each turn starts, whatever its owner's tactics."""
    return {"when": "turn_starts", **effects}


def simple(**orders):
    return {"style": "simple", **orders}


def patch(kind, west, east, **more):
    """Ground from one x to another, too wide to walk round."""
    return {"kind": kind, "min": [west, -99], "max": [east, 99], **more}


def apart(party, foes=None, *tactics, **top):
    """A fight whose sides are too far apart for fists."""
    return fight(party, foes or post(), *tactics, **{"distance": 5_000, **top})


def with_side(scenario, side=0, **keys):
    data = json.loads(scenario)
    data["sides"][side].update(keys)
    return json.dumps(data)


def estimate(scenario):
    return fracas_sim.estimate(scenario, fights=FIGHTS)


def members(scenario, side=0):
    return estimate(scenario).sides[side].members


def wins(scenario):
    return estimate(scenario).sides[0].win.value


def passes(check, rules, foe=(), tactics="simple", **figures):
    """How often a hero passes a check: it has one try at an ability that would win the fight."""
    return wins(
        apart(hero(each_turn(roll=check, damage=1), **figures), post(health=1, **dict(foe)), tactics, rules=rules)
    )


def chance(exact):
    return about_chance(float(exact), FIGHTS)


def reaches(die, number):
    """The chance that an icepool die shows the number or more."""
    return chance(die.probability(">=", number))


def mean_of(die):
    return about(float(die.mean()), die.sd(), FIGHTS)


def story(scenario, who=None, fights=1):
    """The events of the first few fights, or those about one combatant."""
    played = itertools.chain.from_iterable(fracas_sim.replay(scenario, fight=number) for number in range(fights))
    return [event for event in played if who in (None, event.combatant.label)]


def kinds(scenario, who=None):
    return [event.WhichOneof("kind") for event in story(scenario, who)]


def seen(scenario, kind, who=None, fights=1):
    """The details of each event of one kind."""
    return [getattr(event, kind) for event in story(scenario, who, fights) if event.HasField(kind)]


def whose(scenario, kind, fights=1):
    """Whom each event of one kind was about."""
    return [event.combatant.label for event in story(scenario, None, fights) if event.HasField(kind)]


def scenes(scenario, opening, who=None, fights=1):
    """The story, cut before each event of the opening kind. Each scene holds its first event of every kind."""
    cut = []
    for event in story(scenario, who, fights):
        kind = event.WhichOneof("kind")
        if kind == opening:
            cut.append({})
        if cut:
            cut[-1].setdefault(kind, getattr(event, kind))
    assert cut
    return cut


def checks(scenario, purpose, who=None, fights=1):
    purpose = Checked.Purpose.Value(f"PURPOSE_{purpose.upper()}")
    return [check for check in seen(scenario, "checked", who, fights) if check.purpose == purpose]


def actions(scenario, kind, who=None, fights=1):
    """The scene of each action of one kind."""
    kind = Acted.Kind.Value(f"KIND_{kind.upper()}")
    return [scene for scene in scenes(scenario, "acted", who, fights) if scene["acted"].kind == kind]


def hits(scenario, who=None):
    """The damage of each hit, and the health that it left."""
    return [(hit.damage, hit.health) for hit in seen(scenario, "damaged", who)]


def weapons_used(scenario, who=None):
    return [attack.weapon.name for attack in seen(scenario, "attacked", who)]


def shown(roll):
    return [die.face for die in roll.dice]


def sizes(dice):
    return sorted((die.faces for die in dice), reverse=True)
