"""What a player keeps in mind: its orders, its opinions and its search."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.records import Bits, Flag, Index, Int, Long, Real, record

MOST_CANDIDATES: Final = 24
MAX_GUESSES: Final = 1 << 11
GUESSES_PER_PAIR: Final = 13  # Of an attacker and a target.
PAIRS: Final = 16 * limits.COMBATANTS  # Of an enemy and a weapon.
ATTACKS_GUESSED: Final = 7
CARRIES_GUESSED: Final = 9


@record()
class Orders:
    """How a combatant plays. What happens during somebody else's action needs a standing order."""

    style: Index
    target: Index
    armour: Index
    shield: Index
    weapon: Index
    luck: Index
    recover: Index
    stunt: Index
    push_luck: Index
    script: Index  # Its first line, in `fight.lines`.
    armour_per_health: Int
    rollouts: Int


@record()
class Decision:
    """An action, kept in the record."""

    verb: Int
    target: Int
    slot: Int
    x: Int
    y: Int
    metres: Int


@record()
class Menace:
    """The damage that a combatant deals in a good turn, as a player would judge it."""

    judged_with: Index  # The usable weapons at the time, or 0.
    weapon: Index  # The best of them.
    cheapest: Int  # What the cheapest of them costs.
    whole: Real
    without_it: Real
    in_melee: Real


@record(padded=True)
class Guess:
    """What one weapon would do to one target. It is the same in every fight, so it is worked out once and kept."""

    key: Long  # All that it depends on.
    per_attack: Real
    known: Long  # A bit for each figure below that has been needed.
    health: Annotated[list[Real], ATTACKS_GUESSED * CARRIES_GUESSED]  # Taken, by damage carried and number of attacks.


@record()
class Stakes:
    """The fight as the actor sees it, to turn one kind of gain into another."""

    their_rounds: Real  # How long the enemies would last against its side's threat.
    our_rounds: Real  # And its own side, against the same.
    exchange: Real  # The damage that it is spared for each point that it deals.


@record()
class Mind:
    stakes: Stakes
    enemies: Annotated[list[Int], limits.COMBATANTS + 1]  # Those being weighed.
    paces: Annotated[list[Real], PAIRS]  # For each with each weapon, its threat times the health taken in a turn.
    guesses: list[Guess]  # A power of two long.


@record()
class Candidate:
    """A choice that `lookahead` is trying: an action, and what the actor then has in mind."""

    action: Decision
    target: Int
    weapon: Int
    pace: Real
    stands_still: Flag
    total: Real  # Of its rollouts so far.


@record()
class Search:
    """Where `lookahead` has got to. It can pause in the middle of a rollout."""

    is_open: Flag
    imagining: Flag  # The fight in the record is a rollout.
    side: Index
    count: Int  # The candidates that are still in the running come first.
    at_first: Int
    current: Int
    trials: Int
    rollouts: Int
    allowed: Int
    horizon: Int  # The round and place at which a rollout stops.
    key: Bits  # Of this trial's dice.
    budget: Long  # Imagined actions that are not charged to `now.budget`.
    candidates: Annotated[list[Candidate], MOST_CANDIDATES]
    root: list[Bits]  # A snapshot of the real fight.
