"""Builds an agent's observations. They must not reveal the seed, dice, luck pools or anyone's orders."""

import ctypes
import itertools
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fracas.v1.agent_pb2 import CombatantView, Observation, WeaponView
from fracas.v1.scenario_pb2 import Area, Door, Square
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.observation_parts import split_common, split_map
from fracas_sim.kernel.model import batch
from fracas_sim.kernel.model.enums import ExitKind
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, SHIELD
from fracas_sim.kernel.model.state import Combatant, CombatantExtra, Fight
from fracas_sim.scenario.pack.parts import distinct_conditions
from fracas_sim.scenario.pack.unpack import unpack_state
from fracas_sim.tournaments.agents.action_messages import build_action
from fracas_sim.tournaments.lineups import Lineup

_MAX_CACHE_BYTES, _BYTES_PER_KEY = 8 << 20, 600
# A cache key covers each record up to `counts`. The later fields are not part of a `CombatantView`.
_COMBATANT_KEY_BYTES, _EXTRA_KEY_BYTES = (cast(Any, record).counts.offset for record in (Combatant, CombatantExtra))
_VIEW_FEATURES = [batch.CombatantFeature.CARRIED, batch.CombatantFeature.IN_COVER, batch.CombatantFeature.DISTANCE]


class FragmentCache(dict[tuple[object, ...], bytes]):
    """Serialised `Observation` fragments, each holding one combatant or one action.

    Building messages is most of an agent's cost to the server, and little changes from one decision to the next.
    Protobuf merges concatenated messages, so the fragments can simply be joined.
    """

    size = 0

    def store(self, key: tuple[object, ...], fragment: Observation) -> bytes:
        if self.size > _MAX_CACHE_BYTES:
            self.clear()
            self.size = 0
        self[key] = encoded = fragment.SerializeToString()
        self.size += len(encoded) + _BYTES_PER_KEY
        return encoded


class ObservationEncoder:
    def __init__(self, lineup: Lineup, fights: FightBatch, cache: FragmentCache) -> None:
        self._lineup, self._fights, self._encounter, self._cache = lineup, fights, lineup.encounter, cache
        self._labels = [entry.label for entry in lineup.encounter.combatants]
        self._conditions = list(distinct_conditions(lineup.encounter).values())

    def encode(self, slot: int, fight_id: int) -> bytes:
        """The serialised `Observation` of the fight in one slot of the batch."""
        (fight, decoded), features = self._fights.load(slot), self._fights.observations[slot]
        now, setup, bounds = fight.now, fight.setup, fight.now.bounds
        columns = split_common(features, setup.count)[1].T
        carried, covered, distances = columns[_VIEW_FEATURES].astype(int).tolist()
        actor = fight.combatants[fight.turn.actor]
        header = Observation(
            fight=fight_id,
            player=self._lineup.agents[actor.side],
            briefing=self._lineup.scenario_index,
            side=actor.side,
            actor=actor.index,
            round=now.round,
            points=actor.ap_left,
            free_metres=actor.free_metres,
            aim=actor.aim,
            attacks_left=fight.turn.attacks_left,
            extra_actions=fight.turn.extra_actions,
            safe_metres=fight.turn.safe_metres,
            quiet_rounds=int(features[batch.GlobalFeature.QUIET_ROUNDS]),
            order=fight.order[: setup.count],
            field=Area(min=Square(x=bounds.west, y=bounds.south), max=Square(x=bounds.east, y=bounds.north)),
            distances=distances,
            objectives_done=now.done[: setup.objective_count],
            luck_spent=now.tokens_spent[: setup.sides],
        )
        if self._encounter.arena:
            map_columns = split_map(features, setup.count, batch.MAP_FEATURES, len(fight.door_states))[0].T
            header.in_sight.extend((map_columns[batch.MapFeature.IN_SIGHT] > 0).tolist())
            header.walking_distances.extend(map_columns[batch.MapFeature.WALK].astype(int).tolist())
            header.doors.extend(map(Door.State.ValueType, fight.door_states))
        views = self._encode_combatants(fight, carried, covered)
        return b"".join([header.SerializeToString(), *views, *self._encode_actions(decoded, self._fights.masks[slot])])

    def _encode_combatants(self, fight: Fight, carried: list[int], covered: list[int]) -> list[bytes]:
        count, cache = fight.setup.count, self._cache
        keys = zip(
            itertools.repeat(self._lineup.scenario_index),
            _record_prefixes(fight.combatants, _COMBATANT_KEY_BYTES)[:count].tolist(),
            _record_prefixes(fight.extras, _EXTRA_KEY_BYTES)[:count].tolist(),
            _record_prefixes(fight.active_conditions)[:count].tolist() if self._conditions else itertools.repeat(None),
            *(fight.positions.x[:count], fight.positions.y[:count], carried, covered),
        )
        return [
            cache.get(key) or cache.store(key, Observation(combatants=[self._build_view(fight, index, *key[-2:])]))
            for index, key in enumerate(keys)
        ]

    def _encode_actions(self, decoded: batch.DecodedActions, mask: NDArray[np.bool_]) -> list[bytes]:
        (legal,), cache, options, menu = mask.nonzero(), self._cache, decoded.options, self._fights.menu
        records = _record_prefixes(options)[legal].tolist()
        keys = zip(itertools.repeat(self._lineup.scenario_index), legal.tolist(), records)
        return [
            cache.get(key)
            or cache.store(key, Observation(actions=[build_action(key[1], menu[key[1]], options[key[1]])]))
            for key in keys
        ]

    def _build_view(self, fight: Fight, index: int, carried: int, covered: int) -> CombatantView:
        combatant, extra = fight.combatants[index], fight.extras[index]
        member = self._encounter.combatants[index].member
        return CombatantView(
            side=combatant.side,
            at=Square(x=fight.positions.x[index], y=fight.positions.y[index]),
            health=combatant.health,
            full_health=extra.full_health,
            carried=carried,
            in_cover=covered > 0,
            state=unpack_state(self._encounter, fight, index, self._labels, self._conditions),
            armour=combatant.durability[ARMOUR] if member.armour.HasField("durability") else None,
            shield=combatant.durability[SHIELD] if member.shield.HasField("durability") else None,
            bullets=combatant.ammunition[BULLETS] if member.HasField("bullets") else None,
            weapons=[
                WeaponView(
                    usable=bool(combatant.usable >> slot & 1),
                    durability=combatant.durability[slot] if weapon.HasField("durability") else None,
                    shots=combatant.ammunition[slot] if weapon.HasField("shots") else None,
                    loaded=extra.loaded[slot] if weapon.HasField("clip") else None,
                )
                for slot, weapon in enumerate(member.weapons.items)
            ],
            ability_uses=[max(-1, uses) for uses in extra.uses[: len(member.abilities.items)]],
            grit=extra.grit,
            energy=extra.energy if member.supplies.HasField("energy") else None,
            plot_points=extra.plot_points,
            absent=extra.left == ExitKind.ABSENT,
            threshold=combatant.threshold,
        )


def _record_prefixes(records: Any, length: int | None = None) -> NDArray[Any]:
    """A view of the first `length` bytes of each record in a ctypes array, or by default of the whole record."""
    size = ctypes.sizeof(records._type_)
    return np.ndarray(len(records), f"V{length or size}", records, strides=size)
