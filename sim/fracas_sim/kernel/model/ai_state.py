"""The AI's records: standing orders, what the actor intends, working memory, and the state of the search."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Bool, Float32, Float64, Int32, Int64, UInt16, UInt64, record

MAX_CANDIDATES: Final = 24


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
    react: UInt16
    plot_points: UInt16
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
class Intent:
    """What the actor intends for the rest of its turn."""

    target: Int32  # This and `weapon` are NONE as a turn starts, and once that target is down.
    weapon: Int32  # The rules also set it to NONE to make the actor decide again.
    line: Int32  # The line of a script that set `target`.
    stands_still: Bool  # It will move no more in this turn.
    tried_options: Bool  # It has found nothing better to do than attack or move.
    is_fallback: Bool  # It would rather attack someone who is out of reach.
    has_last_move: Bool  # On a map, it means to move after its attacks, or has not thought about that.
    at_long_range: Bool  # It attacks from where it stands, though its target is past its range.
    has_reloaded: Bool  # For `simple`: its last action went on that, which leaves it the free move.
    stance: UInt16
    reserve: Int32  # The AP or actions that it keeps for a last move.
    point_value: Float32  # The value of an AP or action that is spent on attacking the target.
    per_point: Float32  # The health that it expects that to take.


@record()
class LastAttack:
    """The attack that a combatant last chose, which it keeps to for a while."""

    target: UInt16
    weapon: UInt16
    usable: UInt16  # The weapons that it could attack with. This and the next are as they were then.
    reassessments: Int32
    expires: Int32  # The round in which it chooses again.
    turn: Int32  # In this turn it keeps to it even out of range, for as long as `now.changes` equals the next.
    changes: Int32
    stayed_at: Int32  # What `now.changes` was when it last chose not to move after this attack.
    point_value: Float32


@record()
class Armament:
    """What the AI has worked out about a combatant's weapons. Each damage is for one AP or action."""

    key: UInt16  # Its gear and wounds when its modifiers were last refreshed, or 0 if a rule has changed those.
    rated: UInt16  # Its usable weapons when the rest was computed.
    best: UInt16
    longer: UInt16  # The best of those that outrange `best`, or else the same.
    useful: UInt16  # A bit for `best`, and for each weapon that is better in any respect, fists included.
    has_blast: Bool
    cheapest: Int32  # What the cheapest attack costs.
    best_damage: Float32
    melee_damage: Float32
    spare_damage: Float32  # If the best were seized.
    ability_damage: Float32
    grappled_damage: Float32  # The most of a turn's that a hold, or the loss of its best weapon, would prevent.
    edge: Float32  # The points that conditions and wounds have added to its rolls since the fight began.


@record()
class DamageRating:
    """The damage of a turn with its best weapon, whoever the enemy is. Scripts and observations use it."""

    computed_for: UInt16  # Its usable weapons at the time, or 0 if this must be computed again.
    weapon: UInt16
    damage: Float64


@record()
class ForceBalance:
    """The balance of forces as one side sees it. It converts damage dealt into damage spared."""

    threat: Float64  # This and the next are its own side's totals.
    health: Float64  # In damage.
    their_rounds: Float32  # How long the enemies would last against its threat.
    our_rounds: Float32  # Its health over its own threat, so that it compares with `their_rounds`.
    rounds_to_live: Float32  # One enemy's share of `their_rounds`.
    grappled_rounds: Float32  # The most of those that each AP or action of a grapple is likely to take from it.
    exchange_rate: Float32  # The damage that it is spared for each point that it deals.


@record()
class AiScratch:
    """Working memory for one choice. None of it is part of a snapshot."""

    price: Float64  # The value that one AP or action would have in the intended attack.
    action: StoredAction  # What it has found to do in place of that attack.
    best_gain: Float64  # What that would gain.
    fallback: StoredAction  # The best attack that needs no walk, for when the intended one is out of reach.
    fallback_value: Float64  # For each AP or action, or 0 if there is none.
    leaving_damage: Float64  # What it expects to take if it walks away from where it stands.
    always_refresh: Bool  # Every lane of every group counts as stale. Results must be the same.
    legal: Annotated[list[UInt16], (limits.ABILITIES + 1) * limits.COMBATANTS]  # Written by `list_legal_actions`.


@record()
class Candidate:
    """A choice that the search is trying: an action, and the intent that follows it."""

    action: StoredAction
    intent: Intent
    total: Float64  # The sum of its rollouts' evaluations.


@record()
class Search:
    """The progress of the search of `lookahead`, which can pause in the middle of a rollout."""

    is_running: Bool
    in_rollout: Bool  # The fight in the record is a rollout, and not the real one.
    seeds_turns: Bool  # As in a rollout, each turn's dice come from `key`.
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


@record()
class Opening:
    """Actions that one combatant takes in the fight's first turn, before `tactical` finishes it. Advice tries these."""

    actions: list[StoredAction]  # A move is given by its square alone.
    actor: Int32
    next: Int32
    orders: Orders  # The actor's own.
