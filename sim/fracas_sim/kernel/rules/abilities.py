"""Abilities (G3), stims and prisms (F11). None works twice in a turn, and none triggers another (C12)."""

from fracas_sim.kernel.codes import ExtraCount, When, Whom
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, sheet_of
from fracas_sim.kernel.field import can_target, distance
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import lowest_bit, pick
from fracas_sim.kernel.rules.effects import work_on
from fracas_sim.kernel.rules.ending import settle
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.health import can_be_healed
from fracas_sim.kernel.rules.hiding import reveal
from fracas_sim.kernel.sheets import MUTATION, NOBODY, Ability
from fracas_sim.kernel.state import Body, Fight


@rule
def ability_of(fight: Fight, body: Body, slot: int) -> Ability:
    return fight.abilities[
        extra_of(fight, body).mutation if slot == MUTATION else sheet_of(fight, body).first_ability + slot
    ]


@rare
def ready_abilities(fight: Fight, body: Body, when: When) -> int:
    """A bit for each ability of that kind that has a use left, its energy if it is a prism, and no use in this turn."""
    extra, ready = extra_of(fight, body), 0
    slots = (1 << sheet_of(fight, body).ability_count) - 1 | (extra.mutation != NOBODY) << MUTATION
    slots &= ~pick(extra.acted_in == fight.now.turn, extra.spent_abilities, 0)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        ability = ability_of(fight, body, slot)
        ready |= ((ability.when == when) & (extra.uses[slot] != 0) & (extra.energy >= ability.prism)) << slot
    return ready


@rare
def can_use(fight: Fight, user: Body, slot: int, target: Body) -> bool:
    if (ready_abilities(fight, user, When.CHOSEN) >> slot) & 1 == 0:
        return False
    ability = ability_of(fight, user, slot)
    is_hindered = ability.ranged and ability.whom == Whom.ENEMY and is_held(fight, user)  # G1
    return not is_hindered and can_aim_at(fight, user, ability, target)


@rare
def can_aim_at(fight: Fight, user: Body, ability: Ability, target: Body) -> bool:
    """The target must be in range and in sight, and someone must be affected."""
    if not is_in_sight(fight, user, ability, target) or distance(fight, user, target) > ability.range:
        return False
    first, last = candidates(fight, ability, target)
    for who in range(first, last):  # noqa: SIM110 - numba has no generators
        if affects(fight, user, ability, target, fight.bodies[who]):
            return True
    return False


@rule
def is_in_sight(fight: Fight, user: Body, ability: Ability, target: Body) -> bool:
    if ability.centred:
        return target.index == user.index
    return can_target(fight, user, target.index) if ability.whom == Whom.ENEMY else target.side == user.side


@rule
def candidates(fight: Fight, ability: Ability, target: Body) -> tuple[int, int]:
    """The stretch of the list that it might affect."""
    return (target.index, target.index + 1) if ability.radius == NOBODY else (0, fight.setup.count)


@rare
def affects(fight: Fight, user: Body, ability: Ability, target: Body, body: Body) -> bool:
    """Only healing reaches the downed."""
    is_enemy = body.side != user.side
    if is_enemy != (ability.whom == Whom.ENEMY) or distance(fight, target, body) > max(0, ability.radius):
        return False
    if ability.only_heals or body.health == 0:
        return ability.heal.given and (body.health > 0 or not is_enemy) and can_be_healed(fight, body)
    return is_enemy or not body.is_object


@rare
def use_ability(fight: Fight, user: Body, slot: int, target: Body) -> None:
    ability, extra = ability_of(fight, user, slot), extra_of(fight, user)
    extra.spent_abilities = pick(extra.acted_in == fight.now.turn, extra.spent_abilities, 0) | 1 << slot
    extra.acted_in = fight.now.turn
    extra.uses[slot] -= extra.uses[slot] > 0
    extra.energy -= ability.prism
    extra.stims += ability.chips
    extra.counts[ExtraCount.ABILITIES_USED] += ability.when == When.CHOSEN
    report(fight, Event.ABILITY_USED, user, slot, target.index, extra.uses[slot], extra.energy, extra.mutation)
    if ability.whom == Whom.ENEMY:
        reveal(fight, user)
        fight.now.last_attack = fight.now.round if ability.damage.given else fight.now.last_attack
    first, last = candidates(fight, ability, target)
    marked = fight.field.marked
    for who in range(first, last):  # All are chosen before any is moved.
        marked[who] = affects(fight, user, ability, target, fight.bodies[who])
    for who in range(first, last):
        if marked[who]:
            work_on(fight, user, ability, fight.bodies[who])
    fight.now.weapon = NOBODY  # Whatever the actor had in mind, it thinks again.
    settle(fight)
