"""What kernel code most often asks of the record: which features a fight uses, and the parts of a combatant."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import build_features
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import WIDTH, Mask
from fracas_sim.kernel.compiler.vectors import mask_of
from fracas_sim.kernel.model.enums import ExitKind, Feature
from fracas_sim.kernel.model.groups import GROUP_BITS, Group, SideView
from fracas_sim.kernel.model.setup import StatBlock
from fracas_sim.kernel.model.state import Combatant, CombatantExtra, Fight
from fracas_sim.kernel.model.weights import Weights

# Assuming that a scenario uses these changes no outcome, and is cheaper than testing. So a build with them assumes it.
_ALWAYS_ON: Final = Feature.MANOEUVRES | Feature.LOOKAHEAD | Feature.ITEM_TESTS
_TURN, _ROLLS, _HARM = Feature.TURN.value, Feature.ROLLS.value, Feature.HARM.value
ACTION_FEATURES: Final = Feature.ACTIONS | Feature.MEMBER_ACTIONS


@inline
def uses(fight: Fight, features: int) -> bool:
    """Whether the scenario has any of these features.

    That is a constant in a build that has none of them, or that has no other value for one of the switches.
    """
    others = build_features() ^ (build_features() & features)
    is_certain = (others & _TURN == 0) | (others & _ROLLS == 0) | (others & _HARM == 0)
    return is_certain | ((fight.setup.features | _ALWAYS_ON) & features & build_features() != 0)


@inline
def extra_of(fight: Fight, combatant: Combatant) -> CombatantExtra:
    return fight.extras[combatant.index]


@inline
def stat_block_of(fight: Fight, combatant: Combatant) -> StatBlock:
    return fight.stat_blocks[combatant.index]


@inline
def is_fighting(fight: Fight, combatant: Combatant) -> bool:
    """Standing, and not an object (C13)."""
    return (combatant.health > 0) & (not (uses(fight, Feature.OBJECTS) and combatant.is_object))


@inline
def weights_of(fight: Fight, combatant: Combatant) -> Weights:
    return fight.setup.weights[combatant.side]


@inline
def group_count(fight: Fight) -> int:
    return group_number(fight.setup.count - 1) + 1


@inline
def group_number(index: int) -> int:
    """For the combatant with that index. A build without crowds has the constant 0, and so no loops over groups."""
    return index >> GROUP_BITS if build_features() & Feature.CROWD else 0


@inline
def group_of(fight: Fight, combatant: Combatant) -> Group:
    return fight.groups[group_number(combatant.index)]


@inline
def view_of(fight: Fight, side: int, group: Group) -> SideView:
    return fight.side_views[group.index * fight.setup.sides + side]


@inline
def mark_changed(fight: Fight, combatant: Combatant) -> None:
    """Call it whenever a rule changes the combatant's health or gear, so that the AI refreshes its `Group`."""
    if uses(fight, Feature.MANOEUVRES):
        group_of(fight, combatant).stale |= 1 << (combatant.index & (WIDTH - 1))


@inline
def mark_modified(fight: Fight, combatant: Combatant) -> None:
    """The same, for a change to anything else that its `Group` holds, such as its conditions."""
    extra_of(fight, combatant).armament.key = 0
    mark_changed(fight, combatant)


@inline
def current_actor(fight: Fight) -> Combatant:
    return fight.combatants[fight.turn.actor]


@inline
def is_acting(fight: Fight, combatant: Combatant) -> bool:
    return (combatant.index == fight.turn.actor) & (not fight.turn.has_ended)


@inline
def has_actions(fight: Fight, combatant: Combatant) -> bool:
    """In place of AP, by its ruleset or as a monster (N2)."""
    return uses(fight, ACTION_FEATURES) and combatant.has_actions


@inline
def has_triggers(fight: Fight, triggers: int) -> bool:
    """Whether any ability in the scenario answers one of these events, given as a bit for each `Trigger`."""
    return build_features() & Feature.ABILITIES != 0 and fight.setup.triggers & triggers != 0


@inline
def is_absent(fight: Fight, combatant: Combatant) -> bool:
    return uses(fight, Feature.ARRIVALS) and extra_of(fight, combatant).left == ExitKind.ABSENT


@inline
def lane_of(group: Group, index: int) -> Mask:
    """No lane, if the combatant with that index is in another group."""
    return mask_of((index >> GROUP_BITS == group.index) << (index & (WIDTH - 1)))
