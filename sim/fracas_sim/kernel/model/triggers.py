"""Working memory for triggers (N9). It is all cleared by the end of each action, so no snapshot needs it."""

from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Bool, Float64, Int32, Int64, record
from fracas_sim.kernel.model.enums import Trigger


def _bits(*triggers: Trigger) -> int:
    return sum(1 << trigger for trigger in triggers)


HEALTH_EVENTS: Final = _bits(Trigger.HALF_HEALTH, Trigger.GOES_DOWN, Trigger.DROPS)
STEP_EVENTS: Final = _bits(Trigger.ENEMY_ENTERS, Trigger.ENEMY_LEAVES)
DEFENDER_EVENTS: Final = _bits(Trigger.IS_ATTACKED, Trigger.IS_HIT)
ATTACK_EVENTS: Final = _bits(Trigger.ATTACKS, Trigger.ROLLS, Trigger.CRITICAL, Trigger.HITS) | DEFENDER_EVENTS


@record()
class AttackState:
    """The attack in progress: what abilities have changed, and what their tests can read."""

    target: Int32
    effects: Int32  # Its weapon's.
    rolls: Int64  # This and the next three are from `AttackChange`s.
    advantage: Int64
    damage: Int64
    ignores_cover: Bool
    melee: Bool
    is_critical: Bool
    total: Int64
    margin: Int64
    average_damage: Float64  # Its weapon's, for the AI.


@record()
class WaitingAttack:
    """An ability with an `attack`, which has been set off and waits for the action to be resolved."""

    owner: Int32
    slot: Int32
    target: Int32
    event: Int64  # The `TriggerState.events` of the event that set it off.


@record()
class TriggerState:
    attack: AttackState
    in_passive: Bool  # A passive ability is being resolved, so nothing sets off another (C12).
    in_granted_attack: Bool  # Nothing sets off an ability with an `attack`.
    has_harm: Bool  # Someone has events of health to be raised.
    waiting_count: Int32
    events: Int64  # Counts them, only to tell one from the next.
    waiting: list[WaitingAttack]  # With room for every such ability of everyone.
    crossed: Annotated[list[Int32], limits.COMBATANTS]  # For each, a bit for the abilities whose range a step crosses.
