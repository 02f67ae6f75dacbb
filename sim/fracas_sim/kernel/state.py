"""Everything that the kernel knows, as one record.

A `Fight` keeps what never changes (`setup`, `sheets`, `terms`, `fresh`) apart from what a fight changes (`now`,
`field`, `bodies`), and both apart from what it reports (`tally`, `log`). It is sized for the limits, so it is never
assigned whole.
"""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.codes import Count
from fracas_sim.kernel.records import Bits, Flag, Index, Int, Long, Real, allocate, bytes_of, record

NOBODY: Final = -1
ENDLESS: Final = -1  # Durability that never wears (A7), or ammunition with no limit (C4). Any negative number does.

# A combatant's items are numbered: its listed weapons from 0, then these.
FISTS: Final = limits.WEAPONS
ARMOUR: Final = FISTS + 1
SHIELD: Final = FISTS + 2

# Its stocks of ammunition are numbered too: each listed weapon's own shots from 0, then these.
BULLETS: Final = limits.WEAPONS
NO_AMMUNITION: Final = BULLETS + 1  # An endless stock for melee weapons, so that every attack spends alike.

NO_ENEMY: Final = 2**31 - 1
LANES: Final = 8  # How many combatants the processor compares at once.

COUNTS: Final = len(Count)
SAMPLED_FIGHTS: Final = 64
LOG_LENGTH: Final = 4_096  # One action rolls at most 600 dice, each of which is expected to explode at most once.


@record(fixed=True)
class Term:
    """Like dice in a roll, such as the 2d6 of 2d6+1d4."""

    count: Index
    faces: Index
    calm_faces: Index  # How many do not explode: all of them, or all but the top one.
    subtracted: Flag


@record(fixed=True, padded=True)
class Weapon:
    dice: Term  # The first term of its damage, which is never subtracted but may have no dice.
    more_terms: Int  # Any others are in `fight.terms`, from `first_term` on.
    first_term: Int
    bonus: Int
    advantage: Int
    ap: Int
    range: Int  # Or its reach.
    stock: Index
    melee: Flag
    average: Real  # Of its damage, as a player would know it.
    variance: Real


@record(fixed=True)
class Sheet:
    """What a combatant brings to every fight."""

    weapons: Annotated[list[Weapon], FISTS + 1]
    weapon_count: Index
    placed: Flag  # It has a square of its own to start on, whatever the distance.
    x: Int
    y: Int
    threat: Real  # The damage that it deals in a good turn, as a player would judge it.


@record()
class Orders:
    """How a combatant plays. Sacrifices happen during somebody else's action, so they are standing orders."""

    style: Index
    target: Index
    armour: Index
    shield: Index
    weapon: Index
    armour_per_health: Int


@record(padded=True)
class Body:
    """A combatant in a fight."""

    index: Index
    side: Index
    next: Index  # The standing are linked in a ring, in turn order.
    previous: Index
    place: Index  # In the turn order.
    first_enemy: Index  # All its enemies are among the `enemy_span` combatants from this one on.
    enemy_span: Index  # A multiple of LANES.
    usable: Index  # A bit for each weapon that it can attack with.
    used: Index  # A bit for each item that must roll for wear.
    health: Int
    threshold: Int
    reduction: Int
    ap: Int  # For each turn, before bonus AP. May be negative.
    bonus_ap: Int
    struck_in: Int  # The turn that `carried` belongs to.
    carried: Int  # Damage toward its next threshold.
    orders: Orders
    durability: Annotated[list[Int], SHIELD + 1]
    ammunition: Annotated[list[Int], NO_AMMUNITION + 1]
    counts: Annotated[list[Int], COUNTS]
    damage_dealt: Long
    damage_taken: Long
    per_threshold: Bits  # 2**63 / threshold, rounded up, to divide by multiplying.


@record()
class View:
    """Whom one side can attack."""

    enemies: Annotated[list[Int], limits.COMBATANTS + LANES]  # A standing enemy's own index, or else NO_ENEMY.


@record()
class Field:
    """Where everyone is, in columns, so that a search for the nearest compares many at once."""

    x: Annotated[list[Int], limits.COMBATANTS + LANES]
    y: Annotated[list[Int], limits.COMBATANTS + LANES]
    views: Annotated[list[View], limits.SIDES]


@record()
class Edges:
    west: Int
    south: Int
    east: Int
    north: Int


@record(fixed=True)
class TurnOrder:
    first_place: Index  # Who is next in a fight in progress.
    places: Annotated[list[Index], limits.COMBATANTS]


@record(fixed=True)
class Setup:
    """The switches in force, and how each fight starts."""

    watched: Flag  # Events go to the log.
    count: Index
    sides: Index
    party: Index  # The party is the first this many combatants.
    term_count: Long
    bonus_ap_cap: Int
    armour_sacrifice: Flag
    wear: Flag
    first_round: Int
    round_limit: Int
    least_distance: Int
    most_distance: Int
    has_edges: Flag
    edges: Edges
    order_count: Index  # Each fight draws one of this many turn orders.
    orders: Annotated[list[TurnOrder], limits.SIDES]


@record()
class Decision:
    """An action given from outside. The driver that writes it must have checked that it is legal."""

    verb: Int
    target: Int
    weapon: Int
    x: Int
    y: Int
    metres: Int


@record()
class Now:
    """Where the fight has got to."""

    stream: Bits
    seed: Bits
    number: Long  # Of the fight being played.
    last_number: Long  # The run stops before this one.
    budget: Long  # Actions left before a pause.
    primed: Flag  # `fresh` has been completed.
    begun: Flag
    over: Flag
    actor: Index
    ap: Int
    round: Int
    turn: Int  # Counts all turns, from 1.
    order: Index
    leader: Index  # The side that took the first turn.
    winner: Int
    sides_standing: Int
    standing: Annotated[list[Int], limits.SIDES]
    edges: Edges
    target: Int  # What the actor has in mind. Both are NOBODY as a turn starts, and once that target is down.
    weapon: Int
    decision: Decision


@record()
class WideSum:
    """A sum of figures too large to square in 64 bits."""

    total: Bits
    squares_low: Bits
    squares_high: Bits


@record()
class MemberTally:
    totals: Annotated[list[Bits], COUNTS]
    squares: Annotated[list[Bits], COUNTS]
    damage_dealt: WideSum
    damage_taken: WideSum


@record()
class Summary:
    """One fight in brief."""

    number: Long
    outcome: Long
    margin: Long  # The party's health left, less its enemies'.
    rounds: Long
    party_down: Long


@record()
class FightCounts:
    fights: Long
    draws: Long
    wipes: Long
    losses_of_anyone: Long
    wins: Annotated[list[Long], limits.SIDES]
    leads: Annotated[list[Long], limits.SIDES]


@record()
class Tally:
    """Sums over the fights played since it was cleared. They are exact for up to 2**20 fights."""

    counts: FightCounts
    best: Summary
    worst: Summary
    rounds: Annotated[list[Long], limits.ROUNDS + 1]
    members: Annotated[list[MemberTally], limits.COMBATANTS]
    sample: Annotated[list[Summary], SAMPLED_FIGHTS]


@record()
class Entry:
    event: Long
    who: Long
    figures: Annotated[list[Long], 4]


@record()
class Log:
    length: Long
    entries: Annotated[list[Entry], LOG_LENGTH]


@record()
class Fight:
    now: Now
    setup: Setup
    field: Field
    bodies: Annotated[list[Body], limits.COMBATANTS]
    fresh: Annotated[list[Body], limits.COMBATANTS]
    sheets: Annotated[list[Sheet], limits.COMBATANTS]
    tally: Tally
    log: Log
    terms: Annotated[list[Term], limits.COMBATANTS * (limits.WEAPONS * limits.DICE + 1)]


def copy_setup(source: Fight) -> Fight:
    """A new record, ready to play the same scenario."""
    copy, setup = allocate(Fight), source.setup
    bytes_of(copy.setup)[:] = bytes_of(setup)
    bytes_of(copy.fresh, setup.count)[:] = bytes_of(source.fresh, setup.count)
    bytes_of(copy.sheets, setup.count)[:] = bytes_of(source.sheets, setup.count)
    bytes_of(copy.terms, setup.term_count)[:] = bytes_of(source.terms, setup.term_count)
    return copy
