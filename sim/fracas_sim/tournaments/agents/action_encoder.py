"""Serialises the legal actions of an observation, with their odds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fracas.v1.agent_pb2 import Observation
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.kernel.model.batch import DecodedAction, DecodedActions
from fracas_sim.kernel.model.menu import Option
from fracas_sim.kernel.model.state import Fight
from fracas_sim.tournaments.agents.action_messages import build_action
from fracas_sim.tournaments.agents.action_odds import OddsCalculator
from fracas_sim.tournaments.agents.fragments import FragmentCache, record_prefixes
from fracas_sim.tournaments.agents.situation import KINDS_WITH_ODDS, Situation, SituationReader
from fracas_sim.tournaments.lineups import Lineup


class ActionEncoder:
    def __init__(self, lineup: Lineup, menu: Sequence[Option], cache: FragmentCache) -> None:
        self._scenario, self._menu, self._cache = lineup.scenario_index, menu, cache
        self._has_odds = [option.kind in KINDS_WITH_ODDS for option in menu]
        self._has_wounds = lineup.encounter.rules.harm == HouseRules.HARM_STUN_AND_WOUNDS
        self._calculator = OddsCalculator(lineup.encounter, lineup.template)

    def encode(
        self, fight: Fight, decoded: DecodedActions, mask: NDArray[np.bool_], *observed: Sequence[int]
    ) -> list[bytes]:
        """`observed` is each combatant's carried damage, whether it is in cover, and its distance from the actor."""
        (legal,), cache, options, menu = mask.nonzero(), self._cache, decoded.options, self._menu
        fragments, reader, has_odds = [], None, self._has_odds
        for action_id, record in zip(legal.tolist(), record_prefixes(options)[legal].tolist(), strict=True):
            option, situation = menu[action_id], None
            if has_odds[action_id]:
                reader = reader or SituationReader(fight, self._has_wounds, *observed)
                situation = reader.read(option)
            # Without odds, the scenarios of a tournament share their fragments.
            key = action_id, option, record, situation, situation and self._scenario
            fragments.append(cache.get(key) or cache.store(key, self._build(action_id, options[action_id], situation)))
        return fragments

    def _build(self, action_id: int, decoded: DecodedAction, situation: Situation | None) -> Observation:
        option = self._menu[action_id]
        action = build_action(action_id, option, decoded)
        if situation and (odds := self._calculator.odds(option, situation)):
            action.odds.CopyFrom(odds)
        return Observation(actions=[action])
