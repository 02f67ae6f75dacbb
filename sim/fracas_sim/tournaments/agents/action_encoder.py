"""Serialises the legal actions of an observation, with their odds."""

import struct
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fracas.v1.agent_pb2 import Action, Observation
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.tournaments.agents.action_messages import build_action, update_action
from fracas_sim.tournaments.agents.action_odds import Harm, OddsCalculator
from fracas_sim.tournaments.agents.fragments import FragmentCache, FragmentKind
from fracas_sim.tournaments.agents.record_keys import WORD, as_table, rows_as_bytes
from fracas_sim.tournaments.agents.situation import KINDS_WITH_DAMAGE, Observed, SituationReader
from fracas_sim.tournaments.lineups import Lineup

_ID_BYTES = 3 * WORD  # The start of an action's key: its kind of fragment, its menu and its id.
_HEALTH = struct.Struct("2i")  # The end of the key of one that may do damage: its target's health and carried damage.


class _Template(NamedTuple):
    fragment: Observation
    action: Action  # The one in `fragment`.
    harm: Harm | None


class ActionEncoder:
    """For the decision that a batch has last loaded."""

    def __init__(self, lineup: Lineup, fights: FightBatch, cache: FragmentCache) -> None:
        self._menu, self._options, self._cache = fights.menu, fights.decoded.options, cache
        self._reader, self._decoded = SituationReader(fights.fight, lineup, self._menu), as_table(self._options)
        self._calculator = OddsCalculator(lineup.encounter, lineup.template)
        # An action without odds is the same in every scenario that has this menu.
        menu_number = cache.menu_number(bytes_of(fights.fight.batch.menu.options))
        table = np.empty((len(self._menu), _ID_BYTES // WORD + self._decoded.shape[1]), np.int32)
        table[:, :2], table[:, 2] = (FragmentKind.ACTION, menu_number), np.arange(len(table))
        self._keys, self._decoded_columns = rows_as_bytes(table), table[:, _ID_BYTES // WORD :]

    def encode(self, mask: NDArray[np.bool_], observed: Observed) -> list[bytes]:
        (legal,), cache, menu = mask.nonzero(), self._cache, self._menu
        self._decoded_columns[...] = self._decoded
        ids, keys = legal.tolist(), self._keys.take(legal).tolist()
        places = self._reader.may_have_odds().take(legal).nonzero()[0].tolist()
        situations = dict(zip(places, self._reader.keys([menu[ids[place]] for place in places], observed), strict=True))
        for place, situation in situations.items():
            if (option := menu[ids[place]]).kind in KINDS_WITH_DAMAGE:
                target = option.target or 0
                situation += _HEALTH.pack(observed.health[target], observed.carried[target])
            keys[place] += situation
        fragments = list(map(cache.get, keys))
        if not all(fragments):
            for place in [place for place, fragment in enumerate(fragments) if not fragment]:
                template_key = keys[place][:_ID_BYTES] + situations.get(place, b"")
                fragments[place] = cache.store(keys[place], self._build(ids[place], template_key, observed))
        return cast(list[bytes], fragments)

    def _build(self, action_id: int, key: bytes, observed: Observed) -> Observation:
        option = self._menu[action_id]
        if template := self._cache.template(key):
            update_action(template.action, option, self._options[action_id])
        fragment, action, harm = template or self._store_template(key, action_id, observed)
        if harm:
            harm.write(action.odds, observed.health[option.target or 0], observed.carried[option.target or 0])
        return fragment

    def _store_template(self, key: bytes, action_id: int, observed: Observed) -> _Template:
        option, harm = self._menu[action_id], None
        fragment = Observation(actions=[build_action(action_id, option, self._options[action_id])])
        action = fragment.actions[0]
        situation = self._reader.read(option, observed) if len(key) > _ID_BYTES else None
        if situation and (odds := self._calculator.odds(option, situation)):
            action.odds.hit, harm = odds
        size = 8 * len(harm.odds.at_least) if harm else 0
        return self._cache.store_template(key, _Template(fragment, action, harm), size)
