"""The `script` style, in fights worked out on paper."""

import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush
from fracas.v1.replay_pb2 import Acted
from fracas.v1.tactics_pb2 import Tactics
from support.helpers import DUMMY, ROOT, armed, fight
from support.small_fights import (
    approx_chance,
    events_of,
    far_fight,
    hero,
    idle_foe,
    metres_moved,
    replay_events,
    script,
    terrain,
    victim,
    weapons_used,
    with_conditions,
    with_side,
)

GUNNER = armed(0, range=99)
SURE = {"difficulty": 0}


def targets(scenario):
    return [attack.target.label for attack in events_of(scenario, "attacked", "Hero")]


def path(scenario):
    return [(move.to.x, move.to.y) for move in events_of(scenario, "moved", "Hero")]


def action_kinds(scenario):
    return [Acted.Kind.Name(act.kind).removeprefix("KIND_").lower() for act in events_of(scenario, "acted", "Hero")]


def fired(scenario, fights=3):
    (result,) = fracas_sim.estimate(scenario, fights=fights).sides[0].scripts
    return [(line.fired.value, line.times.mean) for line in result.lines]


HOLDS = [
    "health = 4", "self.health <= 50%", "Self.HP≥4", "health is 4", "self's health != 3", "round = 2", "ap = 10",
    "allies = 1", "enemies = 2", "bullets < 3", "self.armor == 5", "grit = 0", "self is sickened", "self has Wet Feet",
    "self is not held", "not hidden", "self.in_cover", "ally is down", "ally.health = 100%", "ally.distance = 1",
    "ally.bullets > 10000000", "ally.armour = 0", "enemy.distance <= near", "enemy.distance > 8 m", "no enemy is down",
    "enemy is not in cover", "enemy has no wet feet", "round = 1 and ap = 0 or enemies = 2", "always", "ally is held",
]  # fmt: skip
FAILS = [
    "health < 50%", "health > 4", "round < 2", "allies > 1", "enemies = 3", "self is poisoned", "self is not sickened",
    "ally.health = 0", "ally.health = 4", "enemy.distance < 6", "enemy.health = 77", "enemy is in cover",
    "not ally is down", "enemies = 2 and round = 1", "round = 1 or ap < 10", "enemy has wet feet", "enemy is down",
    "self is held",
]  # fmt: skip


@pytest.mark.parametrize("when", HOLDS + FAILS)
def test_each_predicate_reads_the_fight(when):
    state = with_conditions("sickened", {"name": "wet feet", "defence": -1}, health_lost=4)
    party = [
        hero(health=8, bullets=2, armour={"durability": 5}, tactics=script((when, "surrender")), **state),
        {**DUMMY, "state": {"held_by": "Near"}},
        {"state": {"down": True}},
    ]
    foes = [victim(name="Near", at=[6, 0]), victim(at=[9, 0]), {"traits": ["object"], "health": 77, "at": [1, 0]}]
    scenario = fight(party, foes, ground=[terrain("cover", 0, 0)], progress={"round": 2}, round_limit=2)
    assert action_kinds(scenario) == ["surrender"] * (when in HOLDS)


LINE_UP = [
    victim(name="Near", at=[2, 0], health=5),
    victim(name="Weak", at=[4, 0], health=2),
    victim(name="Weak too", at=[5, 0], health=2),
    victim(name="Strong", at=[6, 0], health=9),
    {**armed(50, ap=1), "name": "Deadly", "at": [7, 0], "health": 4, "tactics": script("end turn")},
    victim(name="Far", id="f", at=[8, 0], health=4),
    {"name": "Door", "traits": ["object"], "health": 1, "at": [1, 0]},
]


@pytest.mark.parametrize(
    ("line", "target"),
    [
        ("attack", "Near"),
        ("Attack the weakest enemy", "Weak"),
        ("attack strongest", "Strong"),
        ("attack deadliest", "Deadly"),
        ("attack farthest", "Far"),
        ("attack weak too", "Weak too"),
        ("attack f", "Far"),
        ('attack "Door"', "Door"),
        (("target.distance > 4", "attack weakest"), "Weak too"),
        (("target.health = 4 and round = 1 or target.health = 2 and round = 2", "attack"), "Deadly"),
    ],
)
def test_a_line_picks_among_the_targets_that_it_fits(line, target):
    assert targets(fight(GUNNER, LINE_UP, script(line))) == [target]


def test_the_target_order_stands_in_for_an_omitted_target():
    assert targets(fight(GUNNER, LINE_UP, script("attack", target="weakest"))) == ["Weak"]


def test_a_random_target_is_fair_and_is_kept_for_the_turn():
    foes = [victim(health=2, at=at) for at in ([3, 0], [-3, 0], [0, 3])]
    result = fracas_sim.estimate(fight(armed(5, ap=4), foes, script("attack random")), fights=6_000)
    assert [foe.down.value for foe in result.sides[1].members] == [approx_chance(1 / 3, 6_000)] * 3


def test_an_attack_walks_into_range_and_keeps_to_its_target():
    foes = [victim(name="Near", at=[-2, 0]), victim(name="Far", at=[3, 0])]
    scenario = fight(armed(0, ap=3), foes, script("attack farthest"))
    assert (path(scenario), targets(scenario)) == ([(2, 0)], ["Far", "Far"])
    assert fired(scenario) == [(1, 3)]
    assert events_of(scenario, "turn_ended", "Hero")[0].ap_banked == 2


def test_a_line_that_cannot_be_done_is_skipped():
    """Two bullets at 3 AP, then a knife at 3 AP, and 1 AP buys nothing."""
    weapons = [{"name": "knife", "damage": 0, "ap": 3}, {"name": "Old Rifle", "damage": 0, "ap": 3, "range": 9}]
    lines = script(("round > 1", "flee"), "attack with the old-rifle", "attack")
    scenario = fight(hero(weapons=weapons, bullets=2), tactics=lines)
    assert weapons_used(scenario) == ["Old Rifle", "Old Rifle", "knife"]
    assert fired(scenario) == [(0, 0), (1, 2), (1, 1)]


def test_a_side_shares_its_counts_and_each_member_uses_its_own_gear():
    club, gun = {"name": "club", "damage": 0, "ap": 10, "reach": 9}, {"name": "gun", "damage": 0, "ap": 5, "range": 9}
    party = [{"weapons": [gun], "count": 2}, {"weapons": [club, gun]}, {"weapons": [club]}]
    scenario = fight(party, tactics=script("attack with gun", "attack"))
    assert weapons_used(scenario) == ["gun"] * 6 + ["club"]
    assert fired(scenario) == [(1, 6), (1, 1)]


def test_a_blast_is_thrown_only_by_name():
    thrower = hero(weapons=[{"name": "bomb", "damage": 0, "ap": 9, "range": 9, "blast": 0}])
    assert set(weapons_used(fight(thrower, tactics=script("attack")))) == {"fists"}
    assert weapons_used(fight(thrower, tactics=script("attack with bomb"))) == ["bomb"]


@pytest.mark.parametrize(
    ("do", "squares"),
    [
        ("approach", [(4, 0)]),
        ("approach nearest to 3 m", [(2, 0)]),
        ("approach ally", [(0, 5)]),
        ("retreat", [(-10, 0)]),
        ("retreat from nearest to 8", [(-3, 0)]),
        ("retreat to 5", []),
        ("move to [3, -2]", [(3, -2)]),
        ("take cover", [(-4, 0)]),
    ],
)
def test_moves_stop_where_they_are_told(do, squares):
    ground = [terrain("cover", 9, 12), terrain("cover", -7, -4)]
    assert path(fight([hero(tactics=script(do)), {**DUMMY, "at": [0, 6]}], distance=5, ground=ground)) == squares


def test_a_step_that_it_cannot_pay_for_leaves_the_turn_to_the_next_line():
    """Difficult metres cost 2 AP each, which leaves 1 of 11."""
    runner = {**armed(0, ap=1, range=99), "speed": 1}
    scenario = fight(runner, tactics=script("retreat", "attack"), ground=[terrain("difficult", -99, 99)])
    assert (path(scenario), targets(scenario)) == ([(-5, 0)], ["Dummy"])


def test_an_ability_is_used_by_name_on_whoever_it_would_help():
    aid = {"name": "first aid", "heal": 1, "range": 2, "ap": 1}
    party = [hero(aid, state={"health_lost": 2}), victim(name="Well", health=1), victim(name="Hurt", at=[0, 7])]
    party[2]["state"] = {"health_lost": 1}
    for do, label, squares in ("use first aid", "Hero", []), ("use first aid on weakest ally", "Hurt", [(0, 5)]):
        scenario = fight(party, tactics=script(do))
        assert [use.target.label for use in events_of(scenario, "ability_used")] == [label]
        assert path(scenario) == squares


def test_a_free_ability_cannot_make_a_turn_endless():
    scenario = fight(hero({"name": "rush", "grant_ap": 5, "ap": 0}), tactics=script("use rush", "retreat", "approach"))
    assert fired(scenario)[0] == (1, 1)
    assert metres_moved(scenario) == 15


def test_a_mutation_is_used_only_by_whoever_has_it():
    chaos = {"mutations": [{"name": name, "damage": 0, "range": 9} for name in ("spit", "glare")]}
    scenario = fight(hero(state={"mutation": "glare"}), tactics=script("use spit", "use glare"), chaos=chaos)
    assert fired(scenario) == [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("lines", "rules", "member", "done"),
    [
        (["aim", "dodge"], "dallaire", {}, ["aim", "dodge"]),
        (["recover"], "punkapocalyptic", {"grit": 1, "state": {"health_lost": 5}}, ["recover"]),
        (["escape"], "punkapocalyptic", {"state": {"held_by": "Post"}}, ["escape"]),
        (["hide"], "punkapocalyptic", {}, ["hide"]),
        (["grapple"], "punkapocalyptic", {}, ["grapple"]),
        (["seize from nearest"], "punkapocalyptic", {}, ["seize"]),
        (["assist"], "wasteland", {"speed": -7}, ["assist"]),
        (["aim", "dodge", "recover", "escape", "end turn", "surrender"], "wasteland", {}, []),
    ],
)
def test_every_other_action(lines, rules, member, done):
    foe = idle_foe(weapons=[{"damage": 0}, {"name": "axe", "damage": 0, "durability": 1}])
    party = [hero(tactics=script(*lines), **member), idle_foe(name="Friend")]
    scenario = fight(party, foe, rules=rules, distance=4, ground=[terrain("cover", 0, 0)])
    assert action_kinds(scenario) == done
    seized = [act.name for act in events_of(scenario, "acted") if act.kind == Acted.KIND_SEIZE]
    assert seized == ["axe"] * ("seize" in done)


def test_work_walks_to_the_task_that_it_names():
    tasks = [{"name": name, "successes": 1, "at": [x, 0], "test": SURE} for name, x in (("gate", 3), ("pump", -5))]
    scenario = with_side(far_fight(hero(), idle_foe(), script("work on pump")), objectives=tasks)
    assert (path(scenario), events_of(scenario, "objective_met")[0].name) == ([(-4, 0)], "pump")


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("style", ["simple", "tactical"])
def test_delegating_to_a_style_plays_exactly_its_fights(rules, style):
    plain, scripted = (ambush(rules=rules, style=Tactics.STYLE_TACTICAL) for _ in range(2))
    orders = Tactics(target="TARGET_NEAREST" if style == "simple" else None)
    for field in Tactics.DESCRIPTOR.fields:
        if field.enum_type and field.name not in ("style", "target"):
            setattr(orders, field.name, 1)
    plain.sides[0].tactics.CopyFrom(orders)
    plain.sides[0].tactics.style = Tactics.Style.Value(f"STYLE_{style.upper()}")
    scripted.sides[0].tactics.CopyFrom(orders)
    scripted.sides[0].tactics.ClearField("target")
    scripted.sides[0].tactics.script.add(when="round > 999", do="flee")
    scripted.sides[0].tactics.script.add(do=style)
    expected = [event for event in replay_events(plain, fights=5) if event.turn]
    assert [event for event in replay_events(scripted, fights=5) if event.turn] == expected


def test_rollouts_fire_no_lines():
    foe = {**armed(0, ap=5), "name": "Thinker", "health": 99}
    tactics = {"style": "lookahead", "rollouts": 20}
    assert fired(fight({**GUNNER, "health": 99}, foe, script("attack"), tactics, round_limit=3, distance=9)) == [(1, 3)]


def test_counts_are_the_same_on_any_threads_and_scripts_survive_export():
    example = ROOT / "examples/scripted.yaml"
    result = fracas_sim.estimate(example, fights=3_000, effort=0, threads=1)
    assert result == fracas_sim.estimate(example, fights=3_000, effort=0, threads=3)
    raiders = result.sides[1]
    assert raiders.scripts[0].lines[0].times.mean == pytest.approx(sum(m.surrendered.value for m in raiders.members))
    assert all(line.fired.value for line in raiders.scripts[0].lines)
    exported = fracas_sim.load_scenario(fracas_sim.export_turn(example, 3, effort=0).scenario_text)
    assert exported.sides[1].tactics == fracas_sim.load_scenario(example).sides[1].tactics
