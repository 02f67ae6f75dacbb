"""What changes in a fight, and `Fight`, the record that holds all the kernel's data, mostly in arrays sized to fit.

A `Fight` keeps what never changes (`setup`, `stat_blocks`, shared tables such as `abilities`, and the `fresh` copies
that each fight starts from) apart from what changes (`now`, `turn`, `intent`, `positions`, `combatants`, `extras`,
`active_conditions`, `door_states`, `groups`), and both apart from its tallies. It is never assigned whole.
"""

from typing import Annotated, Any, Final, cast

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import (
    WIDTH,
    Bool,
    Int16,
    Int32,
    Int64,
    UInt16,
    UInt64,
    allocate,
    bytes_of,
    record,
    resize,
)
from fracas_sim.kernel.model import setup, tally
from fracas_sim.kernel.model.ai_state import (
    AiScratch,
    Armament,
    DamageRating,
    ForceBalance,
    Intent,
    LastAttack,
    Opening,
    Orders,
    Search,
    StoredAction,
)
from fracas_sim.kernel.model.batch import Batch
from fracas_sim.kernel.model.day import Step
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import MAX_GROUPS, AbilityTable, DamageTable, Group, SideView, count_groups
from fracas_sim.kernel.model.maps.map import Map, Obstacle
from fracas_sim.kernel.model.maps.pathfinding import Pathfinding, allocate_pathfinding
from fracas_sim.kernel.model.plans import Choice, Preferences, Trials
from fracas_sim.kernel.model.script import ScriptLine
from fracas_sim.kernel.model.setup import Ability, Condition, ModifiedTerm, Rect, Setup, StatBlock
from fracas_sim.kernel.model.snapshot import MemoryRegion, prepare_snapshots
from fracas_sim.kernel.model.tally import (
    LogEntry,
    MeasureRow,
    MemberTally,
    RoundChanges,
    ScriptLineTally,
    Tally,
    WideSum,
)
from fracas_sim.kernel.model.triggers import TriggerState

NO_ENEMY: Final = 2**31 - 1


@record(padded=True)
class Combatant:
    """A combatant in a fight: the part that every fight needs."""

    index: UInt16
    side: UInt16
    next: UInt16  # The standing are linked in a ring, in turn order.
    previous: UInt16
    place: UInt16  # In the turn order.
    first_enemy: UInt16  # The indices of all its enemies lie between this and `last_enemy`.
    last_enemy: UInt16
    usable: UInt16  # A bit for each weapon that it can attack with.
    used: UInt16  # A bit for each item that must roll for wear.
    seized: UInt16  # A bit for each weapon that an enemy took.
    is_object: Bool
    has_actions: Bool  # In place of AP.
    bonus_ap_cap: UInt16
    health: Int32
    threshold: Int32
    reduction: Int32
    ap: Int32  # AP or actions for each turn, before bonus AP. May be negative.
    stride: Int32  # The metres that one AP or action buys.
    bonus_ap: Int32
    carried_turn: Int32  # The turn that `carried` belongs to.
    carried: Int32  # Damage toward its next threshold.
    orders: Orders
    durability: Annotated[list[Int32], setup.SHIELD + 1]
    ammunition: Annotated[list[Int32], setup.NO_AMMUNITION + 1]
    aim: Int16  # For its next attack in this turn (D2).
    aimed_at: Int16  # A combatant (F13), or NONE.
    counts: Annotated[list[Int32], tally.COUNTS]
    ap_left: Int32  # AP or actions. This and the next last for its turn.
    free_metres: Int32
    damage_dealt: Int64
    damage_taken: Int64
    threshold_reciprocal: UInt64  # 2**63 / threshold, rounded up, to divide by multiplying.


@record(padded=True)
class CombatantExtra:
    """The state that only optional rules need. It is apart from `Combatant` to keep that small for the hot loop."""

    dead: Bool
    just_downed: Bool  # It has just gone down, and luck may heal it (P7).
    hidden: Bool
    dodging: Bool
    lost_turn: Bool  # It lost its last turn.
    loses_turns: Bool  # It has a condition that costs turns.
    has_harmful_condition: Bool  # It has one that deals damage.
    holding: Bool  # It may have someone in a hold.
    has_reacted: Bool
    fleeing: Bool  # Its morale has broken.
    empty_clips: UInt16  # A bit for each weapon.
    left: UInt16  # An `ExitKind`, or 0. Whoever has left has 0 health until the fight is over.
    health_on_leaving: Int32
    held_by: Int32
    guard: Int32  # Defence from a stunt, against the next attack (D5).
    full_health: Int32
    stun: Int32
    wounds: Int32
    shock: Int32
    grit: Int32
    energy: Int32
    plot_points: Int32
    ap_owed: Int32  # For reactions, from its next turn.
    rolls: Int32  # This and the next four are sums over its conditions.
    advantage: Int32
    defence: Int32
    threshold: Int32
    attackers_advantage: Int32
    mutation: Int32
    abilities_turn: Int32  # The turn that `spent_abilities` belongs to.
    spent_abilities: Int32  # A bit for each ability used in that turn.
    available: Int32  # A bit for each ability that it could use.
    chosen: Int32  # Those of them that are not passive.
    triggers: Int32  # A bit for the `Trigger` of each of them that answers what happens to its owner.
    recharging: Int32  # A bit for each ability that waits for a roll to recharge.
    uses: Annotated[list[Int32], setup.FREE_ATTACK + 1]
    loaded: Annotated[list[Int32], setup.FISTS + 1]  # The attacks left in each weapon's clip.
    counts: Annotated[list[Int32], tally.EXTRA_COUNTS]
    soaked_turn: Int32  # The turn that `soaked` belongs to.
    soaked: Int32  # By its cover (F14).
    harm_events: Int32  # A bit for each `Trigger` of health that has yet to be raised for it.
    harmed_by: Int32
    waiting: Int32  # A bit for each of its abilities that is a `WaitingAttack`.
    queued_in: Int32  # The last round in which `tactical` had to queue to get at its target.
    next_search: Int32  # The round in which it looks for a way round again.
    stims: Int64  # The value of those it has used, in chips.
    last_attack: LastAttack
    rating: DamageRating
    preferences: Preferences  # A snapshot may leave out this and all below it.
    armament: Armament


@record()
class ActiveConditions:
    """The conditions that a combatant has, by source."""

    sources: Int64  # A bit for each source.
    permanent: Int64  # Those that a passive ability gives for the whole fight.
    from_mutation: Int64
    turns: Annotated[list[UInt16], limits.CONDITIONS]
    conditions: Annotated[list[UInt16], limits.CONDITIONS]  # In `fight.conditions`.


@record()
class VisibleEnemies:
    """Whom one side can see: a visible, standing enemy's own index at that index, and NO_ENEMY elsewhere."""

    enemies: Annotated[list[Int32], limits.COMBATANTS + WIDTH]


@record(padded=True)
class RangeRow:
    metres: Annotated[list[Int32], WIDTH]


@record(padded=True)
class Positions:
    """Where everyone is, in parallel arrays, so that a search for the nearest can be vectorised."""

    x: Annotated[list[Int32], limits.COMBATANTS + WIDTH]
    y: Annotated[list[Int32], limits.COMBATANTS + WIDTH]
    visible: Annotated[list[VisibleEnemies], limits.SIDES]
    ranges: Annotated[list[RangeRow], WIDTH]  # By two indices, if `caches_ranges`. Snapshots leave it out.


@record()
class FightState:
    """The progress of the fight, and of the run that it is part of."""

    rng_state: UInt64  # The state of the random number generator.
    seed: UInt64
    number: Int64  # Of the fight being played.
    last_number: Int64  # The run stops before this one.
    budget: Int64  # Actions left before a pause.
    initialised: Bool  # The kernel has filled in the derived fields of the fresh copies.
    started: Bool
    over: Bool
    by_objective: Bool  # An objective ended it.
    out_of_time: Bool
    first_side: UInt16  # The side that took the first turn.
    round: Int32
    last_progress: Int32  # The last round in which someone lost health or an objective advanced (C7).
    last_attack: Int32  # The last round with an attack.
    winner: Int32
    sides_standing: Int32  # A bit for each.
    standing: Annotated[list[Int32], limits.SIDES]
    arriving: Annotated[list[Int32], limits.SIDES]  # Reinforcements still to come.
    anyone_aims: Bool  # Someone may have an `aimed_at`.
    bounds: Rect  # Of the field.
    locks: UInt64  # This and the next are hashes of which doors are so.
    shut_doors: UInt64
    approach_ends: Int32  # The round by which the sides could have met, on a map.
    hidden_count: Int32
    newly_downed: Int32  # How many have gone down since luck could last heal them.
    dying: Int32  # Who rolls next to survive, after the fight.
    tokens: Annotated[list[Int32], limits.SIDES]  # Luck tokens left.
    tokens_spent: Annotated[list[Int32], limits.SIDES]
    done: Annotated[list[Int32], limits.SIDES * limits.OBJECTIVES]  # Progress on each objective.
    attacked_in: Annotated[list[Int32], limits.SIDES]  # The last round in which an enemy acted against the side.
    reassessments: Int32  # How many times a removal or an arrival has made the AI choose its targets again.
    removals: Int32  # Since the last of those.
    changes: Int32  # Those, and moves. While it stays the same, so do the AI's choices of a target and a square.
    balance_expires: Int32  # The round in which to compute `balances` and the stakes again.
    balances: Annotated[list[ForceBalance], limits.SIDES]


@record()
class TurnState:
    """The turn in progress. What it has left to spend is in its actor's `Combatant`."""

    number: Int32  # Counts all turns of the fight, from 1.
    actor: UInt16
    forfeit: Bool  # The turn's AP are lost.
    has_ended: Bool  # The fight is between two rounds.
    has_acted: Bool  # The actor has done more than move, so it is too late for extra actions (S9).
    forced_action: Int32  # The kind of action that the rules force next, or a stand-in for one, or NO_ACTION.
    extra_actions: Int32
    safe_metres: Int32  # Left from withdrawing (N7).
    attacks_left: Int32  # Of those that it last paid for (N3), with this weapon on this target.
    attack_slot: Int32
    attack_target: Int32
    barred: Int32  # A bit for each weapon that its rate, or a lowered skill, rules out for the rest of the turn.
    payments: Annotated[list[UInt16], setup.FISTS + 1]  # For each weapon's attacks.
    climbed: Int32  # Consecutive metres.
    new_conditions: Int64  # A bit for each source of a condition that the actor gained in this turn.
    decision: StoredAction  # From an agent or the search. The driver that writes it has checked that it is legal.


@record()
class Fight:
    now: FightState
    turn: TurnState
    intent: Intent
    setup: Setup
    positions: Positions
    order: Annotated[list[UInt16], limits.COMBATANTS]  # The turn order.
    initiative: Annotated[list[Int64], limits.COMBATANTS]  # Scratch space for sorting `order`.
    affected: Annotated[list[Bool], limits.COMBATANTS]  # Scratch space for the ability in use.
    die_totals: Annotated[list[Int64], limits.DICE]  # Scratch space for choosing the dice to keep.
    triggers: TriggerState
    combatants: Annotated[list[Combatant], limits.COMBATANTS]  # The hot loop reaches these two with no pointer to load.
    extras: Annotated[list[CombatantExtra], limits.COMBATANTS]
    groups: Annotated[list[Group], MAX_GROUPS]
    fresh_groups: Annotated[list[Group], MAX_GROUPS]
    side_views: list[SideView]
    damage_tables: list[DamageTable]
    ability_tables: list[AbilityTable]
    active_conditions: list[ActiveConditions]
    fresh: list[Combatant]
    fresh_extras: list[CombatantExtra]
    fresh_conditions: list[ActiveConditions]
    stated_turn: list[TurnState]  # One, if a fight in progress starts in the middle of a turn.
    stat_blocks: list[StatBlock]
    abilities: list[Ability]
    conditions: list[Condition]
    terms: list[ModifiedTerm]
    lines: list[ScriptLine]
    choices: list[Choice]  # Of all the sides' plans.
    firings: list[Int64]  # How often each line of a script has fired in this fight. Tallying clears them.
    tally: Tally
    member_tallies: list[MemberTally]
    line_tallies: list[ScriptLineTally]
    round_changes: list[RoundChanges]  # For an estimate: each combatant in each round from the first, as far as fits.
    rows: list[MeasureRow]  # For a study: a ring buffer, indexed by the fight's number.
    row_sums: Annotated[list[WideSum], tally.MEASURE_COUNT]
    log: list[LogEntry]  # For a replay.
    logged: Int64  # The entries since the log was last read, including any that did not fit.
    last_action: StoredAction  # Kept only with a log. A move has its last square in `x` and `y`.
    snapshot_regions: list[MemoryRegion]
    trials: Trials
    batch: Batch
    search: Search
    opening: Opening
    ai: AiScratch
    step: Step
    obstacles: list[Obstacle]  # For each combatant and then for the best of them: each rectangle of ground, each door.
    door_states: list[UInt16]
    map: Map
    paths: Pathfinding


def allocate_working_memory(fight: Fight) -> None:
    count, counters = fight.setup.count, fight.setup.counter_count
    resize(fight, active_conditions=count, member_tallies=count, firings=counters, line_tallies=counters)
    groups = count_groups(count)
    resize(fight, side_views=groups * fight.setup.sides, damage_tables=groups * count * (fight.setup.max_weapons + 1))
    resize(fight, ability_tables=groups * count * (fight.setup.max_abilities + 1) * bool(fight.abilities))
    has_attacks = any(ability.attack != setup.NONE for ability in fight.abilities)
    resize(fight.triggers, waiting=count * (fight.setup.max_abilities + 2) * has_attacks)
    if fight.setup.features & Feature.MAP:
        resize(fight, door_states=len(fight.map.doors))
        allocate_pathfinding(fight.paths, len(fight.map.centres), groups * count)
    if fight.setup.features & Feature.LOOKAHEAD:
        resize(fight.search, root=prepare_snapshots(fight) // 8)


def copy_setup(source: Fight, *, is_short_lived: bool = False) -> Fight:
    """A new record, ready to play the same scenario. It shares the arrays that nothing writes to."""
    copy = allocate(Fight, is_short_lived=is_short_lived)
    bytes_of(copy.setup)[:] = bytes_of(source.setup)
    for name in "fresh_conditions", "stat_blocks", "abilities", "conditions", "terms", "lines", "choices":
        setattr(copy, name, getattr(source, name))
    copy.obstacles, copy.stated_turn = source.obstacles, source.stated_turn
    for name, _type in cast(Any, Map)._fields_ if source.setup.features & Feature.MAP else ():
        setattr(copy.map, name, getattr(source.map, name))
    for name in "fresh", "fresh_extras":
        resize(copy, **{name: source.setup.count})
        bytes_of(getattr(copy, name))[:] = bytes_of(getattr(source, name))
    allocate_working_memory(copy)
    return copy
