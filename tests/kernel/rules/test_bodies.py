"""Bodies that block, and large creatures."""

import pytest

from support.small_fights import each_turn, event_kinds, event_subjects, events_of
from support.small_maps import dummy, fighter, map_fight, move_costs, room, script, shooter, shoved_to, squares_walked

CORRIDOR = room(14, 1)
CRATE = {"name": "Crate", "traits": ["object"], "at": [3, 0]}
DOWN = {"health": 3, "state": {"down": True}}


@pytest.mark.parametrize(
    ("allies", "foes", "blocking", "x"),
    [
        ([dummy(3, 0, "Ally")], [], None, 6),
        ([], [dummy(3, 0, "Guard")], None, 2),
        ([CRATE], [], None, 2),
        ([], [dummy(3, 0, "Guard", **DOWN)], None, 6),
        ([CRATE], [dummy(4, 0, "Guard")], False, 6),
    ],
)
def test_m5_standing_enemies_and_objects_block_and_allies_do_not(allies, foes, blocking, x):
    rules = {} if blocking is None else {"blocking": blocking}
    party, tactics = [fighter(0, 0), *allies], script("move to 6, 0")
    scenario = map_fight(CORRIDOR, party, [dummy(13, 0), *foes], tactics, house_rules=rules)
    assert squares_walked(scenario)[-1] == (x, 0)


def test_m5_t_a_move_ends_on_the_last_free_square():
    party = [fighter(0, 0), dummy(9, 0, "Ally"), dummy(10, 0, "Other ally")]
    assert move_costs(map_fight(CORRIDOR, party, dummy(13, 0))) == [8]


def test_m5_t_simple_ignores_an_enemy_that_it_cannot_get_at():
    """An ally has the only square beside the nearer one."""
    party, foes = [fighter(2, 0), dummy(1, 0, "Ally")], [dummy(0, 0, "Near"), dummy(13, 0, "Far")]
    assert squares_walked(map_fight(CORRIDOR, party, foes))[-1] == (12, 0)


def test_m5_bodies_bar_neither_sight_nor_a_diagonal_step():
    guards = [dummy(1, 0, "Left"), dummy(0, 1, "Right")]
    assert squares_walked(map_fight(room(), fighter(0, 0), guards, script("move to 1, 1"))) == [(1, 1)]
    shot = map_fight(
        CORRIDOR, shooter(0, 0), [dummy(3, 0, "Near"), dummy(6, 0, "Far")], script("attack Far with weapon 1")
    )
    assert event_subjects(shot, "damaged") == ["Far"]


@pytest.mark.parametrize(("blocking", "metres"), [(None, 6), (True, 7)])
def test_m5_blocking_works_without_a_map_where_it_is_off_by_default(blocking, metres):
    """The only way of 6 m is the diagonal, on which an enemy stands."""
    rules = {"blocking": True} if blocking else {}
    scenario = map_fight(None, fighter(0, 0), dummy(3, 3), script("move to 6, 6"), house_rules=rules)
    assert move_costs(scenario) == [metres]


@pytest.mark.parametrize(("side", "at", "x"), [("foes", 4, 5), ("foes", 5, 4), ("party", 4, 3)])
def test_m5_m2_a_push_passes_allies_and_ends_on_a_free_square(side, at, x):
    sides = {"party": [fighter(0, 0, abilities=[each_turn(push=4)])], "foes": [dummy(1, 0)]}
    sides[side].append(dummy(at, 0, "Other"))
    assert shoved_to(map_fight(CORRIDOR, *sides.values(), script("end turn"))) == [(x, 0)]


def test_m5_g2_a_failed_climb_beyond_an_ally_ends_on_the_last_free_square():
    cliff = [{"kind": "climb", "min": [4, 0], "max": [4, 0], "difficulty": 12}]
    scenario = map_fight(CORRIDOR, [fighter(0, 0), dummy(3, 0, "Ally")], dummy(13, 0), ground=cliff)
    moves = events_of(scenario, "moved", "Hero", fights=20)
    assert {move.to.x for move in moves if move.slipped} == {2}


def test_m5_whoever_is_revived_under_someone_gets_up_on_the_nearest_free_square_that_it_could_walk_to():
    """[5, 0] is nearer, but behind a wall."""
    healer = fighter(3, 0, abilities=[each_turn(heal=1, radius=1)])
    party = [healer, dummy(4, 0, "Fallen", **DOWN), dummy(4, 0, "Ally")]
    scenario = map_fight(room(14, 1, walls=[[5, 0, 5, 1]]), party, dummy(0, 0), script("end turn"))
    assert [(revived.at.x, revived.at.y) for revived in events_of(scenario, "revived")] == [(2, 0)]


def test_m5_a_count_fills_the_nearest_free_squares():
    (started,) = events_of(map_fight(room(), fighter(9, 5), dummy(2, 2, count=9)), "fight_started")
    assert sorted((c.at.x, c.at.y) for c in started.combatants[1:]) == [(x, y) for x in (1, 2, 3) for y in (1, 2, 3)]


@pytest.mark.parametrize(("start", "walk"), [(9, 4), (0, 1)])
def test_m5_range_is_to_the_best_of_a_large_bodys_squares(start, walk):
    """It takes the squares from x = 2 to x = 4."""
    assert move_costs(map_fight(room(), fighter(start, 2), dummy(2, 1, size=3))) == [walk]


@pytest.mark.parametrize(("size", "is_seen"), [(1, False), (2, True)])
def test_m5_sight_is_from_the_best_of_a_large_bodys_squares(size, is_seen):
    spec, tactics = room(walls=[[5, 0, 5, 1]]), script({"when": "target is in sight", "do": "attack with weapon 1"})
    assert ("attacked" in event_kinds(map_fight(spec, shooter(2, 0) | {"size": size}, dummy(9, 0), tactics))) == is_seen


@pytest.mark.parametrize(("ground", "ap"), [([], 3 * 2), ([{"kind": "difficult", "min": [2, 0], "max": [2, 0]}], 8)])
def test_m5_squeezing_costs_double(ground, ap):
    """It is beside its enemy after three steps."""
    assert move_costs(map_fight(CORRIDOR, fighter(0, 0, size=2), dummy(5, 0), ground=ground)) == [ap]


def test_m5_a_large_body_squeezes_only_while_a_wall_is_within_its_block():
    """That is with its `at` on [4, 0] alone."""
    spec = room(12, 2, walls=[[5, 1, 5, 2]])
    assert move_costs(map_fight(spec, fighter(0, 0, size=2), dummy(9, 0))) == [7 + 1]


def test_m5_a_large_body_takes_no_square_beyond_a_wall():
    spec = room(walls=[[5, 0, 5, 4]])
    scenario = map_fight(spec, fighter(6, 0), dummy(4, 0, size=2), script("move to 5, 0"))
    assert squares_walked(scenario) == [(5, 0)]
