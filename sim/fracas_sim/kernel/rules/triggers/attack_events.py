"""The events before and after an attack."""

from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Trigger
from fracas_sim.kernel.model.setup import NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.blast import is_in_blast
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.hiding import reveal
from fracas_sim.kernel.rules.triggers.events import is_answered, raise_event, raise_harm_events
from fracas_sim.kernel.rules.triggers.passives import answer_event


@inline
def before_attack(fight: Fight, attacker: Combatant, target: Combatant, slot: int, is_granted: bool) -> int:
    """Returns whom it strikes, or NONE if the attack is lost."""
    attack, weapon = fight.triggers.attack, weapon_of(fight, attacker, slot)
    attack.target, attack.effects, attack.melee = target.index, weapon.effects, weapon.melee
    attack.average_damage = weapon.damage.average
    attack.is_critical = False
    is_watched = is_answered(fight, Trigger.ATTACKS, attacker) | is_answered(fight, Trigger.IS_ATTACKED, target)
    return _raise_before(fight, attacker, target, slot, is_granted) if is_watched else target.index


@noinline
def _raise_before(fight: Fight, attacker: Combatant, target: Combatant, slot: int, is_granted: bool) -> int:
    attack, weapon = fight.triggers.attack, weapon_of(fight, attacker, slot)
    if weapon.blast == NONE:
        raise_event(fight, Trigger.ATTACKS, attacker, target)
        reveal(fight, attacker)
        raise_event(fight, Trigger.IS_ATTACKED, target, attacker)
    within = weapon.range if is_granted else weapon.long_range
    if can_still_attack(fight, attacker, target, within) and fight.combatants[attack.target].health > 0:
        return attack.target
    lose_attack(fight, attacker, target, slot)
    return NONE


@inline
def can_still_attack(fight: Fight, attacker: Combatant, target: Combatant, within: int) -> bool:
    is_on = (attacker.health > 0) & (target.health > 0) & (not fight.now.over)
    return is_on and in_range(fight, attacker, target, within)


@inline
def lose_attack(fight: Fight, attacker: Combatant, target: Combatant, slot: int) -> None:
    log_event(fight, Event.ATTACK_LOST, attacker, target.index, slot)
    clear_attack(fight)


@inline
def after_attack(fight: Fight, attacker: Combatant, target: Combatant, slot: int, hit: bool) -> None:
    weapon, is_critical = weapon_of(fight, attacker, slot), fight.triggers.attack.is_critical
    if unlikely(fight.triggers.has_harm):
        raise_harm_events(fight)
    if weapon.blast != NONE:
        _after_blast(fight, attacker, target, weapon)
    else:
        raise_event(fight, Trigger.ROLLS, attacker, target)
    if hit:
        if is_critical:
            raise_event(fight, Trigger.CRITICAL, attacker, target)
        raise_event(fight, Trigger.HITS, attacker, target)
        raise_event(fight, Trigger.IS_HIT, target, attacker)
    clear_attack(fight)


@noinline
def _after_blast(fight: Fight, attacker: Combatant, centre: Combatant, weapon: Weapon) -> None:
    """All who were caught are known before an effect moves any."""
    caught, count = fight.triggers.crossed, fight.setup.count * (weapon.effects != 0)
    for index in range(count):
        victim = fight.combatants[index]
        is_enemy = (victim.side != attacker.side) & (victim.health > 0)
        caught[index] = weapon.effects * (is_enemy and is_in_blast(fight, victim, centre, weapon.blast))
    for index in range(count):
        answer_event(fight, attacker, caught[index], Trigger.HITS.value, attacker, fight.combatants[index])


@inline
def clear_attack(fight: Fight) -> None:
    attack = fight.triggers.attack
    attack.effects = attack.rolls = attack.advantage = attack.damage = attack.total = attack.margin = 0
    attack.ignores_cover = False
