"""The AI's records: standing orders, the plan for a turn, cached estimates and the state of the search."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Bool, Float64, Int32, Int64, UInt16, UInt64, record

MAX_CANDIDATES: Final = 24
MAX_PLANS: Final = 16 * limits.COMBATANTS  # Pairs of an enemy and a weapon.
MAX_CACHE_ENTRIES: Final = 1 << 11
CACHE_ENTRIES_PER_PAIR: Final = 13  # Of an attacker and a target.
CACHED_ATTACKS: Final = 7
CACHED_CARRIES: Final = 9


@record()
class Orders:
    """How a combatant plays: its style, and its standing orders for choices that are not actions."""

    style: UInt16
    target: UInt16
    armour: UInt16
    shield: UInt16
    weapon: UInt16
    luck: UInt16
    recover: UInt16
    stunt: UInt16
    push_luck: UInt16
    script: UInt16  # Its first line, in `fight.lines`.
    armour_per_health: Int32
    rollouts: Int32


@record()
class StoredAction:
    """An `Action`, kept in a record."""

    kind: Int32
    target: Int32
    slot: Int32
    x: Int32
    y: Int32
    metres: Int32


@record()
class TurnPlan:
    """What the actor intends for the rest of its turn."""

    target: Int32  # This and `weapon` are NONE as a turn starts, and once that target is down.
    weapon: Int32  # The rules also set it to NONE to make the actor plan again.
    line: Int32  # The line of a script that set `target`.
    stands_still: Bool  # It will move no more in this turn.
    removal_rate: Float64  # The target's threat, times the health that the actor expects to take from it a turn.


@record()
class Threat:
    """The damage that a combatant deals in a turn of attacking, as a player would estimate it."""

    computed_for: UInt16  # Its usable weapons at the time, or 0 if this must be computed again.
    weapon: UInt16  # The best of them.
    cheapest: Int32  # What the cheapest of them costs.
    total: Float64
    without_weapon: Float64  # If it lost the best one.
    in_melee: Float64


@record(padded=True)
class DamageEstimate:
    """An entry of the damage cache: what one attacker's weapon is expected to do to one target."""

    key: UInt64  # A hash of the attacker, the target, the weapon and the `AttackInputs`, or 0 if it is empty.
    threshold: Int64
    per_attack: Float64
    # The health taken, by the damage carried and the number of attacks. Negative until it is first needed.
    health: Annotated[list[Float64], CACHED_ATTACKS * CACHED_CARRIES]


@record()
class ForceBalance:
    """The balance of forces as the actor sees it. It converts damage dealt into damage spared."""

    their_rounds: Float64  # How long the enemies would last against its side's threat.
    our_rounds: Float64  # Its side's health over its own side's threat, so that it compares with `their_rounds`.
    exchange_rate: Float64  # The damage that its side is spared for each point that it deals.


@record()
class AiScratch:
    """Working memory for one choice, and the damage cache. None of it is part of a snapshot."""

    balance: ForceBalance
    best_option: StoredAction  # The best alternative so far to the planned attack.
    best_gain: Float64  # What that would gain.
    cache_off: Bool  # Nothing is kept in the damage cache. Results must be the same.
    damage_cache: list[DamageEstimate]  # A power of two long.
    enemies: Annotated[list[Int32], limits.COMBATANTS + 1]  # The targets being scored.
    removal_rates: Annotated[list[Float64], MAX_PLANS]  # `TurnPlan.removal_rate`, for each of them with each weapon.
    legal: Annotated[list[UInt16], (limits.ABILITIES + 1) * limits.COMBATANTS]  # Written by `list_legal_actions`.


@record()
class Candidate:
    """A choice that the search is trying: an action, and the plan that follows it."""

    action: StoredAction
    plan: TurnPlan
    total: Float64  # The sum of its rollouts' evaluations.


@record()
class Search:
    """The progress of the search of `lookahead`, which can pause in the middle of a rollout."""

    is_running: Bool
    in_rollout: Bool  # The fight in the record is a rollout, and not the real one.
    side: UInt16
    count: Int32  # The candidates that have not been eliminated, which come first.
    initial_count: Int32
    current: Int32
    trials: Int32  # A trial is one rollout of each candidate, all with the same dice.
    rollouts: Int32
    max_rollouts: Int32
    horizon: Int32  # The round and the place in the turn order at which a rollout stops.
    key: UInt64  # The seed of this trial's dice.
    budget: Int64  # Actions in rollouts that are not charged to `now.budget`.
    candidates: Annotated[list[Candidate], MAX_CANDIDATES]
    root: list[UInt64]  # A snapshot of the real fight.
