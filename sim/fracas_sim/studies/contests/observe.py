"""What an agent is told. Nothing here reads the seed, the dice, a luck pool or anyone's orders."""

import ctypes
import itertools
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fracas.v1.agent_pb2 import Action, Briefing, CombatantSheet, CombatantView, Observation, WeaponView
from fracas.v1.scenario_pb2 import Area, Square
from fracas_sim.kernel.codes import Verb
from fracas_sim.kernel.seats import CLOCK, COLUMNS, Clock, Column, Spelling, Spelt
from fracas_sim.kernel.sheets import ARMOUR, BULLETS, FISTS, MUTATION, SHIELD
from fracas_sim.kernel.state import Body, Extra, Fight
from fracas_sim.run.table import Kind, Table
from fracas_sim.scenario.pack_parts import distinct_conditions
from fracas_sim.studies.contests.lineups import Lineup
from fracas_sim.studies.snapshot import state_of

_KINDS = {
    verb.value: Action.Kind.Value("KIND_USE_ABILITY" if verb == Verb.USE else f"KIND_{verb.name}")
    for verb in Verb
    if verb not in (Verb.UNDECIDED, Verb.OPEN_TURN)
}
_REMEMBERED_BYTES, _BYTES_OF_A_KEY = 8 << 20, 600
_BODY, _EXTRA = (cast(Any, part).counts.offset for part in (Body, Extra))  # Only tallies and guesses come after.


def brief(lineup: Lineup) -> Briefing:
    encounter = lineup.encounter
    briefing = Briefing(index=lineup.place, scenario=encounter.scenario, rules=encounter.rules)
    for side in briefing.scenario.sides:
        side.ClearField("tactics")
        side.ClearField("luck_tokens")
        for member in side.members:
            member.ClearField("tactics")
    sides = enumerate(encounter.scenario.sides)
    places = [place for _, side in sides for place, member in enumerate(side.members) for _ in range(member.count or 1)]
    for seat, place in zip(encounter.seats, places, strict=True):
        briefing.combatants.append(CombatantSheet(label=seat.label, side=seat.side, member=place))
    return briefing


class Parts(dict[tuple[object, ...], bytes]):
    """Combatants and actions that have been written, each as the bytes of an observation that holds it alone.

    Building messages is most of an agent's cost to the server, and little changes from one decision to the next.
    Such bytes join end to end.
    """

    size = 0

    def keep(self, key: tuple[object, ...], part: Observation) -> bytes:
        if self.size > _REMEMBERED_BYTES:
            self.clear()
            self.size = 0
        self[key] = written = part.SerializeToString()
        self.size += len(written) + _BYTES_OF_A_KEY
        return written


class Observer:
    """Writes the observations of one table."""

    def __init__(self, lineup: Lineup, table: Table, parts: Parts) -> None:
        self._lineup, self._table, self._encounter = lineup, table, lineup.encounter
        self._labels = [seat.label for seat in lineup.encounter.seats]
        self._conditions = list(distinct_conditions(lineup.encounter).values())
        self._parts = parts

    def observe(self, seat: int, handle: int) -> bytes:
        """A serialised `Observation`."""
        (fight, spelling), sight = self._table.load(seat), self._table.sights[seat]
        now, setup, edges = fight.now, fight.setup, fight.now.edges
        columns = sight[CLOCK:].reshape(-1, COLUMNS).T
        carried, covered, distances = columns[[Column.CARRIED, Column.IN_COVER, Column.DISTANCE]].astype(int).tolist()
        side = fight.bodies[now.actor].side
        head = Observation(
            fight=handle,
            player=self._lineup.agents[side],
            briefing=self._lineup.place,
            side=side,
            actor=now.actor,
            round=now.round,
            points=now.ap,
            free_metres=now.free_metres,
            aim=now.aim,
            quiet_rounds=int(sight[Clock.QUIET_ROUNDS]),
            order=fight.field.order[: setup.count],
            field=Area(min=Square(x=edges.west, y=edges.south), max=Square(x=edges.east, y=edges.north)),
            distances=distances,
            objectives_done=now.done[: setup.objective_count],
            luck_spent=now.tokens_spent[: setup.sides],
        )
        views = self._views(fight, carried, covered)
        return b"".join([head.SerializeToString(), *views, *self._actions(spelling, self._table.masks[seat])])

    def _views(self, fight: Fight, carried: list[int], covered: list[int]) -> list[bytes]:
        count, parts = fight.setup.count, self._parts
        keys = zip(
            itertools.repeat(self._lineup.place),
            _heads(fight.bodies, _BODY)[:count].tolist(),
            _heads(fight.extras, _EXTRA)[:count].tolist(),
            _heads(fight.afflictions)[:count].tolist() if self._conditions else itertools.repeat(None),
            *(fight.field.x[:count], fight.field.y[:count], carried, covered),
        )
        return [
            parts.get(key) or parts.keep(key, Observation(combatants=[self._view(fight, who, *key[-2:])]))
            for who, key in enumerate(keys)
        ]

    def _actions(self, spelling: Spelling, mask: NDArray[np.bool_]) -> list[bytes]:
        (legal,), parts = mask.nonzero(), self._parts
        keys = zip(itertools.repeat(self._lineup.place), legal.tolist(), _heads(spelling.options)[legal].tolist())
        return [
            parts.get(key) or parts.keep(key, Observation(actions=[self._action(key[1], spelling.options[key[1]])]))
            for key in keys
        ]

    def _view(self, fight: Fight, who: int, carried: int, covered: int) -> CombatantView:
        body, extra, member = fight.bodies[who], fight.extras[who], self._encounter.seats[who].member
        return CombatantView(
            side=body.side,
            at=Square(x=fight.field.x[who], y=fight.field.y[who]),
            health=body.health,
            full_health=extra.full_health,
            carried=carried,
            in_cover=covered > 0,
            state=state_of(self._encounter, fight, who, self._labels, self._conditions),
            armour=body.durability[ARMOUR] if member.armour.HasField("durability") else None,
            shield=body.durability[SHIELD] if member.shield.HasField("durability") else None,
            bullets=body.ammunition[BULLETS] if member.HasField("bullets") else None,
            weapons=[
                WeaponView(
                    usable=bool(body.usable >> slot & 1),
                    durability=body.durability[slot] if weapon.HasField("durability") else None,
                    shots=body.ammunition[slot] if weapon.HasField("shots") else None,
                )
                for slot, weapon in enumerate(member.weapons.items)
            ],
            ability_uses=[max(-1, uses) for uses in extra.uses[: len(member.abilities.items)]],
            grit=extra.grit,
            energy=extra.energy if member.supplies.HasField("energy") else None,
        )

    def _action(self, number: int, spelt: Spelt) -> Action:
        (kind, target, slot), decision = self._table.menu[number], spelt.action
        action = Action(id=number, kind=_KINDS[decision.verb], cost=spelt.cost, target=target)
        if decision.verb == Verb.MOVE:
            action.toward.x, action.toward.y, action.metres = decision.x, decision.y, decision.metres
        if kind is Kind.APPROACH:
            action.kind = Action.KIND_APPROACH
        if slot is None:
            return action
        if kind in (Kind.ATTACK, Kind.APPROACH, Kind.SEIZE):
            action.weapon = -1 if slot == FISTS else slot
        elif kind is Kind.USE:
            action.ability = -1 if slot == MUTATION else slot
        elif kind in (Kind.WORK, Kind.TO_TASK):
            action.objective = slot
        return action


def _heads(records: Any, length: int | None = None) -> NDArray[Any]:
    """The first bytes of each of an array of records, or all of them."""
    size = ctypes.sizeof(records._type_)
    return np.ndarray(len(records), f"V{length or size}", records, strides=size)
