"""Where the search starts for each choice, and how firmly it is held there.

A trial should be much like the plan that comes out of the search. If most trials had one member out of line, or one
enemy out of order, a stance that needs the whole side would never be seen to work. So those choices start with odds
that leave few of them off their defaults in any one fight, however many there are.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.model.plans import VALUES
from fracas_sim.scenario.plans.choices import Choice

NO_ROW = -1


class Prior(NamedTuple):
    odds: float  # Of the default, against each other value.
    regularisation: float = 1.4  # Multiplies the search's. A narrow choice needs more evidence than a side's.
    grows: bool = False  # The odds are multiplied by the number of such choices on its side.
    is_mixed: bool = False  # Its values can beat one another in a circle.
    overridden_by: str = ""  # A choice of its side, whose every value but the default leaves it with little effect.


_OF_SIDE = {
    "stance": Prior(2.7, regularisation=1, is_mixed=True),
    "focus": Prior(8, regularisation=1, is_mixed=True),
    "luck": Prior(4, regularisation=1),
    "targets": Prior(4, regularisation=0.7, grows=True, overridden_by="focus"),
}
_OF_MEMBER = {
    "stance": Prior(22, grows=True, is_mixed=True),
    "armour": Prior(4),
    "objectives": Prior(4),
    "uses": Prior(16),
}


class Priors(NamedTuple):
    """A row for each choice."""

    weights: NDArray[np.float64]  # A column for each value, with 0 for one that the choice does not have.
    regularisation: NDArray[np.float64]
    is_mixed: NDArray[np.bool_]
    overridden_by: NDArray[np.int64]  # A row, or NO_ROW.


def priors_of(fights: Sequence[Sequence[Choice]]) -> Priors:
    """For the choices of each fight in turn."""
    weights, found, overridden_by = [], list[Prior](), []
    for choices in fights:
        groups = [(side, bool(member), field) for side, member, field, _name in (choice.address for choice in choices)]
        sizes, rows = Counter(groups), {group: row for row, group in enumerate(groups, len(found))}
        for choice, (side, is_member, field) in zip(choices, groups, strict=True):
            prior, others = (_OF_MEMBER if is_member else _OF_SIDE)[field], len(choice.shares) - 1
            odds = prior.odds * (sizes[side, is_member, field] if prior.grows else 1)
            weights.append([odds, *[1] * others, *[0] * (VALUES - 1 - others)])
            found.append(prior)
            overridden_by.append(rows.get((side, False, prior.overridden_by), NO_ROW))
    return Priors(
        np.array(weights, float).reshape(-1, VALUES),
        np.array([prior.regularisation for prior in found], float)[:, None],
        np.array([prior.is_mixed for prior in found], bool)[:, None],
        np.array(overridden_by, np.int64),
    )
