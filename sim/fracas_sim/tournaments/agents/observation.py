"""Builds an agent's observations. They must not reveal the seed, dice, luck pools or anyone's orders."""

import itertools
from typing import Any, cast

from fracas.v1.agent_pb2 import CombatantView, Observation
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.observation_parts import split_common, split_map
from fracas_sim.kernel.model import batch
from fracas_sim.kernel.model.state import Combatant, CombatantExtra, Fight, TurnState
from fracas_sim.scenario.pack.views import StateReader, read_progress
from fracas_sim.scenario.resolve.conditions import abilities_of
from fracas_sim.tournaments.agents.action_encoder import ActionEncoder
from fracas_sim.tournaments.agents.fragments import FragmentCache, record_prefixes
from fracas_sim.tournaments.lineups import Lineup

# A cache key covers each record up to `counts`. The later fields are not part of a `CombatantView`.
_COMBATANT_KEY_BYTES, _EXTRA_KEY_BYTES = (cast(Any, record).counts.offset for record in (Combatant, CombatantExtra))
_TURN_KEY = slice(cast(Any, TurnState).has_acted.offset, cast(Any, TurnState).decision.offset)
_VIEW_FEATURES = [batch.CombatantFeature.CARRIED, batch.CombatantFeature.IN_COVER, batch.CombatantFeature.DISTANCE]


class ObservationEncoder:
    def __init__(self, lineup: Lineup, fights: FightBatch, cache: FragmentCache) -> None:
        self._lineup, self._fights, self._encounter, self._cache = lineup, fights, lineup.encounter, cache
        self._reader, self._has_conditions = StateReader(lineup.encounter), bool(lineup.encounter.conditions.sources)
        scenario = lineup.encounter.scenario
        self._has_turn_state = bool(scenario.ground) or any(abilities_of(scenario))
        self._actions = ActionEncoder(lineup, fights.menu, cache)

    def encode(self, slot: int, fight_id: int) -> bytes:
        """The serialised `Observation` of the fight in one slot of the batch."""
        (fight, decoded), features = self._fights.load(slot), self._fights.observations[slot]
        setup, actor = fight.setup, fight.combatants[fight.turn.actor]
        columns = split_common(features, setup.count)[1].T
        carried, covered, distances = columns[_VIEW_FEATURES].astype(int).tolist()
        header = read_progress(fight)
        header.fight, header.player, header.side = fight_id, self._lineup.agents[actor.side], actor.side
        header.briefing = self._lineup.scenario_index
        header.distances.extend(distances)
        if self._encounter.arena:
            map_columns = split_map(features, setup.count, batch.MAP_FEATURES, len(fight.door_states))[0].T
            header.in_sight.extend((map_columns[batch.MapFeature.IN_SIGHT] > 0).tolist())
            header.walking_distances.extend(map_columns[batch.MapFeature.WALK].astype(int).tolist())
        views = self._encode_combatants(fight, carried, covered)
        return b"".join(
            [
                header.SerializeToString(),
                self._encode_turn(fight, actor),
                *views,
                *self._actions.encode(fight, decoded, self._fights.masks[slot], carried, covered, distances),
            ]
        )

    def _encode_turn(self, fight: Fight, actor: Combatant) -> bytes:
        turn, left = fight.turn, (actor.index, actor.ap_left, actor.free_metres, actor.aim)
        conditions = bytes(cast(Any, fight.active_conditions[actor.index])) if turn.new_conditions else None
        key = self._lineup.scenario_index, left, bytes(cast(Any, turn))[_TURN_KEY], conditions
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

    def _encode_combatants(self, fight: Fight, carried: list[int], covered: list[int]) -> list[bytes]:
        count, cache = fight.setup.count, self._cache
        keys = zip(
            itertools.repeat(self._lineup.scenario_index),
            record_prefixes(fight.combatants, _COMBATANT_KEY_BYTES)[:count].tolist(),
            record_prefixes(fight.extras, _EXTRA_KEY_BYTES)[:count].tolist(),
            record_prefixes(fight.active_conditions)[:count].tolist()
            if self._has_conditions
            else itertools.repeat(None),
            _read_turn_state(fight) if self._has_turn_state else itertools.repeat(None),
            *(fight.positions.x[:count], fight.positions.y[:count], carried, covered),
        )
        return [
            cache.get(key) or cache.store(key, Observation(combatants=[self._build_view(fight, index, key[-1])]))
            for index, key in enumerate(keys)
        ]

    def _build_view(self, fight: Fight, index: int, covered: int) -> CombatantView:
        view = self._reader.read_combatant(fight, index)
        view.in_cover = covered > 0
        return view


def _read_turn_state(fight: Fight) -> list[tuple[bool, int]]:
    """For each combatant, whether it has used abilities in this turn, and what its cover has soaked in it."""
    turn, extras = fight.turn.number, fight.extras[: fight.setup.count]
    return [(extra.abilities_turn == turn, extra.soaked * (extra.soaked_turn == turn)) for extra in extras]
