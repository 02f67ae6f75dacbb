"""Searches the options by successive halving, and goes on from the best to find more."""

import itertools
import math
import time
from typing import Final, NamedTuple

import numpy as np

from fracas_sim import limits
from fracas_sim.advice.option_finder import OptionFinder
from fracas_sim.advice.options import END_TURN, Option
from fracas_sim.advice.rollouts import MAX_RESULTS, Rollouts
from fracas_sim.kernel.model.action_kinds import ActionKind

ROUNDS: Final = 5  # Each plays as many fights. The first two are for the first options, and for those that extend them.
EXTENDED: Final = 3  # The prefixes of the best options that are extended.
MIN_FIGHTS: Final = 2  # For each option. With a smaller budget, the least likely options are not tried.
LEAD_WEIGHT: Final = 0.3  # Beside 1 for a win. It is less noisy than wins, so it counts most when fights are few.

_FIRST_FIGHT = limits.FIGHT_NUMBERS  # The fights that rank the survivors are numbered from 0, so they are fresh.


class _Sums(NamedTuple):
    fights: int = 0
    wins: int = 0
    lead: float = 0.0


class OptionSearch:
    def __init__(self, finder: OptionFinder, rollouts: Rollouts) -> None:
        self._finder, self._rollouts = finder, rollouts
        self._sums: dict[Option, list[_Sums]] = {}  # After each run of its fights.

    @property
    def considered(self) -> int:
        return len(self._sums)

    def rank(self, options: list[Option], budget: int, survivors: int, fixed: int = 0) -> list[Option]:
        """The best first, in about `budget` fights. Any options that it finds keep the first `fixed` actions.

        After the finder's deadline it begins no round but the first.
        """
        if len(options) <= 1 or budget < 2 * MIN_FIGHTS:
            self._sums |= {option: [_Sums()] for option in options[:1]}
            return options[:1]
        per_round = max(budget // ROUNDS, 2 * MIN_FIGHTS)
        options = options[: per_round // MIN_FIGHTS]
        fights = per_round // len(options)
        ranked = self._sorted(options, fights, LEAD_WEIGHT)
        if self._is_late():
            return ranked
        found = (option for prefix in _prefixes(ranked, fixed) for option in self._finder.starting_with(prefix, fixed))
        added = [option for option in dict.fromkeys(found) if option not in self._sums][: 2 * len(options)]
        ranked, rounds = self._sorted(options + added, fights, LEAD_WEIGHT), ROUNDS - 2
        shrink = (min(len(ranked), 2 * survivors) / len(ranked)) ** (1 / rounds)
        for number in range(1, rounds + 1):
            if self._is_late():
                break
            kept = math.ceil(len(ranked) * shrink**number)
            fights += per_round // kept
            ranked[:kept] = self._sorted(ranked[:kept], fights, LEAD_WEIGHT / 2**number)
        return ranked

    def distinct(self, ranked: list[Option]) -> list[Option]:
        """Without any that came out the same as a better one in all the fights that it played."""
        kept, seen = list[Option](), set[tuple[_Sums, ...]]()
        for option in ranked:
            if (sums := tuple(self._sums[option])) not in seen or option == (END_TURN,):
                kept.append(option)
                seen.update(sums[:length] for length in range(1, len(sums) + 1))
        return kept

    def _is_late(self) -> bool:
        return time.monotonic() > self._finder.deadline

    def _sorted(self, options: list[Option], fights: int, lead_weight: float) -> list[Option]:
        """By the same first fights. Those options that have yet to play them have all played as many.

        Of equals, the simplest comes first.
        """
        behind = [option for option in options if self._sums.setdefault(option, [_Sums()])[-1].fights < fights]
        if behind:
            start, size = self._sums[behind[0]][-1].fights, max(1, MAX_RESULTS // len(options))
            wins, leads = np.zeros(len(behind), np.int64), np.zeros(len(behind))
            for first in range(_FIRST_FIGHT + start, _FIRST_FIGHT + fights, size):
                won, lead = self._rollouts.play(behind, range(first, min(first + size, _FIRST_FIGHT + fights)))
                wins, leads = wins + won.sum(1), leads + lead.sum(1)
            for option, more_wins, more_lead in zip(behind, wins.tolist(), leads.tolist(), strict=True):
                last = self._sums[option][-1]
                self._sums[option].append(_Sums(fights, last.wins + more_wins, last.lead + more_lead))
        scores = {option: self._sums[option][-1].wins + lead_weight * self._sums[option][-1].lead for option in options}
        return sorted(options, key=lambda option: (-scores[option], self._finder.complexity(option)))


def select_varied(ranked: list[Option], count: int) -> list[Option]:
    """To list: the best few, the end of the turn, and the best for each other target, weapon and action.

    Of those that did no better than ending the turn, only attacks are listed, unless nothing did better.
    """
    ending = (END_TURN,)
    useful = list(itertools.takewhile(lambda option: option != ending, ranked))
    useful += [option for option in ranked[len(useful) :] if not useful or _main_action(option)[0] == ActionKind.ATTACK]
    chosen = {*useful[: (count + 1) // 3], ending}
    for length in 2, 3, None:
        seen = {_main_action(option)[:length] for option in chosen}
        for option in useful:
            if len(chosen) < count and (length is None or _main_action(option)[:length] not in seen):
                chosen.add(option)
                seen.add(_main_action(option)[:length])
    return [option for option in dict.fromkeys([*ranked, ending]) if option in chosen]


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


def _main_action(option: Option) -> tuple[int, int, int]:
    """The kind, target and slot of its first attack, or else of its first action that is no move."""
    return min(
        option, key=lambda step: (step.kind != ActionKind.ATTACK, step == END_TURN, step.kind == ActionKind.MOVE)
    )[:3]
