"""Squares, steps and sight on a map, and maps from a file."""

import json

import pytest

import fracas_sim
from support.small_fights import each_turn, event_kinds, event_subjects, events_of, with_side
from support.small_maps import (
    DIVIDING_WALLS,
    dummy,
    fighter,
    map_fight,
    move_costs,
    room,
    script,
    shooter,
    shoved_to,
    squares_walked,
)
from support.vtt_files import points, vtt

STAND_AND_ATTACK = script({"when": "target is in sight", "do": "attack with weapon 1"})


def shoots(spec, one, other):
    return "attacked" in event_kinds(map_fight(spec, shooter(*one), dummy(*other), STAND_AND_ATTACK), "Hero")


@pytest.mark.parametrize(("end", "is_seen"), [(2.6, False), (2.5, False), (2.4991, False), (2.4989, True)])
def test_m1_a_line_meets_a_wall_that_comes_within_1_mm(end, is_seen):
    """The line between the centres is y = 2.5."""
    assert shoots(room(walls=[[5, 0, 5, end]]), (1, 2), (8, 2)) == is_seen


@pytest.mark.parametrize(("x", "seen_from"), [(4.5, 8), (4.5009, 8), (4.5012, 1), (4.56, 1), (4.4, 8)])
def test_m1_a_centre_on_a_wall_falls_on_the_side_of_greater_x(x, seen_from):
    spec = room(walls=[[x, 0, x, 5]])
    assert [start for start in (1, 8) if shoots(spec, (start, 2), (4, 2))] == [seen_from]


def test_m1_a_centre_on_a_level_wall_falls_on_the_side_of_greater_y():
    assert [y for y in (0, 5) if shoots(room(walls=[[0, 2.5, 9, 2.5]]), (3, y), (3, 2))] == [5]


@pytest.mark.parametrize(("doors", "is_seen"), [([], False), ([{"line": [1.5, 2.4, 1.5, 2.6], "state": "open"}], True)])
def test_m1_an_open_door_moves_a_centre_too(doors, is_seen):
    """From y = 2.52 the line is still at 2.519 where it passes the wall's end."""
    assert shoots(room(walls=[[2, 0, 2, 2.51]], doors=doors), (1, 2), (8, 2)) == is_seen


def test_m2_nobody_cuts_a_corner():
    """The diagonal steps into and out of the doorway would touch its posts."""
    scenario = map_fight(room(walls=DIVIDING_WALLS), fighter(4, 1), dummy(9, 5), script("move to 5, 1"))
    assert squares_walked(scenario) == [(4, 2), (5, 2), (5, 1)]


@pytest.mark.parametrize(("kind", "metres"), [("walls", 7), ("windows", 7), ("doors", 1)])
def test_m2_a_wall_or_a_window_bars_a_step_and_an_open_door_does_not(kind, metres):
    """The way round is 3 m down, 1 m across and 3 m up."""
    line = {"line": [5, 0, 5, 3], "state": "open"} if kind == "doors" else [5, 0, 5, 3]
    assert move_costs(map_fight(room(**{kind: [line]}), fighter(4, 0), dummy(9, 5), script("move to 5, 0"))) == [metres]


def test_m2_g2_a_way_goes_round_difficult_ground_if_that_is_cheaper():
    mud = [{"kind": "difficult", "min": [2, 0], "max": [5, 0]}]
    assert move_costs(map_fight(room(10, 2), fighter(0, 0), dummy(8, 0), ground=mud)) == [7]
    assert move_costs(map_fight(room(10, 1), fighter(0, 0), dummy(7, 0), ground=mud)) == [6 + 4]


def pushed(spec, pusher, victim, **effect):
    user = fighter(*pusher, abilities=[each_turn(range=9, **effect)])
    return shoved_to(map_fight(spec, user, dummy(*victim), script("end turn")))


@pytest.mark.parametrize(
    ("parts", "x"),
    [
        ({}, 9),
        ({"walls": [[5, 0, 5, 4]]}, 4),
        ({"windows": [[5, 0, 5, 4]]}, 4),
        ({"doors": [{"line": [5, 0, 5, 4]}]}, 4),
        ({"doors": [{"line": [5, 0, 5, 4], "state": "open"}]}, 9),
    ],
)
def test_m2_a_push_stops_before_a_step_that_is_barred(parts, x):
    assert pushed(room(**parts), (1, 2), (2, 2), push=20) == [(x, 2)]


def test_m2_a_pull_stops_at_a_window():
    assert pushed(room(windows=[[5, 0, 5, 4]]), (1, 2), (8, 2), pull=20) == [(5, 2)]


def test_m2_a_diagonal_push_stops_at_the_edge_of_the_map():
    assert pushed(room(), (1, 2), (2, 3), push=5) == [(4, 5)]


def test_m2_c14_fleeing_goes_to_an_edge_that_can_be_reached():
    """The top edge is 1 m away, behind a wall. The left edge is 3 m away."""
    scenario = map_fight(room(12, 9, walls=[[0, 1, 12, 1]]), fighter(3, 1), dummy(11, 8), script("flee"))
    assert (move_costs(scenario), squares_walked(scenario)[-1][0]) == ([3], 0)
    assert fracas_sim.estimate(scenario, fights=10).sides[0].members[0].fled.value == 1


@pytest.mark.parametrize(
    ("parts", "is_seen"),
    [
        ({"walls": [[5, 0, 5, 4]]}, False),
        ({"solid": [{"min": [5, 2], "max": [5, 2]}]}, False),
        ({"doors": [{"line": [5, 0, 5, 4]}]}, False),
        ({"doors": [{"line": [5, 0, 5, 4], "state": "locked"}]}, False),
        ({"doors": [{"line": [5, 0, 5, 4], "state": "open"}]}, True),
        ({"windows": [[5, 0, 5, 4]]}, True),
    ],
)
def test_m3_walls_and_shut_doors_bar_sight(parts, is_seen):
    assert shoots(room(**parts), (1, 2), (8, 2)) == shoots(room(**parts), (8, 2), (1, 2)) == is_seen


@pytest.mark.parametrize(("kind", "is_struck"), [("walls", False), ("windows", True)])
def test_m3_melee_and_abilities_need_sight(kind, is_struck):
    spec, striker = room(**{kind: [[5, 0, 5, 5]]}), fighter(4, 0, weapons=[{"damage": 1, "ap": 10}])
    caster = fighter(4, 0, abilities=[each_turn(damage=1, range=9)])
    assert ("attacked" in event_kinds(map_fight(spec, striker, dummy(5, 0)))) == is_struck
    assert ("ability_used" in event_kinds(map_fight(spec, caster, dummy(5, 0)))) == is_struck


def test_m3_c10_a_blast_reaches_only_what_its_centre_sees():
    """The thrower sees neither of those beside its target."""
    spec = room(walls=[[4, 3, 5, 3], [6, 0, 6, 3]])
    foes = [dummy(5, 2, "Target"), dummy(6, 2, "Behind the wall"), dummy(5, 4, "Round the corner")]
    struck = event_subjects(map_fight(spec, shooter(0, 0, blast=2), foes), "damaged")
    assert struck == ["Target", "Round the corner"]


def test_m3_g3_an_area_reaches_only_what_its_centre_sees():
    user = fighter(4, 2, abilities=[each_turn(damage=1, radius=3)])
    foes = [dummy(5, 0, "Behind the wall"), dummy(7, 2, "Through the doorway"), dummy(8, 2, "Too far")]
    assert event_subjects(map_fight(room(walls=DIVIDING_WALLS), user, foes), "damaged") == ["Through the doorway"]


def test_m3_g6_a_task_behind_a_wall_needs_the_walk_round():
    """It is 3 m to pass through the doorway, and 1 m more to be beside the task."""
    scenario = map_fight(room(walls=DIVIDING_WALLS), fighter(4, 0), dummy(9, 5))
    scenario = with_side(scenario, objectives=[{"at": [5, 0], "successes": 9}], tactics=script("work"))
    assert (move_costs(scenario), event_kinds(scenario, "Hero")[1:3]) == ([4], ["moved", "acted"])


def test_m3_t_simple_takes_the_nearest_by_the_way_and_not_by_range():
    """The first listed is 1 m away and a walk of 4 m, and the second 3 m away and a walk of 2 m."""
    striker = fighter(4, 0, weapons=[{"damage": 1, "ap": 6}])
    scenario = map_fight(room(walls=DIVIDING_WALLS), striker, [dummy(5, 0, "Next door"), dummy(1, 0, "Same room")])
    assert (move_costs(scenario), event_subjects(scenario, "damaged")) == ([2], ["Same room"])


def file_fight(tmp_path, text, **keys):
    """A shooter and its target on either side of the portal. The file's squares are 2 m."""
    (tmp_path / "rooms.dd2vtt").write_text(text)
    scenario = map_fight(room(), shooter(1, 3), dummy(9, 3), STAND_AND_ATTACK)
    spec = json.dumps({**json.loads(scenario), "map": {"file": "rooms.dd2vtt", "square": 2, **keys}})
    (tmp_path / "fight.yaml").write_text(spec)
    return tmp_path / "fight.yaml"


def test_m6_the_origin_is_subtracted_the_rest_is_scaled_and_the_size_is_rounded_down(tmp_path):
    text = vtt(walls=[[(13, 20), (13, 21)]], doors=[], size=(6.4, 4.9), origin=(10, 20))
    (started,) = events_of(file_fight(tmp_path, text), "fight_started")
    assert (started.map.width, started.map.height) == (12, 9)
    assert [(wall.x1, wall.y1, wall.x2, wall.y2) for wall in started.map.walls] == [(6, 0, 6, 2)]


@pytest.mark.parametrize(
    ("parts", "open_doors", "is_seen"),
    [
        ({}, False, False),
        ({}, True, True),
        ({"doors": [], "windows": [[(3, 1), (3, 2)]]}, False, True),
        ({"objects_line_of_sight": [points((2, 1), (2, 2))]}, True, False),
    ],
)
def test_m6_a_closed_portal_is_a_door_any_other_a_window_and_an_outline_a_wall(tmp_path, parts, open_doors, is_seen):
    assert ("attacked" in event_kinds(file_fight(tmp_path, vtt(**parts), open_doors=open_doors))) == is_seen
