"""The attacks that abilities grant. A passive one waits for the action to be resolved, so the kernel never recurses."""

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Feature, Who
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import use_ability
from fracas_sim.kernel.rules.abilities.attack_weapons import ability_range, weapon_for
from fracas_sim.kernel.rules.abilities.availability import ability_of
from fracas_sim.kernel.rules.attack.attack import resolve_attack
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.triggers.attack_events import can_still_attack, clear_attack, lose_attack
from fracas_sim.kernel.rules.triggers.events import raise_harm_events
from fracas_sim.kernel.rules.triggers.passives import pay_for_passive


@inline
def resolve_triggers(fight: Fight) -> None:
    """Call it once an action, or anything else that can raise an event or do harm, is resolved."""
    if uses(fight, Feature.ABILITIES) and unlikely(fight.triggers.has_harm | (fight.triggers.waiting_count > 0)):
        _resolve(fight)


@noinline
def _resolve(fight: Fight) -> None:
    triggers, followed_up = fight.triggers, NONE
    raise_harm_events(fight)
    triggers.in_granted_attack = True
    for number in range(triggers.waiting_count):
        waiting = triggers.waiting[number]
        owner = fight.combatants[waiting.owner]
        extra_of(fight, owner).waiting, is_follow_up = 0, ability_of(fight, owner, waiting.slot).who == Who.ALLY
        is_too_late = is_follow_up and waiting.event == followed_up  # Only one ally follows up (F15).
        if not is_too_late and _try_attack(fight, owner, waiting.slot, fight.combatants[waiting.target]):
            followed_up = waiting.event if is_follow_up else followed_up
    triggers.in_granted_attack, triggers.waiting_count = False, 0


@inline
def _try_attack(fight: Fight, owner: Combatant, slot: int, target: Combatant) -> bool:
    """Returns whether the ability was used."""
    ability = ability_of(fight, owner, slot)
    if not can_still_attack(fight, owner, target, max(0, ability_range(fight, owner, ability))):
        return False
    weapon = weapon_for(fight, owner, ability, target)
    cost = NONE if weapon == NONE else pay_for_passive(fight, owner, slot, target, weapon)
    if cost != NONE and use_ability(fight, owner, slot, target, cost):
        make_granted_attack(fight, owner, target, weapon)
    return cost != NONE


@noinline
def make_granted_attack(fight: Fight, attacker: Combatant, target: Combatant, slot: int) -> None:
    """The ability's other effects may have made it impossible."""
    if can_still_attack(fight, attacker, target, weapon_of(fight, attacker, slot).range):
        resolve_attack(fight, attacker, target, slot, True)
        clear_attack(fight)
    else:
        lose_attack(fight, attacker, target, slot)
