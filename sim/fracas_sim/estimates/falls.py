"""Where people fell. The tally has no squares, so the run's first fights are played again to find them."""

import heapq
from collections.abc import Generator

from fracas.v1.estimate_pb2 import Falls
from fracas.v1.scenario_pb2 import Area, Square
from fracas.v1.simulator_pb2 import EstimateRequest
from fracas.v1.study_pb2 import Study
from fracas_sim.execution.falls_work import FallCounts, FallsWork
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.totals import Totals
from fracas_sim.execution.work import FightRange
from fracas_sim.kernel.model.enums import Style
from fracas_sim.kernel.model.state import Fight
from fracas_sim.planning.encounters import Planned
from fracas_sim.planning.games import turn_cost
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import roster

MAX_FIGHTS = 1_000
MAX_SQUARES = 10_000  # With the largest map, an estimate is still well under gRPC's 4 MB.
MAX_TURNS = 1_000_000  # As they count toward a plan's effort: about a second's work.
MIN_SHARE = 0.1  # Of the run's fights. However expensive they are, this adds little to the run's own time.

_ROUNDS_PER_ROLLOUT = 3  # Roughly. Those who search play many turns for each of their own.
_SQUARE_BYTES, _MAP_SQUARE_BYTES, _START_BYTES = 34, 16, 40  # At most, for one entry. A start also has its label.


def are_wanted(request: EstimateRequest | Study, encounter: Encounter) -> bool:
    return request.falls if request.HasField("falls") else encounter.scenario.HasField("map")


def share_of_work(fights: int) -> float:
    """For a progress bar: roughly the part of a run of that many fights that goes on playing them again."""
    return min(fights, MAX_FIGHTS) / (fights + min(fights, MAX_FIGHTS))


def max_bytes(encounter: Encounter, fights: int) -> int:
    """An upper bound on the message's size."""
    falls, squares = _describe_place(encounter), min(MAX_SQUARES, min(fights, MAX_FIGHTS) * len(encounter.combatants))
    on_map = falls.map.width * falls.map.height * len(encounter.scenario.sides)
    counts = min(squares, on_map) * _MAP_SQUARE_BYTES if on_map else squares * _SQUARE_BYTES
    starts = sum(_START_BYTES + len(entry.label.encode()) for entry in encounter.combatants)
    return falls.ByteSize() + counts + starts + 2 * _SQUARE_BYTES


def count_falls(runner: Runner, planned: Planned, seed: int, totals: Totals) -> Generator[float, None, Falls]:
    """`totals` are those of the whole run. Yields the fraction that is done."""
    fights, counts = _fights_to_count(planned.template, totals), None
    work = FallsWork(planned.encounter.scenario.SerializeToString(), seed, planned.template)
    for report in runner.play([FightRange(work, 0, fights)]):
        if report.error:
            raise report.error
        counts = report.sums
        yield counts.fights / fights if counts else 0.0
    assert counts is not None
    return _to_message(planned, counts)


def _fights_to_count(fight: Fight, totals: Totals) -> int:
    """It depends on counts and never on a clock, so every machine gives the same answer."""
    fights, count, skipped = totals.stop, fight.setup.count, fight.setup.first_round - 1
    rounds = sum((last - skipped) * times for last, times in enumerate(totals.decode().rounds))
    rollouts = sum(fresh.orders.rollouts for fresh in fight.fresh if fresh.orders.style == Style.LOOKAHEAD)
    turns = max(1, rounds) * count * (1 + rollouts * _ROUNDS_PER_ROLLOUT) * turn_cost(fight)
    return min(fights, MAX_FIGHTS, max(1, int(MIN_SHARE * fights), int(fights * MAX_TURNS / turns)))


def _describe_place(encounter: Encounter) -> Falls:
    scenario, layout = encounter.scenario, encounter.arena.map if encounter.arena else None
    return Falls(map=layout, ground=scenario.ground, tasks=roster.tasks_of(scenario))


def _to_message(planned: Planned, counted: FallCounts) -> Falls:
    encounter, arena = planned.encounter, planned.encounter.arena
    falls, (west, south, east, north) = _describe_place(encounter), counted.bounds
    falls.fights = counted.fights
    falls.field.CopyFrom(Area(min=Square(x=west, y=south), max=Square(x=east, y=north)))
    for who, (entry, (x, y)) in enumerate(zip(encounter.combatants, counted.starts, strict=True)):
        fresh, size = planned.template.fresh[who], arena.sizes[who] if arena else 1
        is_present = fresh.health and not planned.template.stat_blocks[who].starts_absent
        if is_present and not (arena and who in arena.door_objects):
            falls.starts.add(label=entry.label, side=entry.side, at=Square(x=x, y=y), size=size, object=fresh.is_object)
    likeliest = heapq.nsmallest(MAX_SQUARES, counted.counts.items(), key=lambda item: (-item[1], item[0]))
    for (side, x, y), count in likeliest:
        falls.squares.add(at=Square(x=x, y=y), side=side, count=count)
    falls.unlisted = counted.counts.total() - sum(count for _key, count in likeliest)
    return falls
