"""Builds an agent's observations. They must not reveal the seed, dice, luck pools or anyone's orders."""

import itertools
from collections.abc import Hashable
from typing import Any, cast

from fracas.v1.agent_pb2 import Observation
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.observation_parts import split_common, split_map
from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.kernel.model.batch import MAP_FEATURES, CombatantFeature, MapFeature
from fracas_sim.kernel.model.state import Combatant, CombatantExtra, Fight, TurnState
from fracas_sim.scenario.pack.views import StateReader, read_progress
from fracas_sim.scenario.resolve.conditions import abilities_of
from fracas_sim.tournaments.agents.action_encoder import ActionEncoder
from fracas_sim.tournaments.agents.fragments import FragmentCache
from fracas_sim.tournaments.agents.record_keys import (
    RecordKeys,
    combatant_rows,
    fields_before,
    fight_row,
    whole_records,
)
from fracas_sim.tournaments.agents.situation import Observed
from fracas_sim.tournaments.lineups import Lineup

# The fields that a `CombatantView` may depend on. Those that last for one turn are in its key only while they count.
_NOT_IN_VIEW = "next", "previous", "place", "first_enemy", "orders", "carried_turn", "carried"
_COMBATANT_FIELDS = fields_before(Combatant, "counts", without=_NOT_IN_VIEW)
_EXTRA_FIELDS = fields_before(CombatantExtra, "counts", without=("abilities_turn", "spent_abilities"))
# With the turn order and the doors, all that `read_progress` reads and that can change.
_PROGRESS_FIELDS = (
    "turn.actor",
    *(f"now.{name}" for name in ("round", "last_attack", "last_progress", "bounds", "done", "tokens_spent")),
)
_TURN_KEY = slice(cast(Any, TurnState).has_acted.offset, cast(Any, TurnState).decision.offset)
_OBSERVED = [CombatantFeature.HEALTH, CombatantFeature.CARRIED, CombatantFeature.IN_COVER, CombatantFeature.DISTANCE]


class ObservationEncoder:
    def __init__(self, lineup: Lineup, fights: FightBatch, cache: FragmentCache) -> None:
        self._lineup, self._fights, self._cache, self._scenario = lineup, fights, cache, lineup.scenario_index
        self._reader, self._actions = StateReader(lineup.encounter), ActionEncoder(lineup, fights, cache)
        fight, scenario, count = fights.fight, lineup.encounter.scenario, fights.fight.setup.count
        self._count, self._has_turn_state = count, bool(scenario.ground) or any(abilities_of(scenario))
        self._view_keys = RecordKeys(fight, combatant_rows(_COMBATANT_FIELDS, _EXTRA_FIELDS, count))
        self._progress_keys = RecordKeys(fight, fight_row(_PROGRESS_FIELDS))
        # These are all live views, of the record or of the batch's observations.
        self._order, self._doors = bytes_of(fight.order, count), bytes_of(fight.door_states)
        self._conditions = whole_records(fight.active_conditions) if lineup.encounter.conditions.sources else None
        self._x, self._y = fight.positions.x, fight.positions.y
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
        key = self._scenario, *self._progress_keys.read(), self._order.tobytes(), self._doors.tobytes()
        if (encoded := self._cache.get(key)) is None:
            progress = read_progress(fight)
            progress.briefing, progress.side = self._scenario, actor.side
            encoded = self._cache.store(key, progress)
        return encoded

    def _encode_turn(self, fight: Fight, actor: Combatant) -> bytes:
        turn, left = fight.turn, (actor.index, actor.ap_left, actor.free_metres, actor.aim)
        conditions = bytes(cast(Any, fight.active_conditions[actor.index])) if turn.new_conditions else None
        key = self._scenario, left, bytes(cast(Any, turn))[_TURN_KEY], conditions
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
        count, cache, nothing = self._count, self._cache, itertools.repeat(None)
        states = zip(
            itertools.repeat(self._scenario),
            self._view_keys.read(),
            nothing if self._conditions is None else self._conditions.tolist(),
            _read_turn_state(fight) if self._has_turn_state else nothing,
            observed.carried,
        )
        keys = zip(states, self._x[:count], self._y[:count], observed.covered, strict=True)
        return [cache.get(key) or cache.store(key, self._build_view(fight, who, *key)) for who, key in enumerate(keys)]

    def _build_view(self, fight: Fight, who: int, state: Hashable, x: int, y: int, covered: int) -> Observation:
        fragment: Observation | None = self._cache.template(state)
        if fragment is None:
            fragment = Observation(combatants=[self._reader.read_combatant(fight, who)])
            self._cache.store_template(state, fragment, 8 * fragment.ByteSize())
        view = fragment.combatants[0]
        view.at.x, view.at.y, view.in_cover = x, y, covered > 0
        return fragment


def _read_turn_state(fight: Fight) -> list[tuple[int, int]]:
    """For each combatant, the abilities that it has used in this turn, and what its cover has soaked in it."""
    turn, extras = fight.turn.number, fight.extras[: fight.setup.count]
    return [
        (extra.spent_abilities * (extra.abilities_turn == turn), extra.soaked * (extra.soaked_turn == turn))
        for extra in extras
    ]
