"""Searches the options by successive halving, and goes on from the best to find more."""

import itertools
import math
from typing import Final

from fracas_sim import limits
from fracas_sim.advice.options import END_TURN, MAX_STEPS, Option, OptionFinder
from fracas_sim.advice.rollouts import MAX_RESULTS, Rollouts
from fracas_sim.kernel.model.action_kinds import ActionKind

ROUNDS: Final = 5  # Each plays as many fights. The first two are for the first options, and for those that extend them.
EXTENDED: Final = 3  # The prefixes of the best options that are extended.
MIN_FIGHTS: Final = 2  # For each option. With a smaller budget, the least likely options are not tried.
LEAD_WEIGHT: Final = 0.3  # Beside 1 for a win. It is less noisy than wins, so it counts most when fights are few.

_FIRST_FIGHT = limits.FIGHT_NUMBERS  # The fights that rank the survivors are numbered from 0, so they are fresh.


class OptionSearch:
    def __init__(self, finder: OptionFinder, rollouts: Rollouts) -> None:
        self._finder, self._rollouts = finder, rollouts
        self._sums: dict[Option, tuple[int, int, float]] = {}  # Fights, wins and leads.

    @property
    def considered(self) -> int:
        return len(self._sums)

    def rank(self, options: list[Option], budget: int, survivors: int, fixed: int = 0) -> list[Option]:
        """The best first, in about `budget` fights. Any options that it finds keep the first `fixed` actions."""
        if len(options) <= 1:
            self._sums |= dict.fromkeys(options, (0, 0, 0.0))
            return options
        per_round = max(budget // ROUNDS, 2 * MIN_FIGHTS)
        options = options[: per_round // MIN_FIGHTS]
        fights = per_round // len(options)
        ranked = self._sorted(options, fights, LEAD_WEIGHT)
        found = (option for prefix in _prefixes(ranked, fixed) for option in self._finder.starting_with(prefix))
        added = [option for option in dict.fromkeys(found) if option not in options][: 2 * len(options)]
        ranked, rounds = self._sorted(options + added, fights, LEAD_WEIGHT), ROUNDS - 2
        shrink = (min(len(ranked), 2 * survivors) / len(ranked)) ** (1 / rounds)
        for number in range(1, rounds + 1):
            kept = math.ceil(len(ranked) * shrink**number)
            fights += per_round // kept
            ranked[:kept] = self._sorted(ranked[:kept], fights, LEAD_WEIGHT / 2**number)
        return ranked

    def select(self, ranked: list[Option], count: int) -> list[Option]:
        """To list: the best few, the end of the turn, and the best for each other target, weapon and action.

        Of options that came out the same in every fight, only one is listed. So is nothing but an attack, if it did no
        better than ending the turn.
        """
        ending = (END_TURN,)
        distinct = {self._sums[option]: option for option in reversed(ranked) if option != ending}
        useful = set(itertools.takewhile(lambda option: option != ending, ranked))
        kept = [
            option
            for option in ranked
            if distinct.get(self._sums[option]) == option
            and (option in useful or _main_action(option)[0] == ActionKind.ATTACK or not useful)
        ]
        chosen = {*kept[: (count + 1) // 3], ending}
        for length in 2, 3, None:
            seen = {_main_action(option)[:length] for option in chosen}
            for option in kept:
                if len(chosen) < count and (length is None or _main_action(option)[:length] not in seen):
                    chosen.add(option)
                    seen.add(_main_action(option)[:length])
        return [option for option in dict.fromkeys([*ranked, ending]) if option in chosen]

    def _sorted(self, options: list[Option], fights: int, lead_weight: float) -> list[Option]:
        """By the same first fights, which are played if they have not been."""
        sums = self._sums
        sums |= {option: (0, 0, 0.0) for option in options if option not in sums}
        while behind := [option for option in options if sums[option][0] < fights]:
            start = min(sums[option][0] for option in behind)
            behind = [option for option in behind if sums[option][0] == start]
            stop = min(fights, start + MAX_RESULTS // len(behind))
            won, leads = self._rollouts.play(behind, range(_FIRST_FIGHT + start, _FIRST_FIGHT + stop))
            for option, wins, lead in zip(behind, won.sum(1).tolist(), leads.sum(1).tolist(), strict=True):
                sums[option] = stop, sums[option][1] + wins, sums[option][2] + lead
        return sorted(options, key=lambda option: (-sums[option][1] - lead_weight * sums[option][2], _length(option)))


def _prefixes(ranked: list[Option], fixed: int) -> list[Option]:
    """Each of the best options up to its last action but a move, and up to its first, if that only prepares."""
    prefixes: dict[Option, None] = {}
    for option in ranked:
        acted = [n + 1 for n, step in enumerate(option) if step.kind not in (ActionKind.MOVE, ActionKind.END_TURN)]
        prepares = option[fixed:][:1] not in ((), (END_TURN,)) and option[fixed].kind != ActionKind.ATTACK
        prefixes |= {option[:length]: None for length in (*acted[-1:], *[fixed + 1] * prepares) if length > fixed}
        if len(prefixes) >= EXTENDED:
            break
    return list(prefixes)[:EXTENDED]


def _length(option: Option) -> int:
    """Of equals, the simplest comes first. One that leaves part of the turn open comes last."""
    return len(option) + MAX_STEPS * (option[-1] != END_TURN)


def _main_action(option: Option) -> tuple[int, int, int]:
    """The kind, target and slot of its first attack, or else of its first action that is no move."""
    return min(
        option, key=lambda step: (step.kind != ActionKind.ATTACK, step == END_TURN, step.kind == ActionKind.MOVE)
    )[:3]
