"""The combatants as the AI sees them: in groups, with a vector for each figure, so that it scores many at once."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import WIDTH, Float32, Int64, Vector, record
from fracas_sim.kernel.model.setup import NO_ATTRIBUTE

GROUP_BITS: Final = WIDTH.bit_length() - 1
MAX_GROUPS: Final = limits.COMBATANTS >> GROUP_BITS


@record(padded=True)
class Reply:
    """The damage that each could deal in its next turn, by its range from the victim."""

    full: Vector  # With its best weapon, up to the range `free`.
    free: Vector
    per_metre: Vector  # What it loses for each metre beyond that, up to the range `limit`.
    limit: Vector
    distant: Vector  # With a weapon that outranges the best, up to the range `distant_limit`.
    distant_limit: Vector


@record(padded=True)
class StepAnswer:
    """What each would now do to an enemy who stepped out of its range, or into it."""

    damage: Vector
    range: Vector


@record(padded=True)
class Group:
    """`WIDTH` consecutive combatants, a lane for each. A flag is 1 or 0. `ai/evaluation/groups.py` fills it in."""

    # These change with every hit.
    fighting: Vector
    health: Vector
    toughness: Vector  # Its health, and what its armour could take in place of more.
    healable: Vector  # The health that healing could restore.
    # These change with its conditions and gear.
    armour: Vector  # Its reduction of ranged hits.
    melee_armour: Vector
    threshold: Vector
    defence_bonus: Vector
    weakening: Vector  # The points of armour and defence that it has lost since the fight began.
    wounded: Vector
    rolls: Vector
    advantage: Vector
    ap: Vector
    stride: Vector
    held: Vector
    lost_turn: Vector
    threat: Vector  # The damage that it deals in a turn of attacking.
    melee_threat: Vector
    spare_threat: Vector  # If its best weapon were seized.
    best_slot: Vector
    best_range: Vector
    longest_range: Vector
    leaving: StepAnswer
    entering: StepAnswer
    # These never change.
    side: Vector  # NONE in a lane with nobody.
    is_object: Vector
    has_actions: Vector
    defence: Vector
    retaliation: Vector  # The damage that its passive abilities deal in a turn to one who attacks it.
    retaliation_range: Vector  # Or NONE, if only melee attacks draw it.
    attributes: Annotated[list[Vector], NO_ATTRIBUTE + 1]
    reply: Reply
    index: Int64
    stale: Int64  # A bit for each combatant that has changed since its lane was filled in.
    with_conditions: Int64  # A bit for each that has any, or is immune to any.


@record(padded=True)
class SideView:
    """A group as one side values it."""

    priorities: Vector  # As targets in its plan. 1 is the default.
    stakes: Vector  # The value of dropping each.


@record(padded=True)
class DamageTable:
    """What one combatant's weapon does to each of a group, as the fight starts."""

    per_attack: Vector  # Damage.
    per_point: Vector  # The health taken for each AP or action.
    per_edge: Vector  # What a point more on its roll, or less of their defence, adds to that.
    threat: Float32  # The damage of a turn against its average enemy. Only the first group's table has this.


@record(padded=True)
class AbilityTable:
    """What one combatant's ability does to each of a group, as the fight starts."""

    chance: Vector  # That it works, past any roll and any save.
    damage: Vector
    health: Vector  # What that damage takes.
    ability: Int64  # Its address, or 0 until the table is first needed. A mutation's slot holds one after another.


def count_groups(combatants: int) -> int:
    return (combatants + WIDTH - 1) >> GROUP_BITS
