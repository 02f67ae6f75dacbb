"""Serialises the legal actions of an observation, with their odds."""

import hashlib
from collections.abc import Hashable
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fracas.v1.agent_pb2 import Action, Observation
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.tournaments.agents.action_messages import build_action, update_action
from fracas_sim.tournaments.agents.action_odds import Harm, OddsCalculator
from fracas_sim.tournaments.agents.fragments import FragmentCache
from fracas_sim.tournaments.agents.record_keys import whole_records
from fracas_sim.tournaments.agents.situation import KINDS_WITH_ODDS, Observed, SituationReader
from fracas_sim.tournaments.lineups import Lineup


class _Template(NamedTuple):
    fragment: Observation
    action: Action  # The one in `fragment`.
    harm: Harm | None


class ActionEncoder:
    """For the decision that a batch has last loaded."""

    def __init__(self, lineup: Lineup, fights: FightBatch, cache: FragmentCache) -> None:
        self._menu, self._options, self._cache = fights.menu, fights.decoded.options, cache
        self._records, self._reader = whole_records(self._options), SituationReader(fights.fight, lineup)
        self._calculator = OddsCalculator(lineup.encounter, lineup.template)
        self._has_odds = np.array([option.kind in KINDS_WITH_ODDS for option in self._menu])
        # An action without odds is the same in every scenario that has this menu.
        self._layout = hashlib.blake2b(bytes_of(fights.fight.batch.menu.options), digest_size=16).digest()

    def encode(self, mask: NDArray[np.bool_], observed: Observed) -> list[bytes]:
        (legal,), cache = mask.nonzero(), self._cache
        ids: list[int] = legal.tolist()
        contexts: list[tuple[Hashable, int, int]] = [(self._layout, 0, 0)] * len(ids)
        if places := self._has_odds.take(legal).nonzero()[0].tolist():
            options = [self._menu[ids[place]] for place in places]
            for place, context in zip(places, self._reader.keys(options, observed), strict=True):
                contexts[place] = context
        keys = list(zip(ids, self._records.take(legal).tolist(), contexts, strict=True))
        fragments = list(map(cache.get, keys))
        if not all(fragments):
            for place in [place for place, fragment in enumerate(fragments) if not fragment]:
                fragments[place] = cache.store(keys[place], self._build(ids[place], *contexts[place], observed))
        return cast(list[bytes], fragments)

    def _build(self, action_id: int, situation: Hashable, health: int, carried: int, observed: Observed) -> Observation:
        cache, key = self._cache, (action_id, situation)
        fragment, action, harm = cache.template(key) or self._store_template(key, action_id, observed)
        update_action(action, self._menu[action_id], self._options[action_id])
        if harm:
            harm.write(action.odds, health, carried)
        return fragment

    def _store_template(self, key: Hashable, action_id: int, observed: Observed) -> _Template:
        option, harm = self._menu[action_id], None
        fragment = Observation(actions=[build_action(action_id, option, self._options[action_id])])
        action = fragment.actions[0]
        situation = self._reader.read(option, observed) if option.kind in KINDS_WITH_ODDS else None
        if situation and (odds := self._calculator.odds(option, situation)):
            action.odds.hit, harm = odds
        size = 8 * len(harm.odds.at_least) if harm else 0
        return self._cache.store_template(key, _Template(fragment, action, harm), size)
