"""What never changes in a fight: the switches, the field, and each combatant's stat block."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Bool, Float64, Int16, Int32, Int64, UInt16, record
from fracas_sim.kernel.model.enums import Trigger
from fracas_sim.kernel.model.script import Predicates
from fracas_sim.kernel.model.weights import Weights

NONE: Final = -1  # In place of an index or a number: no combatant, no weapon, no blast and so on.
LANES: Final = 8  # Combatants that one vector instruction compares.
TASK_REACH: Final = 1  # Metres.
AIM: Final = 2  # What aiming adds to the next attack (D2).
ANY_RANGE: Final = 2 * limits.COORDINATE
WATCHER_BITS: Final = 32  # In each word of `Setup.watchers`.
WATCHER_WORDS: Final = limits.COMBATANTS // WATCHER_BITS
UNLIMITED: Final = -1  # Durability that never wears (A7), or endless ammunition or uses. So is any negative number.
PERMANENT: Final = 2**16 - 1  # The turns of a condition that lasts the whole fight.

# A combatant's items are numbered: its listed weapons from 0, then these.
FISTS: Final = limits.WEAPONS
ARMOUR: Final = FISTS + 1
SHIELD: Final = FISTS + 2

# Its stocks of ammunition: each listed weapon's own shots from 0, then these.
BULLETS: Final = limits.WEAPONS
NO_AMMUNITION: Final = BULLETS + 1  # An endless stock for melee weapons, so that attacks need no special case.

# Its abilities: those listed from 0, its weapons' effects, and then these.
MUTATION: Final = limits.ABILITIES
FREE_ATTACK: Final = MUTATION + 1
# What an ability attacks with: a listed weapon or fists, or one of these.
ANY_MELEE: Final = FISTS + 1
ANY_WEAPON: Final = FISTS + 2

# Its attributes: those of the dice system from 0, then these.
AVERAGE: Final = 8
NO_ATTRIBUTE: Final = AVERAGE + 1
DEFENCE: Final = AVERAGE + 2


@record(fixed=True)
class DiceTerm:
    """Identical dice in a roll, such as the 2d6 of 2d6+1d4."""

    count: UInt16
    faces: UInt16
    non_exploding: UInt16  # How many faces do not explode: all of them, or all but the top one.


@record(fixed=True)
class ModifiedTerm:
    """Any term of a roll but a plain first one, such as the 4d6kh3 or the -1d4 of 4d6kh3-1d4."""

    dice: DiceTerm
    keep: Int16  # So many of the highest, or if negative of the lowest. 0 for all.
    reroll_low: UInt16  # A die whose first face is from this to the next is rolled again.
    reroll_high: UInt16
    rerolls_again: Bool  # For as long as that holds, and not only once.
    factor: Int32


@record(fixed=True)
class Roll:
    """Dice for an amount, such as damage."""

    dice: DiceTerm  # The first term, if it is only added. It may have no dice.
    type: UInt16  # Of its damage, from 1. 0 if it has none that matters to anyone (N4).
    more_terms: Int32  # Any others are in `fight.terms`, from `first_term` on.
    first_term: Int32
    bonus: Int32
    maximum: Int32
    given: Bool  # False if the scenario has no such roll.
    explodes: Bool  # Then `maximum` is meaningless.
    average: Float64  # For the AI's estimates.
    variance: Float64
    spread: Float64  # The standard deviation.


@record(fixed=True)
class Check:
    """An attribute roll. Given two attributes, step dice roll both, and the other dice systems use the better."""

    given: Bool  # False if the scenario has no such check.
    first: UInt16  # The roller's attributes.
    second: UInt16
    against: UInt16  # The other party's attributes, or its DEFENCE.
    against_second: UInt16
    skill: Int32  # A number, or under step dice a step.
    advantage: Int32
    difficulty: Int32  # What the other party's attribute is added to, if there is one.


@record(fixed=True, padded=True)
class Weapon:
    damage: Roll
    advantage: Int32  # Of its damage.
    cost: Int32  # In AP or actions.
    cost_reciprocal: Int64  # 2**40 / cost, rounded up, to divide by multiplying.
    range: Int32  # Or its reach.
    blast: Int32  # Its radius, or NONE.
    stock: UInt16  # The stock of ammunition that it spends.
    track: UInt16  # A `DamageTrack`.
    melee: Bool
    attack: Check  # The roll to hit.
    test: Check  # The test that it must pass to work (D10).
    long_range: Int32  # At least its `range`.
    clip: Int32  # Or 0.
    reload: Int32  # In AP or actions.
    attacks: UInt16
    rate: UInt16  # Or 0 for no limit.
    effects: Int32  # A bit for each of its owner's abilities that is an effect of this weapon.


@record(fixed=True)
class Condition:
    source: UInt16  # The number of its name. Conditions with one source never stack (G4).
    turns: UInt16
    rolls: Int32
    advantage: Int32
    defence: Int32
    speed: Int32
    health: Int32
    threshold: Int32
    attackers_advantage: Int32
    loses_turns: Bool
    damage: Roll
    ends_on: Check


@record(fixed=True)
class AttackChange:
    rolls: Int32
    advantage: Int32
    ignores_cover: Bool
    damage: Roll


@record(fixed=True)
class Ability:
    trigger: UInt16
    who: UInt16
    target_kind: UInt16
    track: UInt16
    centred: Bool  # On its user, so that it needs no target.
    ranged: Bool
    melee: Bool
    prism: Bool
    only_heals: Bool
    repeats: Bool  # It can work more than once in a turn.
    is_reaction: Bool
    half_on_save: Bool
    redirects: Bool
    modifies: Bool
    uses: Int32
    recharge: Int32  # Or 0.
    ap: Int32  # Its cost to one who has AP, or NONE for that of the weapon that it attacks with.
    actions: Int32  # Its cost to one who has actions.
    range: Int32  # With an `attack`, the weapon must reach too.
    radius: Int32
    max_targets: Int32
    shove: Int32  # Metres away from its user, or if negative toward it.
    grant_ap: Int32
    grant_actions: Int32
    attack: Int32  # What it attacks with, or NONE.
    summons: Int32  # The `summoned_by` of those whom it calls, or 0.
    condition: Int32  # In `fight.conditions`.
    chips: Int32  # The value of what one use consumes.
    roll: Check
    save: Check
    damage: Roll
    heal: Roll
    summon_count: Roll
    modify: AttackChange
    test: Predicates


@record(fixed=True)
class Morale:
    outcome: UInt16  # An `ExitKind`, or 0 if it never breaks.
    check: Check
    when: Predicates


@record(fixed=True)
class StatBlock:
    """A combatant's fixed statistics, before any condition."""

    weapons: Annotated[list[Weapon], FISTS + 1]
    weapon_count: UInt16
    placed: Bool  # It has a square of its own to start on, whatever the distance.
    vehicle: Bool
    robot: Bool
    mutates: Bool
    starts_absent: Bool
    joins_summoner: Bool  # It has no place of its own to be summoned to.
    x: Int32
    y: Int32
    health: Int32
    ap: Int32
    stride: Int32
    defence: Int32  # Or NONE, if it rolls its defence.
    first_ability: Int32  # In `fight.abilities`.
    ability_count: Int32  # Its weapons' effects included.
    effects: Int32  # A bit for each of those.
    daily: Int32  # A bit for each ability with daily uses.
    threshold: Int32  # Before armour.
    armour_threshold: Int32
    armour_defence: Int32
    arrives: Int32  # The round.
    summoned_by: Int32  # The number of that name, from 1, or 0.
    resists: Int64  # This and the next two have a bit for each type of damage.
    vulnerable: Int64
    immune: Int64
    immune_to_conditions: Int64  # A bit for each source.
    attributes: Annotated[list[Int32], NO_ATTRIBUTE + 1]  # Modifiers, or steps of the ladder (S1).
    chips: Annotated[list[Int32], SHIELD + 1]  # The value of each item.
    morale: Morale
    own_answers: Annotated[list[Int32], len(Trigger)]  # For each event, a bit for each ability that may answer it.
    ally_answers: Annotated[list[Int32], len(Trigger)]  # The same, when it happens to an ally.
    enemy_answers: Annotated[list[Int32], len(Trigger)]


@record()
class Rect:
    west: Int32
    south: Int32
    east: Int32
    north: Int32


@record(fixed=True)
class TerrainRect:
    bounds: Rect
    kind: UInt16
    grade: UInt16  # Of cover.
    object: Int32  # It lasts while this combatant stands. NONE for ground that always lasts.
    check: Check  # To climb it, or to hide in it.


@record(fixed=True)
class Objective:
    side: UInt16
    kind: UInt16
    needed: Int32
    done: Int32  # The progress already made when the fight starts.
    x: Int32
    y: Int32
    cost: Int32
    test: Check
    setback: Roll


@record(fixed=True)
class LuckPool:
    """A side's luck tokens: this many, plus 1d6 less those `spent` if it is `rolled` (P7)."""

    tokens: Int32
    spent: Int32  # Before a fight in progress.
    rolled: Bool


@record(fixed=True)
class TurnOrder:
    places: Annotated[list[UInt16], limits.COMBATANTS]


@record(fixed=True)
class Setup:
    """The switches in force, and how each fight starts."""

    features: Int64
    in_day: Bool  # It is a fight of a day, so the party's state carries over (G7).
    count: UInt16  # Of combatants.
    sides: UInt16
    party: UInt16  # The party is the first this many combatants.
    default_cost: Int32  # Of an action with no cost of its own, in the ruleset's AP or actions.
    armour_sacrifice: Bool
    wear: Bool
    ties_hit: Bool
    deadly_criticals: Bool
    rolls_initiative: Bool
    has_extra_actions: Bool  # S9 applies.
    anyone_aims: Bool
    is_in_progress: Bool  # Its first round has started already.
    first_round: Int32
    round_limit: Int32
    stalemate_rounds: Int32  # This many in a row with no progress end the fight.
    min_distance: Int32
    max_distance: Int32
    has_bounds: Bool
    bounds: Rect
    attacker: Int32  # The side that loses at the round limit, or NONE.
    last_attack: Int32  # This and the next are the starting values of those in `FightState`.
    last_progress: Int32
    next_actor: Int32  # Who acts first in a fight in progress, or NONE.
    order_count: UInt16  # Each fight draws one of this many turn orders.
    ability_count: Int32
    max_weapons: Int32  # The most that any combatant lists.
    max_abilities: Int32
    mutation_count: Int32  # The mutations are the first abilities.
    free_attack: Int32  # In `fight.abilities`, or NONE without that switch.
    triggers: Int32  # A bit for each `Trigger` that any ability has.
    shared_triggers: Annotated[list[Int32], limits.SIDES]  # Those that others may answer, for a member of each side.
    watchers: Annotated[list[Int64], len(Trigger) * WATCHER_WORDS]  # For each, a bit for everyone who may do so.
    step_range: Int32  # No step sets off an ability of anyone whose square is farther from the mover's.
    ground_count: Int32
    objective_count: Int32
    line_count: Int32
    counter_count: Int32  # The lines of all scripts, each counted once however many members follow it.
    luck: UInt16  # The number of the Luck attribute.
    grapple: Check
    dive: Check
    dying: Check
    initiative: Check
    rolled_defence: Check
    orders: Annotated[list[TurnOrder], limits.SIDES]
    weights: Annotated[list[Weights], limits.SIDES]
    pools: Annotated[list[LuckPool], limits.SIDES]
    ground: Annotated[list[TerrainRect], limits.GROUND]
    objectives: Annotated[list[Objective], limits.SIDES * limits.OBJECTIVES]
