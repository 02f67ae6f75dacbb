"""What never changes in a fight: the switches, the field, and what each combatant brings."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.records import Flag, Index, Int, Long, Real, record

NOBODY: Final = -1  # Also no weapon, no blast, no condition and so on.
ENDLESS: Final = -1  # Durability that never wears (A7), or ammunition or uses with no limit. Any negative number does.
FOR_EVER: Final = 2**16 - 1  # The turns of a condition that lasts the whole fight.

# A combatant's items are numbered: its listed weapons from 0, then these.
FISTS: Final = limits.WEAPONS
ARMOUR: Final = FISTS + 1
SHIELD: Final = FISTS + 2

# So are its stocks of ammunition: each listed weapon's own shots from 0, then these.
BULLETS: Final = limits.WEAPONS
NO_AMMUNITION: Final = BULLETS + 1  # An endless stock for melee weapons, so that every attack spends alike.

# So are its abilities: those listed from 0, then this.
MUTATION: Final = limits.ABILITIES

# So are its attributes: those of the rolls in force from 0, then these.
AVERAGE: Final = 8
NO_ATTRIBUTE: Final = AVERAGE + 1
DEFENCE: Final = AVERAGE + 2


@record(fixed=True)
class Term:
    """Like dice in a roll, such as the 2d6 of 2d6+1d4."""

    count: Index
    faces: Index
    calm_faces: Index  # How many do not explode: all of them, or all but the top one.
    subtracted: Flag


@record(fixed=True)
class Roll:
    """Dice for an amount, such as damage."""

    dice: Term  # The first term, which is never subtracted but may have no dice.
    more_terms: Int  # Any others are in `fight.terms`, from `first_term` on.
    first_term: Int
    bonus: Int
    most: Int
    given: Flag
    explodes: Flag  # Then `most` means nothing.
    average: Real  # As a player would know it.
    variance: Real


@record(fixed=True)
class Check:
    """An attribute roll. Of two attributes, step dice roll both, and the other rolls take the better."""

    given: Flag
    first: Index
    second: Index
    against: Index  # The other party's attributes, or its DEFENCE.
    against_second: Index
    skill: Int  # A number, or under step dice a step.
    advantage: Int
    difficulty: Int  # What the other party's attribute is added to, if there is one.


@record(fixed=True, padded=True)
class Weapon:
    damage: Roll
    advantage: Int  # Of its damage.
    cost: Int  # In AP or actions.
    per_cost: Long  # 2**40 / cost, rounded up, to divide by multiplying.
    range: Int  # Or its reach.
    blast: Int
    stock: Index
    track: Index
    melee: Flag
    attack: Check
    test: Check


@record(fixed=True)
class Condition:
    source: Index
    turns: Index
    rolls: Int
    advantage: Int
    defence: Int
    speed: Int
    health: Int
    loses_turns: Flag
    damage: Roll
    ends_on: Check


@record(fixed=True)
class Ability:
    when: Index
    whom: Index
    track: Index
    centred: Flag  # On its user, so that it needs no target.
    ranged: Flag
    melee: Flag
    prism: Flag
    only_heals: Flag
    uses: Int
    cost: Int
    range: Int
    radius: Int
    shove: Int  # Metres away from its user, or if negative toward it.
    grant_ap: Int
    condition: Int  # In `fight.conditions`.
    chips: Int  # What one use consumes.
    roll: Check
    save: Check
    damage: Roll
    heal: Roll


@record(fixed=True)
class Sheet:
    """What a combatant brings to every fight, before any condition."""

    weapons: Annotated[list[Weapon], FISTS + 1]
    weapon_count: Index
    placed: Flag  # It has a square of its own to start on, whatever the distance.
    vehicle: Flag
    mutates: Flag
    x: Int
    y: Int
    health: Int
    ap: Int
    stride: Int
    defence: Int  # Or NOBODY, if it rolls for it.
    first_ability: Int  # In `fight.abilities`.
    ability_count: Int
    attributes: Annotated[list[Int], NO_ATTRIBUTE + 1]  # Modifiers, or steps of the ladder.
    chips: Annotated[list[Int], SHIELD + 1]  # The value of each item.


@record()
class Edges:
    west: Int
    south: Int
    east: Int
    north: Int


@record(fixed=True)
class Patch:
    """A rectangle of ground."""

    edges: Edges
    kind: Index
    object: Int  # It lasts while this combatant stands.
    check: Check  # To climb it, or to hide in it.


@record(fixed=True)
class Objective:
    side: Index
    goal: Index
    needed: Int
    done: Int
    x: Int
    y: Int
    cost: Int
    test: Check
    setback: Roll


@record(fixed=True)
class Pool:
    """A side's luck tokens: this many, and perhaps 1d6 more."""

    tokens: Int
    rolled: Flag


@record(fixed=True)
class TurnOrder:
    places: Annotated[list[Index], limits.COMBATANTS]


@record(fixed=True)
class Setup:
    """The switches in force, and how each fight starts."""

    features: Long
    carries: Flag  # It is a fight of a day, to which the party brings what it has left.
    count: Index
    sides: Index
    party: Index  # The party is the first this many combatants.
    turn: Index
    rolls: Index
    bonus_ap_cap: Int
    usual_cost: Int  # Of an action with no cost of its own.
    armour_sacrifice: Flag
    wear: Flag
    ties_hit: Flag
    deadly_criticals: Flag
    rolls_initiative: Flag
    first_round: Int
    round_limit: Int
    stalemate_rounds: Int  # So many in a row with no progress end the fight.
    least_distance: Int
    most_distance: Int
    has_edges: Flag
    edges: Edges
    attacker: Int  # The side that loses at the round limit.
    last_attack: Int
    last_progress: Int
    next_up: Int  # In a fight in progress.
    order_count: Index  # Each fight draws one of this many turn orders.
    ability_count: Int
    mutation_count: Int  # The mutations are the first abilities.
    patch_count: Int
    objective_count: Int
    line_count: Int
    counter_count: Int  # Lines of scripts, each once however many follow it.
    luck: Index  # The attribute.
    grapple: Check
    dive: Check
    dying: Check
    initiative: Check
    rolled_defence: Check
    orders: Annotated[list[TurnOrder], limits.SIDES]
    pools: Annotated[list[Pool], limits.SIDES]
    ground: Annotated[list[Patch], limits.GROUND]
    objectives: Annotated[list[Objective], limits.SIDES * limits.OBJECTIVES]
