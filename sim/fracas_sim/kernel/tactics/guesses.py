"""Remembers what each weapon would do to each target. That arithmetic would be most of the cost of `tactical`."""

from typing import Final

from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import bits, long, unlikely
from fracas_sim.kernel.minds import ATTACKS_GUESSED, CARRIES_GUESSED, GUESSES_PER_PAIR, Guess
from fracas_sim.kernel.rules.ground import is_covered
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.rules.wounds import is_wounded
from fracas_sim.kernel.sheets import ARMOUR, SHIELD, Weapon
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.odds import damage_per_attack, expected_health

UNREPEATABLE: Final = -1


@rule
def guess_for(fight: Fight, actor: Body, target: Body, slot: int) -> Guess:
    """It is good until the next call."""
    state = (target.durability[ARMOUR] == 0) ^ ((target.durability[SHIELD] == 0) << 1)
    if uses(fight, Feature.TO_HIT | Feature.ACTIONS | Feature.GROUND | Feature.ABILITIES):
        state |= _circumstances(fight, actor, target, slot) << 2
    key = (state << 20) + (slot << 16) + (actor.index << 8) + target.index  # Never 0, since those two differ.
    pair = actor.index * fight.setup.count + target.index
    guess = fight.mind.guesses[(pair * GUESSES_PER_PAIR + slot * 4 + state) & (len(fight.mind.guesses) - 1)]
    if unlikely((guess.key != key) | (state < 0)):
        guess.key, guess.per_attack = key, damage_per_attack(fight, actor, target, weapon_of(fight, actor, slot), 0)
        guess.known = 0
    return guess


@rule
def _circumstances(fight: Fight, actor: Body, target: Body, slot: int) -> int:
    """A number that stands for all else that changes the odds."""
    own, other = extra_of(fight, actor), extra_of(fight, target)
    if uses(fight, Feature.ABILITIES) and own.rolls | own.advantage | other.defence:
        return UNREPEATABLE
    covered = is_covered(fight, target, weapon_of(fight, actor, slot))
    wounds = is_wounded(fight, actor) | is_wounded(fight, target) << 1
    return other.guard << 4 | other.dodging << 3 | covered << 2 | wounds


@rule
def health_taken(guess: Guess, target: Body, weapon: Weapon, attacks: int, carried: int) -> float:
    """By that many attacks in one turn, on top of the damage carried so far."""
    place = carried * ATTACKS_GUESSED + attacks
    if unlikely(attacks >= ATTACKS_GUESSED or carried >= CARRIES_GUESSED or (guess.known >> place) & 1 == 0):
        return min(_work_out(guess, target, weapon, attacks, carried), float(target.health))
    return min(guess.health[place], float(target.health))


@rare
def _work_out(guess: Guess, target: Body, weapon: Weapon, attacks: int, carried: int) -> float:
    health = expected_health(target, weapon.damage, guess.per_attack, attacks, carried)
    if attacks < ATTACKS_GUESSED and carried < CARRIES_GUESSED:
        place = carried * ATTACKS_GUESSED + attacks
        guess.health[place], guess.known = health, guess.known | 1 << place
    return health


@rule
def attacks_for(actor: Body, weapon: Weapon, ap: int) -> int:
    """How many attacks the AP and the ammunition allow."""
    attacks, ammunition = (max(0, ap) * weapon.per_cost) >> 40, actor.ammunition[weapon.stock]
    return long(min(bits(attacks), bits(ammunition)))  # Without its sign, an endless stock is a huge one.
