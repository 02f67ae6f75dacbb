"""The outcomes of one attack, or of an ability's damage (C9, C10, F14, D3, D5 to D7, P3, S4, N4)."""

import math
from collections import defaultdict
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.exact_odds.checks import D20, MAX_STUNT, CheckTerms, DiceRoller, with_advantage
from fracas_sim.exact_odds.distribution import Distribution
from fracas_sim.exact_odds.modifiers import HitTerms

_STEPS_PER_PAIR = 3_000


class Carried(NamedTuple):
    """What attacks leave behind, besides damage, that changes the next one. Each is 0 where it cannot matter."""

    wounds: int = 0
    soaked: int = 0  # By cover.


class WoundTracking(NamedTuple):
    """Asks for hits to be split by the wounds that they deal."""

    harm: Weapon.Harm.ValueType
    cap: int  # More wounds than this count as this many.


class ToHit(NamedTuple):
    """Mutually exclusive outcomes of a roll to hit, whose chances add up to 1."""

    added: Distribution  # The hits, by what their margins and stunts add to the damage.
    deadly: float = 0.0  # A critical that kills outright.
    miss: float = 0.0
    fumble: float = 0.0


def roll_to_hit(roller: DiceRoller, check: CheckTerms | None, min_margin: int, deadly_criticals: bool) -> ToHit:
    if check is None:
        return ToHit(roller.budget.constant(0))
    roll, number = roller.roll(check), roller.target_number(check)
    added, miss = roller.budget.distribution({}), 0.0
    for stunt, margins in roll.margins(number).items():
        misses, hits = margins.split(min_margin)
        added, miss = added | hits.shifted(stunt), miss + misses.chance
    if check.rolls == D20:
        added = roller.budget.constant(0).scaled(added.chance)
    if not deadly_criticals:
        added |= roll.best.plus(number.negated()).floored().shifted(MAX_STUNT)
    return ToHit(added, roll.best.chance * deadly_criticals, miss, roll.worst.chance)


def damage_of_hits(
    roller: DiceRoller, terms: HitTerms, added: Distribution, wounds: WoundTracking | None = None
) -> dict[Carried, Distribution]:
    """The damage after armour. `added` is that of the `ToHit`, and the parts add up to its chance."""
    if not terms.factor or not added:
        return {Carried(): roller.budget.constant(0).scaled(added.chance)}
    damage = roller.total(terms.dice)
    damage = (with_advantage(damage, terms.advantage) if terms.advantage else damage).shifted(terms.bonus)
    if terms.extra_dice:
        damage = damage.plus(roller.total(terms.extra_dice))
    if terms.halving_check:
        saved = roller.success(terms.halving_check)
        damage = damage.divided(2).scaled(saved) | damage.scaled(1 - saved)
    if wounds:
        return _by_wounds(terms, added, damage, wounds)
    damage = added.plus(damage)
    passed = _after_cover(damage.divided(2) if terms.factor < 1 else damage.times(int(terms.factor)), terms.cover_left)
    return {carried: part.shifted(-terms.reduction).floored() for carried, part in passed.items()}


def _by_wounds(
    terms: HitTerms, margins: Distribution, damage: Distribution, tracking: WoundTracking
) -> dict[Carried, Distribution]:
    """Stun is fixed before armour, which reduces the wounds first."""
    budget, harm = damage.budget, tracking.harm
    budget.charge(0, _STEPS_PER_PAIR * len(margins) * len(damage))
    hits = defaultdict[int, dict[int, float]](lambda: defaultdict(float))
    for rolled, chance in damage.items():
        budget.cancel.check()
        stun = rolled if harm == Weapon.HARM_STUN else (rolled + 1) // 2 if harm == Weapon.HARM_BASIC else 0
        for margin, likelihood in margins.items():
            total = max(0, math.floor(terms.factor * (margin + rolled)) - terms.reduction)
            wounds = max(0, total - math.floor(terms.factor * (max(0, stun) + (margin + 1) // 2)))
            hits[min(wounds, tracking.cap)][total] += chance * likelihood
    return {Carried(wounds): budget.distribution(totals) for wounds, totals in hits.items()}


def _after_cover(damage: Distribution, most: int) -> dict[Carried, Distribution]:
    """The damage that passes cover which can still soak `most`, by how much it soaks."""
    if not most:
        return {Carried(): damage}
    stopped, passed = damage.floored().split(most)
    parts = {Carried(soaked=rolled): damage.budget.distribution({0: chance}) for rolled, chance in stopped.items()}
    return parts | {Carried(soaked=most): passed.shifted(-most)}
