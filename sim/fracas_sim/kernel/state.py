"""What a fight changes, and the one record that holds all that the kernel knows.

A `Fight` keeps what never changes (`setup`, `sheets`, the pools and the `fresh` copies) apart from what a fight
changes (`now`, `field`, `bodies`, `extras`, `afflictions`), and both apart from its tallies. It is never assigned
whole, and most of its arrays are as long as the scenario needs.
"""

import ctypes
from typing import Annotated, Any, Final, cast

from fracas_sim import limits
from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.minds import GUESSES_PER_PAIR, MAX_GUESSES, Decision, Menace, Mind, Orders, Search
from fracas_sim.kernel.records import Bits, Flag, Index, Int, Long, Real, allocate, bytes_of, record, resize
from fracas_sim.kernel.reports import (
    COUNTS,
    EXTRA_COUNTS,
    ROW_FIGURES,
    Entry,
    LineTally,
    MemberTally,
    Row,
    Tally,
    WideSum,
)
from fracas_sim.kernel.scripts import Line
from fracas_sim.kernel.seats import Batch
from fracas_sim.kernel.sheets import MUTATION, NO_AMMUNITION, SHIELD, Ability, Condition, Edges, Setup, Sheet, Term
from fracas_sim.kernel.travel import Step

NO_ENEMY: Final = 2**31 - 1
LANES: Final = 8  # How many combatants the processor compares at once.


@record(padded=True)
class Body:
    """A combatant in a fight: the part that every fight needs."""

    index: Index
    side: Index
    next: Index  # The standing are linked in a ring, in turn order.
    previous: Index
    place: Index  # In the turn order.
    first_enemy: Index  # All its enemies are listed from this one to the last.
    last_enemy: Index
    usable: Index  # A bit for each weapon that it can attack with.
    used: Index  # A bit for each item that must roll for wear.
    seized: Index  # A bit for each weapon that an enemy took.
    is_object: Flag
    health: Int
    threshold: Int
    reduction: Int
    ap: Int  # Or actions, for each turn, before bonus AP. May be negative.
    stride: Int  # The metres that one AP or action buys.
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


@record(padded=True)
class Extra:
    """The part of a combatant that only a fight with features needs."""

    dead: Flag
    just_fell: Flag
    hidden: Flag
    dodging: Flag
    lost_turn: Flag
    loses_turns: Flag
    holding: Flag  # It may have someone in a hold.
    left: Index  # Whoever has fled or surrendered has no health until the fight is over.
    health_kept: Int
    held_by: Int
    guard: Int
    full_health: Int
    stun: Int
    wounds: Int
    shock: Int
    grit: Int
    energy: Int
    rolls: Int  # This and the next two are sums over its conditions.
    advantage: Int
    defence: Int
    mutation: Int
    acted_in: Int  # The turn that `spent_abilities` belongs to.
    spent_abilities: Int
    uses: Annotated[list[Int], MUTATION + 1]
    counts: Annotated[list[Int], EXTRA_COUNTS]
    stims: Long  # In chips.
    menace: Menace


@record()
class Afflictions:
    """The conditions that a combatant bears, by source."""

    borne: Long  # A bit for each source.
    lasting: Long  # Those that a passive ability gives for good.
    from_mutation: Long
    turns: Annotated[list[Index], limits.CONDITIONS]
    conditions: Annotated[list[Index], limits.CONDITIONS]  # In `fight.conditions`.


@record()
class View:
    """Whom one side can attack."""

    enemies: Annotated[list[Int], limits.COMBATANTS + LANES]  # A visible, standing enemy's own index, or else NO_ENEMY.


@record()
class Field:
    """Where everyone is, in columns, so that a search for the nearest compares many at once."""

    x: Annotated[list[Int], limits.COMBATANTS + LANES]
    y: Annotated[list[Int], limits.COMBATANTS + LANES]
    views: Annotated[list[View], limits.SIDES]
    order: Annotated[list[Index], limits.COMBATANTS]
    initiative: Annotated[list[Long], limits.COMBATANTS]
    marked: Annotated[list[Flag], limits.COMBATANTS]  # Whom the ability under way affects.


@record()
class Now:
    """Where the fight has got to."""

    stream: Bits
    seed: Bits
    number: Long  # Of the fight being played.
    last_number: Long  # The run stops before this one.
    budget: Long  # Actions left before a pause.
    primed: Flag  # The fresh copies have been completed.
    begun: Flag
    over: Flag
    by_objective: Flag
    out_of_time: Flag
    actor: Index
    ap: Int  # Or actions.
    round: Int
    last_progress: Int  # The last round in which someone lost health or an objective advanced (C7).
    turn: Int  # Counts all turns, from 1.
    leader: Index  # The side that took the first turn.
    winner: Int
    sides_standing: Int
    standing: Annotated[list[Int], limits.SIDES]
    edges: Edges
    target: Int  # What the actor has in mind. Both are NOBODY as a turn starts, and once that target is down.
    weapon: Int

    last_attack: Int  # The last round that had one.
    due: Int  # What the rules make the actor do next, if anything.
    forfeit: Flag  # The turn's AP are lost.
    aim: Int
    free_metres: Int
    climbed: Int
    new_conditions: Long  # The sources that the actor gained in this turn.
    hiders: Int
    fallen: Int  # How many have just fallen.
    dying: Int  # Who rolls next, after the fight.
    tokens: Annotated[list[Int], limits.SIDES]
    tokens_spent: Annotated[list[Int], limits.SIDES]
    done: Annotated[list[Int], limits.SIDES * limits.OBJECTIVES]

    line: Int  # The line of a script that set `target`.
    stands_still: Flag  # The actor means to move no more in this turn.
    pace: Real  # Its target's threat, times the health that it expects to take in a turn.
    gain: Real  # What `option` would gain over pressing the attack.
    option: Decision
    decision: Decision  # From outside. The driver that writes it must have checked that it is legal.


@record()
class Fight:
    now: Now
    setup: Setup
    field: Field
    bodies: Annotated[list[Body], limits.COMBATANTS]  # The hot loop reaches these two with no pointer to load.
    extras: Annotated[list[Extra], limits.COMBATANTS]
    afflictions: list[Afflictions]
    fresh: list[Body]
    fresh_extras: list[Extra]
    fresh_afflictions: list[Afflictions]
    sheets: list[Sheet]
    abilities: list[Ability]
    conditions: list[Condition]
    terms: list[Term]
    lines: list[Line]
    firings: list[Long]  # In the fight under way. Tallying it clears them.
    tally: Tally
    member_tallies: list[MemberTally]
    line_tallies: list[LineTally]
    rows: list[Row]  # For a study: a ring of KEPT_ROWS, by the fight's number.
    row_sums: Annotated[list[WideSum], ROW_FIGURES]
    log: list[Entry]  # For a replay.
    logged: Long  # The entries since the log was last read, including any that did not fit.
    batch: Batch
    search: Search
    mind: Mind
    step: Step


def allocate_working_memory(fight: Fight) -> None:
    """Make a packed record ready to play."""
    count, counters = fight.setup.count, fight.setup.counter_count
    resize(fight, afflictions=count, member_tallies=count, firings=counters, line_tallies=counters)
    resize(fight.mind, guesses=min(MAX_GUESSES, 1 << (GUESSES_PER_PAIR * count * count).bit_length()))
    resize(fight.search, root=snapshot_bytes(fight.setup) // 8)


def copy_setup(source: Fight) -> Fight:
    """A new record, ready to play the same scenario. It shares the arrays that nothing writes to."""
    copy = allocate(Fight)
    bytes_of(copy.setup)[:] = bytes_of(source.setup)
    for name in "fresh_afflictions", "sheets", "abilities", "conditions", "terms", "lines":
        setattr(copy, name, getattr(source, name))
    for name in "fresh", "fresh_extras":
        resize(copy, **{name: source.setup.count})
        bytes_of(getattr(copy, name))[:] = bytes_of(getattr(source, name))
    allocate_working_memory(copy)
    return copy


def snapshot_bytes(setup: Setup) -> int:
    """Room for all that a fight of this scenario changes, as `snapshots.save` lays it out."""
    now, body, extra, afflictions = (ctypes.sizeof(cast(Any, part)) for part in (Now, Body, Extra, Afflictions))
    each = body + extra + afflictions * bool(setup.features & Feature.ABILITIES) + 4 * (3 + setup.sides)
    return (now + setup.count * each + 4 * LANES * setup.sides + 63) & -64
