"""Estimates what each climb and each locked door costs each combatant, in metres of walking, for choosing routes."""

import math

from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model.enums import Feature, GroundKind
from fracas_sim.kernel.model.maps.map import MAX_OBSTACLE_METRES, DoorState, Obstacle
from fracas_sim.kernel.model.setup import FISTS, NO_ATTRIBUTE, NONE, Check, StatBlock
from fracas_sim.kernel.model.state import Fight

CLIMB_METRES = 2  # What a metre of an ordinary climb adds, with its failed checks.
HIT_CHANCE = 0.7  # Roughly, against a door.

_DICE = {Feature.D12: (1, 12), Feature.THREE_D6: (3, 18), Feature.D20: (1, 20)}  # The lowest and highest.
_D6 = 6


def pack_obstacles(fight: Fight) -> None:
    """Call after packing the members, the ground and any map."""
    setup, doors = fight.setup, fight.map.doors
    climbs = [number for number in range(setup.ground_count) if setup.ground[number].kind == GroundKind.CLIMB]
    locks = [number for number, door in enumerate(doors) if door.state == DoorState.LOCKED]
    if not (climbs or locks):
        return
    width = setup.ground_count + len(doors)
    resize(fight, obstacles=(setup.count + 1) * width)
    walkers = [who for who in range(setup.count) if not fight.fresh[who].is_object]
    for column in *climbs, *(setup.ground_count + number for number in locks):
        for who in walkers:
            if column < setup.ground_count:
                chance = _chance(fight, fight.stat_blocks[who], setup.ground[column].check)
                obstacle = _obstacle(max(CLIMB_METRES, 0.5 / chance) if chance else math.inf, False)
            else:
                obstacle = _locked_door(fight, who, column - setup.ground_count)
            fight.obstacles[who * width + column] = obstacle
        costs = [fight.obstacles[who * width + column].metres for who in walkers]
        fight.obstacles[setup.count * width + column].metres = min(set(costs) - {NONE}, default=NONE)


def _obstacle(metres: float, breaks: bool) -> Obstacle:
    obstacle = Obstacle()
    obstacle.metres = NONE if math.isinf(metres) else min(MAX_OBSTACLE_METRES, round(metres))
    obstacle.breaks = breaks
    return obstacle


def _locked_door(fight: Fight, who: int, number: int) -> Obstacle:
    door, stats = fight.map.doors[number], fight.stat_blocks[who]
    chance = _chance(fight, stats, door.lock)
    picking = fight.map.bodies[who].door_metres / chance if chance else math.inf
    can_break = door.object != NONE and fight.fresh[door.object].side != fight.fresh[who].side
    breaking = max(1, stats.stride) * _cost_to_break(fight, stats, door.object) if can_break else math.inf
    return _obstacle(min(picking, breaking), breaking < picking)


def _cost_to_break(fight: Fight, stats: StatBlock, who: int) -> float:
    """In AP or actions. An attack that can only just get through the door's armour counts as dealing a little."""
    door, best = fight.fresh[who], math.inf
    for weapon in *stats.weapons[: stats.weapon_count], stats.weapons[FISTS]:
        has_margin = bool(fight.setup.features & (Feature.THREE_D6 | Feature.STEP_DICE))
        is_immune = fight.stat_blocks[who].immune >> weapon.damage.type & 1
        if (
            weapon.blast == NONE
            and not is_immune
            and (weapon.damage.explodes or has_margin or weapon.damage.maximum > door.reduction)
        ):
            damage = HIT_CHANCE * max(0.5, weapon.damage.average + 2 * has_margin - door.reduction)
            best = min(best, weapon.cost * max(1, door.health * door.threshold / (weapon.attacks * damage)))
    return best


def _chance(fight: Fight, stats: StatBlock, check: Check) -> float:
    """As if every total were as likely. It is 0 only if none is high enough."""
    first, second = stats.attributes[check.first], stats.attributes[check.second]
    rolls = Feature(fight.setup.features & Feature.ROLLS)
    if rolls == Feature.STEP_DICE:
        low, high = 2, 2 * (first + second * (check.second != NO_ATTRIBUTE) + check.skill)
    else:
        bonus = check.skill + (first if check.second == NO_ATTRIBUTE else max(first, second))
        low, high = (face + bonus for face in _DICE[rolls])
        high += _D6 * (rolls == Feature.D20 and check.advantage > 0)
    return max(0.0, min(1.0, (high - check.difficulty + 1) / max(1, high - low + 1)))
