"""A map's steps, buckets, footprints and sight, against an exact computation that tries every segment."""

import functools
import itertools

import numpy as np
import pytest
from exact_geometry import STEPS, UNITS, ExactMap, meets, random_map

from fracas.v1.scenario_pb2 import Door, Map
from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.scenario.maps import enclosure, geometry_cache, raster, sight
from fracas_sim.scenario.maps.build_layout import field_layout, map_layout
from fracas_sim.scenario.maps.footprints import footprints_of
from support.heavy import heavy_except

SEEDS = range(25)


@functools.cache
def both(seed):
    given = random_map(seed)
    return map_layout(given, Cancel()), ExactMap(given)


def walled(width, height, *walls, **lists):
    return Map(
        width=width, height=height, walls=[{"x1": a, "y1": b, "x2": c, "y2": d} for a, b, c, d in walls], **lists
    )


@pytest.mark.parametrize("seed", heavy_except(SEEDS[:8], SEEDS))
def test_centres_steps_and_regions(seed):
    layout, exact = both(seed)
    squares, door_steps = list(exact.centres), []
    assert np.rint(layout.centres * UNITS).tolist() == [list(centre) for centre in exact.centres.values()]
    for number, (x, y) in enumerate(squares):
        steps = [((x, y), (x + dx, y + dy)) for dx, dy in STEPS]
        assert layout.steps[number] == sum(1 << d for d, step in enumerate(steps) if step in exact.steps)
        assert squares[layout.regions[number]] == min(exact.region((x, y)), key=squares.index)
        door_steps += [[number, d, door] for d, step in enumerate(steps) for door in exact.door_steps.get(step, [])]
    assert layout.door_steps.tolist() == door_steps


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bucket_lists_the_doors_and_walls_near_it(seed):
    layout, exact = both(seed)
    assert len(layout.bucket_starts) == 3 * 2 + 1
    for bucket, (top, left) in enumerate(itertools.product((0, 4), (0, 4, 8))):
        listed = layout.bucket_segments[layout.bucket_starts[bucket] : layout.bucket_starts[bucket + 1]].tolist()
        x1, y1, x2, y2 = (UNITS * edge for edge in (left, top, min(left + 4, 9), min(top + 4, 7)))
        sides = list(itertools.pairwise([(x1, y1), (x2, y1), (x2, y2), (x1, y2), (x1, y1)]))
        assert listed == sorted(set(listed))
        for number, (start, end) in enumerate(exact.doors + exact.walls):
            is_inside = x1 <= start[0] <= x2 and y1 <= start[1] <= y2
            in_1_cm, in_2_cm = (is_inside or any(meets(start, end, *s, gap) for s in sides) for gap in (100, 200))
            assert in_1_cm <= (number in listed) <= in_2_cm


@pytest.mark.parametrize(("seed", "size"), list(zip(SEEDS, itertools.cycle([2, 3, 2, 5, 8]))))
def test_footprints(seed, size):
    layout, exact = both(seed)
    found = footprints_of(layout, size)
    taken = [sum(1 << 8 * (y - at[1]) + x - at[0] for x, y in exact.taken(at, size)) for at in exact.centres]
    assert found.taken.tolist() == taken
    assert found.squeezes.tolist() == [exact.squeezes(at, size) for at in exact.centres]


def test_the_largest_body_takes_all_64_bits_on_an_open_field():
    layout = field_layout(-3, 5, 9, 8, Cancel())
    assert layout.centres[10].tolist() == [-1.5, 6.5]
    assert footprints_of(layout, 8).taken[:2].tolist() == [2**64 - 1] * 2
    assert np.flatnonzero(~footprints_of(layout, 8).squeezes).tolist() == [0, 1]


def test_sight_between_regions():
    answers = set()
    for layout, exact in map(both, SEEDS):
        squares, graph = list(exact.centres), enclosure.build_wall_graph(layout, Cancel())
        for pair in itertools.combinations(sorted(set(layout.regions[~layout.walled].tolist())), 2):
            here, there = (exact.region(squares[region]) for region in pair)
            sees = any(itertools.starmap(exact.sees, itertools.product(here, there)))
            assert sight.RegionSight(layout, Cancel()).may_see(*pair) == sees
            answers.add((sees, enclosure.are_sealed_apart(graph, *layout.centres[list(pair)])))
    assert answers == {(True, False), (False, True), (False, False)}


def test_sight_is_assumed_once_the_budget_is_spent(monkeypatch):
    layout = map_layout(walled(8, 4, (4, 0, 4, 4)), Cancel())
    assert not sight.RegionSight(layout, Cancel()).may_see(0, 4)
    monkeypatch.setattr(sight, "MAX_WORK", 0)
    assert sight.RegionSight(layout, Cancel()).may_see(0, 4)


def test_the_size_of_a_chunk_changes_nothing(monkeypatch):
    whole, _exact = both(3)
    geometry_cache.clear()
    monkeypatch.setattr(raster, "CHUNK", 5)
    chunked = map_layout(random_map(3), Cancel())
    assert chunked is not whole
    assert all(map(np.array_equal, whole, chunked))


def test_a_segment_that_runs_far_off_the_map_bars_only_what_it_crosses():
    layout = map_layout(walled(6, 1, (2, -1e6, 2, 1e6), (-1e6, -5, 1e6, -5)), Cancel())
    assert layout.regions.tolist() == [0, 0, 2, 2, 2, 2]
    assert layout.bucket_segments.tolist() == [0]


def test_the_same_geometry_gives_the_same_read_only_layout():
    given, changed = random_map(1), random_map(1)
    changed.doors[0].state = Door.STATE_OPEN
    changed.areas.add(name="hall")
    layout = map_layout(given, Cancel())
    assert map_layout(changed, Cancel()) is layout
    assert not layout.steps.flags.writeable
    changed.windows.insert(0, changed.walls.pop())
    assert map_layout(changed, Cancel()) is not layout


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 2), ("MAX_BYTES", 25_000)])
def test_the_cache_drops_the_least_recently_used(monkeypatch, limit, value):
    geometry_cache.clear()
    monkeypatch.setattr(geometry_cache, limit, value)
    first, second, _, _ = (field_layout(left, 0, 20, 20, Cancel()) for left in (1, 2, 1, 3))
    assert field_layout(1, 0, 20, 20, Cancel()) is first
    assert field_layout(2, 0, 20, 20, Cancel()) is not second


def test_laying_out_can_be_cancelled():
    cancel = Cancel()
    cancel.set()
    with pytest.raises(Cancelled):
        map_layout(random_map(1_000), cancel)
