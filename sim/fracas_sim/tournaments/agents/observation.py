"""Builds an agent's observations. They must not reveal the seed, dice, luck pools or anyone's orders."""

import operator
import struct
from typing import Any, cast

import numpy as np

from fracas.v1.agent_pb2 import Observation
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.observation_parts import split_common, split_map
from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.kernel.model.batch import MAP_FEATURES, CombatantFeature, MapFeature
from fracas_sim.kernel.model.state import Combatant, CombatantExtra, Fight, TurnState
from fracas_sim.scenario.pack.views import StateReader, read_progress
from fracas_sim.tournaments.agents.action_encoder import ActionEncoder
from fracas_sim.tournaments.agents.fragments import FragmentCache, FragmentKind, key_prefix
from fracas_sim.tournaments.agents.record_keys import RecordKeys, as_table, fields_before, rows_as_bytes
from fracas_sim.tournaments.agents.situation import Observed
from fracas_sim.tournaments.lineups import Lineup

_FOR_ONE_TURN = {  # Each counts only in the turn that the other field gives.
    "combatants.*.carried": "combatants.*.carried_turn",
    "extras.*.spent_abilities": "extras.*.abilities_turn",
    "extras.*.soaked": "extras.*.soaked_turn",
}
_NOT_IN_VIEW = "next", "previous", "place", "first_enemy", "orders"
# A view's key has its turns and their fields first, and its square last. No later field of a record is in a view.
_VIEW_FIELDS = (
    *_FOR_ONE_TURN.values(),
    *_FOR_ONE_TURN,
    *(f"combatants.*.{name}" for name in fields_before(Combatant, "counts") if name not in _NOT_IN_VIEW),
    *(f"extras.*.{name}" for name in fields_before(CombatantExtra, "counts")),
    "positions.x.*",
    "positions.y.*",
)
_SQUARE = struct.Struct("2i")
# With the turn order and the doors, all that `read_progress` reads and that can change.
_PROGRESS_FIELDS = (
    "turn.actor",
    *(f"now.{name}" for name in ("round", "last_attack", "last_progress", "bounds", "done", "tokens_spent")),
)
_LEFT = struct.Struct("4i")
_TURN_KEY = slice(cast(Any, TurnState).has_acted.offset, cast(Any, TurnState).decision.offset)
_OBSERVED = np.array([CombatantFeature[name] for name in ("HEALTH", "CARRIED", "IN_COVER", "DISTANCE")])


class ObservationEncoder:
    def __init__(self, lineup: Lineup, fights: FightBatch, cache: FragmentCache) -> None:
        self._lineup, self._fights, self._cache, self._scenario = lineup, fights, cache, lineup.scenario_index
        self._reader, self._actions = StateReader(lineup.encounter), ActionEncoder(lineup, fights, cache)
        fight, count = fights.fight, fights.fight.setup.count
        self._progress_prefix = key_prefix(FragmentKind.PROGRESS, self._scenario)
        self._turn_prefix = key_prefix(FragmentKind.TURN, self._scenario)
        self._view_prefix = np.array([FragmentKind.COMBATANT, self._scenario, 0], np.int32)
        self._progress_keys, self._view_keys = (
            RecordKeys(fight, _PROGRESS_FIELDS),
            RecordKeys(fight, _VIEW_FIELDS, count),
        )
        # These are all live views: of that table, of the record, or of the batch's observations.
        self._turns, self._for_one_turn = self._view_keys.table[:, :3], self._view_keys.table[:, 3:6]
        self._order, self._doors = bytes_of(fight.order, count), bytes_of(fight.door_states)
        self._conditions = None
        if lineup.encounter.conditions.sources:
            self._conditions = rows_as_bytes(as_table(fight.active_conditions))
        self._features = split_common(fights.observations, count)[1].swapaxes(1, 2)
        self._map_features = None
        if lineup.encounter.arena:
            self._map_features = split_map(fights.observations, count, MAP_FEATURES, len(fight.door_states))[0]

    def encode(self, slot: int, fight_id: int) -> bytes:
        """The serialised `Observation` of the fight in one slot of the batch."""
        fight, _decoded = self._fights.load(slot)
        actor = fight.combatants[fight.turn.actor]
        observed = Observed(*self._features[slot].take(_OBSERVED, 0).astype(int).tolist())
        header = Observation(fight=fight_id, player=self._lineup.agents[actor.side], distances=observed.distances)
        if self._map_features is not None:
            columns = self._map_features[slot].T
            header.in_sight.extend((columns[MapFeature.IN_SIGHT] > 0).tolist())
            header.walking_distances.extend(columns[MapFeature.WALK].astype(int).tolist())
        return b"".join(
            [
                header.SerializeToString(),
                self._encode_progress(fight, actor),
                self._encode_turn(fight, actor),
                *self._encode_combatants(fight, observed),
                *self._actions.encode(self._fights.masks[slot], observed),
            ]
        )

    def _encode_progress(self, fight: Fight, actor: Combatant) -> bytes:
        self._progress_keys.load()
        key = b"".join([self._progress_prefix, *self._progress_keys.keys(), self._order, self._doors])
        if (encoded := self._cache.get(key)) is None:
            progress = read_progress(fight)
            progress.briefing, progress.side = self._scenario, actor.side
            encoded = self._cache.store(key, progress)
        return encoded

    def _encode_turn(self, fight: Fight, actor: Combatant) -> bytes:
        turn, left = fight.turn, _LEFT.pack(actor.index, actor.ap_left, actor.free_metres, actor.aim)
        conditions = bytes(cast(Any, fight.active_conditions[actor.index])) if turn.new_conditions else b""
        key = b"".join([self._turn_prefix, left, bytes(cast(Any, turn))[_TURN_KEY], conditions])
        return self._cache.get(key) or self._cache.store(
            key,
            Observation(
                points=actor.ap_left,
                free_metres=actor.free_metres,
                aim=actor.aim,
                attacks_left=turn.attacks_left,
                extra_actions=turn.extra_actions,
                safe_metres=turn.safe_metres,
                turn=self._reader.read_turn(fight),
            ),
        )

    def _encode_combatants(self, fight: Fight, observed: Observed) -> list[bytes]:
        self._view_keys.load()
        self._for_one_turn *= self._turns == fight.turn.number
        self._turns[...] = self._view_prefix  # The turns are no longer needed.
        if any(observed.covered):
            self._turns[:, 2] = observed.covered
        states, cache = self._view_keys.keys(), self._cache
        keys = states if self._conditions is None else list(map(operator.add, states, self._conditions.tolist()))
        fragments = list(map(cache.get, keys))
        if not all(fragments):
            for who in [who for who, fragment in enumerate(fragments) if not fragment]:
                view = self._build_view(fight, who, keys[who], len(states[who]) - _SQUARE.size, observed.covered[who])
                fragments[who] = cache.store(keys[who], view)
        return cast(list[bytes], fragments)

    def _build_view(self, fight: Fight, who: int, key: bytes, square_at: int, covered: int) -> Observation:
        template_key = key[:square_at] + key[square_at + _SQUARE.size :]
        fragment: Observation | None = self._cache.template(template_key)
        if fragment is None:
            fragment = Observation()
            self._reader.read_combatant(fight, who, view := fragment.combatants.add())
            view.in_cover = covered > 0
            return self._cache.store_template(template_key, fragment, 8 * fragment.ByteSize())
        at = fragment.combatants[0].at
        at.x, at.y = _SQUARE.unpack_from(key, square_at)
        return fragment
