"""The events that set off passive abilities, whom they must happen to, and whom the abilities are aimed at."""

import pytest

from support.helpers import armed, fight
from support.small_fights import (
    abilities_used,
    bystander,
    chance,
    damage_taken,
    each_turn,
    estimate,
    event_kinds,
    event_subjects,
    events_of,
    member_results,
    replay_events,
    script,
    simple,
    with_conditions,
    with_side,
)
from support.small_maps import room

OF_ATTACKER = ("attacks", "rolls", "hits", "drops")
OF_TARGET = ("is_attacked", "is_hit", "half_health", "goes_down")
FOE, SPARE = bystander("Foe", 1), bystander("Spare", 9)


def on(when, **keys):
    """An ability that is named for its event, and does no harm to an enemy."""
    return {"name": when, "when": when, "damage": 0, **keys}


def uses(scenario):
    """The owner and the target of each ability used."""
    used = [event for event in replay_events(scenario) if event.HasField("ability_used")]
    return [(event.combatant.label, event.ability_used.target.label) for event in used]


def striker(damage, *abilities, **weapon):
    return {**armed(damage, **weapon), "health": 100, "threshold": 1, "abilities": list(abilities)}


@pytest.mark.parametrize(
    ("damage", "skill", "events"),
    [
        (1, -99, "attacks is_attacked rolls"),
        (1, 99, "attacks is_attacked rolls hits is_hit"),
        (5, 99, "attacks is_attacked half_health rolls hits is_hit"),
        (10, 99, "attacks is_attacked goes_down drops rolls hits"),
    ],
)
def test_n9_the_events_of_an_attack_come_in_order(damage, skill, events):
    """The abilities are listed backward, so that their own order cannot pass for that of the events."""
    attacker = striker(damage, *(on(when, target="self") for when in OF_ATTACKER[::-1]), skill=skill)
    target = bystander("Foe", 1, 0, *map(on, OF_TARGET[::-1]), health=10)
    assert abilities_used(fight(attacker, [target, SPARE], rules="punkapocalyptic")) == events.split()


def test_n9_a_critical_comes_between_rolls_and_hits():
    scenario = fight(striker("100d2", on("hits"), on("critical"), on("rolls")), {**FOE, "health": 9_999})
    assert abilities_used(scenario) == ["rolls", "critical", "hits"]


@pytest.mark.parametrize(
    ("rules", "weapon", "defence", "exact"),
    [
        ("flare_fall", {"damage": "2d4"}, 0, 1 - (3 / 4) ** 2),
        ("flare_fall", {"damage": "1d4", "advantage": -1}, 0, 1 / 16),  # The lower roll explodes only if both do.
        ("flare_fall", {"damage": 4}, 0, 0),
        ("dallaire", {"damage": 0}, 0, 1 / 216),
        ("punkapocalyptic", {"damage": 0}, 0, 1 / 20),
        ("punkapocalyptic", {"damage": 0}, 21, 0),
        ("serenity", {"damage": 0, "skill": "d4"}, 0, 1 / 24),
    ],
)
def test_n9_a_critical_is_a_hit_with_the_best_dice_or_a_die_that_explodes(rules, weapon, defence, exact):
    attacker = bystander("Hero", 0, 0, on("critical", target="self", damage=1), weapons=[weapon], actions=1)
    foes = [{**FOE, "health": 9_999, "defence": defence}, SPARE]
    scenario = fight({**attacker, "tactics": "simple", "health": 1}, foes, rules=rules)
    assert member_results(scenario)[0].down.value == chance(exact)


@pytest.mark.parametrize("when", OF_ATTACKER + OF_TARGET)
@pytest.mark.parametrize("who", ["self", "ally", "enemy"])
def test_n9_who_says_whom_the_event_must_happen_to(when, who):
    """Everyone has the ability. The hero's one attack takes the foe to half health, or drops it."""
    ability = on(when, who=who, target="self" if who == "enemy" else "enemy")
    party = [striker(100 if when in ("drops", "goes_down") else 50, ability), bystander("Ally", -3, 0, ability)]
    foes = [bystander("Foe", 1, 0, ability), bystander("Spare", 9, 0, ability)]
    if when in OF_ATTACKER:
        enemies = ["Spare"] if when == "drops" else ["Foe", "Spare"]
        owners = {"self": ["Hero"], "ally": ["Ally"], "enemy": enemies}
    else:
        owners = {"self": ["Foe"], "ally": ["Spare"], "enemy": ["Hero", "Ally"]}
    assert event_subjects(fight(party, foes), "ability_used") == owners[who]


@pytest.mark.parametrize("when", ["turn_starts", "turn_ends"])
@pytest.mark.parametrize(("who", "turns"), [("self", [1]), ("ally", [2]), ("enemy", [3, 4])])
def test_n9_who_says_whose_turns_count(when, who, turns):
    party = [bystander("Hero", 0, 0, on(when, who=who)), bystander("Ally", -3)]
    events = replay_events(fight(party, [FOE, SPARE]))
    assert [event.turn for event in events if event.HasField("ability_used")] == turns


def test_n9_the_events_of_rounds_and_turns_come_in_order():
    events = ["round_starts", "turn_starts", "turn_ends", "round_ends"]
    scenario = fight(FOE, bystander("Owner", 5, 0, *map(on, events[::-1])), round_limit=2)
    assert abilities_used(scenario) == events * 2


def test_n9_turn_starts_comes_after_the_damage_of_conditions_and_not_in_a_lost_turn():
    burning = with_conditions({"name": "burning", "damage": 1}, "stunned")
    scenario = fight(bystander("Hero", 0, 0, each_turn(damage=2), **burning), FOE, round_limit=2)
    assert damage_taken(scenario) == [("Hero", 1), ("Hero", 1), ("Foe", 2)]


def test_n9_turn_ends_comes_before_conditions_count_down():
    owner = bystander("Hero", 0, 0, on("turn_ends", test="self is sickened"))
    owner |= with_conditions({"name": "sickened", "turns": 1})
    assert abilities_used(fight(owner, FOE, round_limit=2)) == ["turn_ends"]


def test_n9_g6_round_ends_comes_before_objectives():
    scenario = fight(bystander("Hero", 0, 0, on("round_ends", damage=100)), FOE, round_limit=9)
    assert estimate(with_side(scenario, 1, objectives=[{"rounds": 1}])).sides[0].win.value == 1


def test_n9_a_fight_in_progress_has_had_the_start_of_its_round():
    scenario = fight(bystander("Hero", 0, 0, on("round_starts")), FOE, progress={"round": 2}, round_limit=3)
    assert [event.round for event in replay_events(scenario) if event.HasField("ability_used")] == [3]


def test_n9_f4_the_end_of_a_round_is_part_of_the_turn_before():
    """The hero acts last. Its 3 damage and the ability's 2 reach the threshold together."""
    scenario = fight(striker(3, on("round_ends", damage=2)), {**FOE, "threshold": 5}, first="Foes")
    assert events_of(scenario, "fight_ended")[0].health[1] == 99


@pytest.mark.parametrize(
    ("health", "lost", "damage", "times"),
    [(10, 0, 4, 0), (10, 0, 5, 1), (10, 0, 10, 0), (10, 5, 1, 0), (11, 0, 5, 0), (11, 5, 1, 1)],
)
def test_n9_half_health_is_a_fall_from_over_half_to_half_or_less_that_leaves_it_standing(health, lost, damage, times):
    target = bystander("Foe", 1, 0, on("half_health"), health=health, state={"health_lost": lost})
    assert len(abilities_used(fight(striker(damage), [target, SPARE]))) == times


def test_n9_the_events_of_health_follow_a_conditions_damage_and_a_chosen_ability():
    target = bystander("Foe", 1, 0, on("half_health"), on("goes_down"), health=4)
    target |= with_conditions({"name": "burning", "damage": 2})
    caster = bystander("Hero", 0, 0, {"name": "bolt", "damage": 2}, on("drops"), tactics=script("use bolt"))
    assert abilities_used(fight(caster, [target, SPARE])) == ["bolt", "half_health", "goes_down"]
    assert abilities_used(fight(caster, [target, SPARE], first="Foes")) == ["half_health", "bolt", "goes_down", "drops"]


def test_n9_p7_the_events_of_health_come_after_healing_by_luck():
    target = bystander("Foe", 1, 0, on("goes_down", test="health > 0"), state={"health_lost": 99})
    target["tactics"] = script("end turn", luck="heal")
    scenario = fight(striker(1, skill=99), [target, SPARE], rules="punkapocalyptic")
    assert [abilities_used(with_side(scenario, 1, luck_tokens=tokens)) for tokens in (0, 1)] == [[], ["goes_down"]]


def test_n9_c7_goes_down_comes_before_the_fight_ends_and_may_make_it_a_draw():
    bomb = bystander("Foe", 1, 0, on("goes_down", damage=100, radius=1), health=1)
    result = estimate(fight(striker(1), bomb, round_limit=9))
    assert (result.draw.value, result.rounds.mean) == (1, 1)


def test_n9_c7_goes_down_may_undo_the_end_of_the_fight():
    troll = bystander("Foe", 1, 0, {"when": "goes_down", "heal": 1, "uses": 1}, health=1)
    result = estimate(fight(striker(1), troll, round_limit=9))
    assert (result.sides[0].win.value, result.rounds.mean) == (1, 2)


def test_n9_c13_goes_down_works_for_an_object():
    barrel = {"name": "Barrel", "traits": ["object"], "at": [1, 0], "health": 1, "threshold": 1}
    barrel["abilities"] = [on("goes_down", damage=7, radius=2)]
    assert damage_taken(fight(striker(1), [barrel, SPARE])) == [("Barrel", 1), ("Hero", 7)]


def test_n9_no_other_ability_works_once_the_fight_is_over():
    healing = [{"when": when, "target": "self", "heal": 1} for when in ("drops", "hits", "turn_ends", "round_ends")]
    scenario = fight({**striker(100, *healing), "state": {"health_lost": 9}}, FOE)
    assert abilities_used(scenario) == []


def test_n9_c10_a_blast_sets_off_only_the_events_of_health_and_its_own_effects():
    """It catches an ally, drops one enemy and leaves two standing."""
    thrower = striker(50, on("attacks"), on("hits"), name="bomb", range=9, blast=2, effects=[on("hits", name="burn")])
    foes = [bystander("A", 5, 0, on("is_attacked"), on("is_hit"), on("half_health")), bystander("B", 6, health=1)]
    scenario = fight([thrower, bystander("Ally", 4)], [*foes, bystander("C", 7)], script("attack with bomb"))
    assert abilities_used(scenario) == ["half_health", "burn", "burn"]
    assert uses(scenario) == [("A", "Hero"), ("Hero", "A"), ("Hero", "C")]


def test_n9_g2_attacks_comes_before_the_attacker_is_revealed():
    lurker = {**striker(1, on("attacks", test="self is hidden"), range=9), "state": {"hidden": True}}
    scenario = fight(lurker, SPARE, ground=[{"kind": "cover", "min": [0, 0], "max": [0, 0]}])
    assert abilities_used(scenario) == ["attacks"]


def test_n9_the_abilities_of_whomever_the_event_happens_to_come_first_and_then_the_rest_as_listed():
    attacker = striker(1, on("hits", name="listed"), effects=[on("hits", name="effect")])
    attacker["state"] = {"mutation": "mutation"}
    party = [bystander("Ally", -1, 0, on("hits", name="ally", who="ally"), traits=["robot"]), attacker]
    foe = bystander("Foe", 1, 0, on("hits", name="enemy", who="enemy"), traits=["robot"])
    scenario = fight(party, foe, chaos={"mutations": [on("hits", name="mutation")]})
    assert abilities_used(scenario) == ["listed", "effect", "mutation", "ally", "enemy"]


def walk_past(ability, **top):
    """The hero walks from x = 0 to x = 8, along y = 0. The guard stands at [4, 1]."""
    walker = bystander("Hero", 0, tactics=script("move to 8, 0"))
    return fight(walker, bystander("Guard", 4, 1, ability), **top)


# A corridor with a niche, whose corners hide the guard from the squares diagonally next to it.
CORRIDOR = {"map": room(10, 2, walls=[[0, 1, 4, 1], [5, 1, 10, 1]]), "distance": None}


@pytest.mark.parametrize(
    ("when", "top", "x"),
    [("enemy_enters", {}, 3), ("enemy_leaves", {}, 5), ("enemy_enters", CORRIDOR, 4), ("enemy_leaves", CORRIDOR, 4)],
)
def test_n9_a_step_is_answered_just_after_entering_or_just_before_leaving(when, x, top):
    scenario = walk_past(on(when), **top)
    assert [move.to.x for move in events_of(scenario, "moved")] == [x, 8]
    assert [kind for kind in event_kinds(scenario) if kind in ("moved", "ability_used")][1] == "ability_used"


@pytest.mark.parametrize(("when", "x"), [("enemy_enters", 1), ("enemy_leaves", 7)])
def test_n9_the_events_of_steps_use_the_abilitys_range(when, x):
    assert [move.to.x for move in events_of(walk_past(on(when, range=3)), "moved")] == [x, 8]


def test_n9_one_who_is_summoned_during_a_move_answers_its_later_steps():
    caller = bystander("Caller", -1, 0, on("enemy_leaves", name="call", summon={"count": 1}))
    guard = bystander("Guard", 6, 1, on("enemy_enters"), summoned_by="call")
    walker = bystander("Hero", 0, tactics=script("move to 8, 0"))
    assert abilities_used(fight(walker, [caller, guard])) == ["call", "enemy_enters"]


def test_n9_neither_forced_movement_nor_an_allys_step_is_an_enemys_willing_step():
    """One foe is pushed into the guard's range and out of it, and then an ally walks through it."""
    guard = bystander("Guard", 4, 1, on("enemy_enters"), on("enemy_leaves"))
    pusher = bystander("Hero", 0, 0, each_turn(name="push", push=7), tactics=script("move to 8, 0"))
    assert abilities_used(fight([pusher, guard], FOE)) == ["push"]


def test_n9_an_ability_is_aimed_at_whichever_party_is_its_owners_enemy():
    """Each owner has another enemy that is nearer."""
    party = [striker(1, on("hits"), range=9), bystander("Ally", 8, 0, on("hits", who="ally"))]
    foes = [bystander("Foe", 5, 0, on("is_hit")), bystander("Spare", 7, 0, on("is_hit", who="ally"))]
    assert uses(fight(party, foes)) == [("Hero", "Foe"), ("Ally", "Foe"), ("Foe", "Hero"), ("Spare", "Hero")]


def test_n9_an_ability_that_is_aimed_at_an_enemy_does_nothing_if_that_party_is_down():
    assert abilities_used(fight(striker(100, on("hits"), on("goes_down", who="enemy")), [FOE, SPARE])) == []


def test_n9_after_drops_it_is_aimed_at_the_nearest_enemy_that_it_would_work_on():
    foes = [FOE, bystander("Far", 9, health=50), bystander("Near", 3), bystander("Between", 6, health=50)]
    assert uses(fight(striker(100, on("drops")), foes)) == [("Hero", "Near")]
    assert uses(fight(striker(100, on("drops", test="target.health = 50")), foes)) == [("Hero", "Between")]


@pytest.mark.parametrize(("target", "healed"), [("ally", "Foe"), ("self", "Medic")])
@pytest.mark.parametrize("x", [4, 5])
def test_n9_a_helpful_ability_goes_to_the_ally_or_its_owner_if_the_ally_is_in_range(target, healed, x):
    aid = {"when": "is_hit", "who": "ally", "target": target, "heal": 1, "range": 3}
    scenario = fight(striker(5), [FOE, bystander("Medic", x, 0, aid, state={"health_lost": 9})])
    assert event_subjects(scenario, "healed") == [healed] * (x == 4)


def test_n9_m3_an_ability_needs_sight_of_its_target():
    watchers = [bystander(name, x, 0, on("turn_starts", who="enemy")) for name, x in (("Seeing", 4), ("Walled", 6))]
    scenario = fight(bystander("Hero", 0), watchers, map=room(walls=[[5, 0, 5, 6]]), distance=None)
    assert uses(scenario) == [("Seeing", "Hero")]


def test_n9_a_passive_works_once_in_a_turn_unless_it_repeats():
    """The hero attacks twice in its turn, and so does its ally."""
    party = [striker(1, ap=5), {**striker(1, ap=5), "name": "Ally"}]
    for repeats, times in (False, 2), (True, 4):
        assert len(abilities_used(fight(party, bystander("Foe", 1, 0, on("is_hit", repeats=repeats))))) == times


def test_n9_c12_a_passives_damage_sets_off_nothing():
    target = bystander("Foe", 1, 0, on("is_hit"), on("half_health"), on("goes_down"))
    attacker = bystander("Hero", 0, 0, each_turn(name="aura", damage=50), on("hits"), on("drops"))
    assert abilities_used(fight(attacker, [target, SPARE], round_limit=2)) == ["aura", "aura"]


def test_n9_a_weapons_effects_follow_only_its_own_attacks_and_repeat():
    weapons = [
        {"name": "dart", "damage": 0, "ap": 2, "range": 9, "shots": 2, "effects": [{"name": "venom", "damage": 1}]},
        {"name": "club", "damage": 0, "ap": 6},
    ]
    scenario = fight({"name": "Hero", "weapons": weapons}, FOE, simple())
    assert damage_taken(scenario) == [("Foe", damage) for damage in (0, 1, 0, 1, 0)]
    assert [used.weapon.name for used in events_of(scenario, "ability_used")] == ["dart", "dart"]


def test_n9_a_weapons_effect_may_name_another_event():
    attacker = striker(100, effects=[on(when) for when in OF_ATTACKER])
    assert abilities_used(fight(attacker, [FOE, SPARE])) == ["attacks", "drops"]
    attacker = striker(1, effects=[on(when) for when in OF_ATTACKER])
    assert abilities_used(fight(attacker, [FOE, SPARE])) == ["attacks", "rolls", "hits"]
