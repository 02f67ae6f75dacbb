"""A thread's tables of sight and walking distance are only caches, so what they hold never changes a result."""

import json

import pytest

from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.model.enums import Status
from fracas_sim.kernel.model.maps import map_tables
from support.heavy import heavy_except
from support.legal_maps import legal_map_scenario
from support.records import packed, tally_of

FIGHTS = 30
LOCK = {"difficulty": 7}
# Wider than a near table, with more squares to start from than there are far tables, and with locks that get opened.
HALLS = {
    "round_limit": 30,
    "map": {
        "width": 100,
        "height": 12,
        "walls": [[x, top, x, bottom] for x in range(10, 100, 10) for top, bottom in ((0, 2), (3, 9), (10, 12))],
        "doors": [{"line": [x, y, x, y + 1], "lock": LOCK} for x in range(10, 100, 10) for y in (2, 9)],
    },
    "sides": [
        {
            "tactics": "tactical",
            "members": [
                {"at": [x, 5], "count": 3, "weapons": [{"damage": "1d8"}]},
                {"at": [x, 8], "count": 2, "weapons": [{"damage": "1d6", "range": 50}]},
            ],
        }
        for x in (2, 97)
    ],
}


def new_tables(scenario):
    record = packed(scenario)
    return map_tables.TablesByThread(len(record.map.cells), has_locks=True)


def tally_with(tables, scenario):
    record = packed(scenario, FIGHTS)
    record.map.tables = tables
    assert loader.play(record) == Status.DONE
    return tally_of(record)


def check_tables(scenario, monkeypatch):
    """Returns the tables that had room for all."""
    large = new_tables(scenario)
    cold, warm = tally_with(large, scenario), tally_with(large, scenario)
    monkeypatch.setattr(map_tables, "MAX_NEAR_TABLES", 2)
    small = new_tables(scenario)
    assert len(small.get()[0].near) == 2
    assert cold == warm == tally_with(small, scenario) == tally_with(small, scenario)
    return large.get()[0]


@pytest.mark.parametrize("seed", heavy_except(range(4), range(20)))
def test_results_are_identical_with_tables_that_are_cold_warm_or_constantly_reused(seed, monkeypatch):
    text = json.dumps(legal_map_scenario(seed))
    check_tables(text.replace('"style": "random"', '"style": "tactical"'), monkeypatch)


@pytest.mark.heavy
def test_so_they_are_on_a_map_that_is_larger_than_a_table(monkeypatch):
    tables = check_tables(json.dumps(HALLS), monkeypatch)
    assert sum(key.cell != 0 for key in tables.near_keys) > 2
    assert all(key.cell for key in tables.far_keys)
