"""The middle of a turn, as a game master states it: cases worked out on paper, and what is said about mistakes."""

import json
import re

import pytest
from icepool import d6

import fracas_sim
from fracas_sim import InvalidInput, limits
from support.helpers import DUMMY, ROOT, armed, events, fight
from support.small_fights import (
    chance,
    chance_at_least,
    each_turn,
    hero,
    idle_foe,
    script,
    terrain,
    win_rate,
    with_side,
)

PLAIN_DICE = {"exploding_dice": False}


def mid_turn(party, foes=DUMMY, tactics="simple", turn=(), **top):
    return fight(party, foes, tactics, progress={"next": "Hero", "turn": dict(turn)}, **top)


def foe(**state):
    return {**DUMMY, "health": 1, "threshold": 10, "state": state}


def attacks(scenario):
    replay = fracas_sim.replay(scenario)
    return sum(event.HasField("attacked") and event.combatant.label == "Hero" for event in replay)


def first_observation(scenario):
    seen = []
    fracas_sim.play_match(lambda one, _briefing: seen.append(one) or one.actions[0], scenario, fights=1)
    return seen[0]


@pytest.mark.parametrize(("ap", "swings"), [(2, 0), (4, 1), (6, 2), (None, 3)])
@pytest.mark.parametrize("carried", [0, 5])
def test_the_ap_left_buy_attacks_that_add_to_the_damage_carried(ap, swings, carried):
    scenario = mid_turn(armed("1d6", ap=3), foe(carried=carried), turn={"ap": ap}, house_rules=PLAIN_DICE)
    assert win_rate(scenario) == (chance_at_least(swings @ d6, 10 - carried) if swings * 6 + carried >= 10 else 0)


def test_carried_damage_is_forgotten_when_the_turn_ends():
    def rounds_to_win(ap):
        return fracas_sim.estimate(mid_turn(armed(8), foe(carried=2), turn={"ap": ap}, round_limit=3), fights=5)

    assert (rounds_to_win(10).sides[0].win.value, rounds_to_win(9).sides[0].win.value) == (1, 0)


def test_carried_damage_with_no_turn_counts_in_the_first_turn_with_a_warning():
    scenario = fight(armed(8), foe(carried=2))
    assert win_rate(scenario) == 1
    assert [warning.field for warning in fracas_sim.validate(scenario).warnings] == [
        "sides[1].members[0].state.carried"
    ]


def test_the_ap_left_are_banked():
    scenario = mid_turn(armed(1, ap=10), turn={"ap": 2}, round_limit=2)
    assert [turn.ap for turn in events(scenario, "turn_started")] == [2, 0, 12, 0]


@pytest.mark.parametrize(("aim", "needed"), [(False, 13), (True, 11)])
def test_an_aim_adds_2_to_the_one_attack_left(aim, needed):
    turn, rules = {"actions": 1, "aim": aim}, {"rules": "dallaire", "house_rules": {"ties_hit": True}}
    assert win_rate(mid_turn(armed(5), idle_foe(health=1), turn=turn, **rules)) == chance_at_least(3 @ d6, needed)


@pytest.mark.parametrize(("rules", "stats"), [(game, {}) for game in ("dallaire", "punkapocalyptic", "serenity")] + [
    ("flare_fall", {"speed": 2, "state": {"bonus_ap": 3, "conditions": [{"name": "slowed", "speed": -4}]}}),
    ("flare_fall", {"actions": 2, "state": {"bonus_actions": 1}}),
    ("punkapocalyptic", {"abilities": [{"when": "always", "condition": {"name": "fleet", "speed": 3}}]}),
])  # fmt: skip
def test_what_a_turn_leaves_out_is_as_a_turn_starts(rules, stats):
    assert first_observation(mid_turn(hero(**stats), idle_foe(), rules=rules)) == first_observation(
        fight(hero(**stats), idle_foe(), rules=rules, progress={"next": "Hero"})
    )


def test_what_the_rules_do_as_a_turn_starts_is_not_done_again():
    burning = {**armed(1), "health": 1, "state": {"conditions": [{"name": "burning", "damage": 1}]}}
    assert (attacks(fight(burning)), attacks(mid_turn(burning))) == (0, 1)


def test_attacks_that_are_paid_for_are_free_and_count_toward_the_rate():
    shooter = armed(1, ap=2, attacks=3, rate=2)
    assert attacks(mid_turn(shooter, turn={"ap": 0, "attacks_left": 2})) == 2
    assert attacks(mid_turn(shooter, turn={"attacks_left": 2})) == 2 + 3
    assert attacks(mid_turn(shooter, turn={"attacks_left": 1, "paid_for": ["weapon 1", 1]})) == 1


def test_cover_soaks_only_what_it_has_not_yet_soaked():
    cover = {"ground": [terrain("cover", 5, 5)], "distance": 5}
    assert [win_rate(mid_turn(armed(11, range=9), foe(soaked=soaked), **cover)) for soaked in (0, 1)] == [0, 1]


def test_an_ability_that_was_used_cannot_be_used_again_in_that_turn():
    def wins(*used):
        caster = hero(
            {"name": "Zap", "damage": 10, "ap": 2}, {"name": "Zap", "heal": 1}, state={"abilities_used": used}
        )
        return win_rate(mid_turn(caster, foe(), "tactical", {"ap": 2}))

    assert (wins("2"), wins("zap")) == (1, 0)


def test_a_rolled_pool_is_one_that_allows_the_tokens_spent():
    """With 1 mission and 5 spent, the d6 showed 4, 5 or 6, so a token is left in two fights of three."""
    doomed, killer = hero(health=5, state={"health_lost": 4}), {"abilities": [each_turn(damage=1)]}
    idle = script("end turn", luck="heal")
    scenario = fight(doomed, killer, idle, idle, rules="punkapocalyptic")
    result = fracas_sim.estimate(with_side(scenario, missions=1, luck_spent=5), fights=60_000)
    assert result.sides[1].win.value == chance(1 / 3)


@pytest.mark.parametrize("rules", ["flare_fall", "dallaire", "serenity"])
@pytest.mark.parametrize("style", ["simple", "random", "tactical"])
def test_a_turn_with_the_most_of_everything_is_played(rules, style):
    points = {"ap" if rules == "flare_fall" else "actions": limits.FIGURE, "climbed": limits.FIGURE}
    turn = points | {
        "metres": limits.FIGURE,
        "safe_metres": limits.FIGURE,
        "extra_actions": 100 * (rules == "serenity"),
    }
    top = {"rules": rules, "house_rules": {"free_attacks": True}, "map": {"width": 30, "height": 9}, "distance": None}
    scenario = mid_turn({**armed(3), "at": [0, 0]}, {"at": [29, 8], "health": 3}, style, turn, **top)
    assert fracas_sim.estimate(scenario, fights=1).fights == 1


ERRORS = [
    (fight(hero(), progress={"turn": {"ap": 4}}), "give progress a next"),
    (fight(hero(), progress={"turn": "Hero"}), "beside it, write next for the actor"),
    (fight(hero(), progress={"ap_left": 4}), "it belongs under turn"),
    (mid_turn(hero(), turn={"ap_spent": 6}), "what is left, and not what was spent"),
    (mid_turn(hero(), turn={"carried": 2}), "in the target's state"),
    (mid_turn(hero(state={"ap": 4})), "belongs in progress"),
    (mid_turn(hero(), foe(damage=12)), "as carried any damage of this turn"),
    (mid_turn(hero(), foe(carried=12)), "add 1 to health_lost and write carried: 2"),
    (mid_turn(hero(), foe(carried=7, conditions=[{"name": "frail", "threshold": -3}])), "under the threshold of 7"),
    (mid_turn(hero(), {**foe(carried=14), "armour": {"threshold": 4}}), "under the threshold of 14"),
    (mid_turn(hero(), turn={"ap": -1}), "at least 0"),
    (mid_turn(hero(), turn={"actions": 1}), "write ap"),
    (mid_turn(hero(actions=2), turn={"ap": 1}), "write actions"),
    (mid_turn(hero(), turn={"metres": 3}), "each metre costs"),
    (mid_turn(hero(), turn={"aim": True}), "give its state aiming_at"),
    (mid_turn(hero(), turn={"aim": "Dummy"}), "write aim: true"),
    (mid_turn(hero(), turn={"extra_actions": 1}), "need rolls: step_dice"),
    (mid_turn(hero(), turn={"safe_metres": 1}), "without free_attacks"),
    (mid_turn(hero(), turn={"safe_metres": 3, "metres": 2}, rules="punkapocalyptic"), "it has 2 left"),
    (mid_turn(armed(1, attacks=2), turn={"attacks_left": 2}), "makes 3 attacks for one payment"),
    (mid_turn(armed(1, attacks=2), turn={"attacks_left": 1, "weapon": "fists"}), "does not make 2 attacks"),
    (mid_turn(armed(1, attacks=2), turn={"attacks_left": 1, "target": "Hero"}), "is not an enemy"),
    (mid_turn(armed(1, name="axe"), turn={"paid_for": "axes"}), "did you mean"),
    (mid_turn(armed(1), turn={"paid_for": 3}), "unknown weapon"),
    (mid_turn(armed(1, rate=1), turn={"paid_for": [1, 1]}), "its rate is 1"),
    (mid_turn(hero(), turn={"new_conditions": "stunned"}), "not among the conditions"),
    (mid_turn(hero(state={"abilities_used": "Zap"})), "it has no ability"),
    (fight(hero(), progress={"next": "Nobody", "turn": {}}), "unknown combatant"),
    (with_side(fight(hero(), rules="punkapocalyptic"), missions=1, luck_spent=8), "more than the 7"),
]


@pytest.mark.parametrize(("scenario", "message"), ERRORS, ids=[message for _scenario, message in ERRORS])
def test_a_mistake_gets_one_error_with_a_hint(scenario, message):
    (fault,) = fracas_sim.validate(scenario).faults
    assert message in fault.message
    assert fault.line > 0


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (mid_turn(hero(), turn={"ap": 11}), "more than the 10"),
        (mid_turn(hero(), turn={"target": "Dummy"}), "never read without attacks_left"),
        (mid_turn(hero(), {"state": {"carried": 3}}, rules="dallaire"), "carried is never read"),
        (
            with_side(fight(hero(), {}, rules="punkapocalyptic"), luck_tokens=1, luck_spent=2),
            "luck_spent is never read",
        ),
    ],
)
def test_what_is_unlikely_or_unread_gets_a_warning(scenario, message):
    (warning,) = fracas_sim.validate(scenario).warnings
    assert message in warning.message


def test_other_spellings():
    scenario = mid_turn(hero(), turn={"Actions left": 1, "meters": "10 ft", "aimed": "yes"}, rules="dallaire")
    turn = fracas_sim.load_scenario(scenario).progress.turn
    assert (turn.actions, turn.metres, turn.aim) == (1, 3, True)


def test_the_manuals_example_is_valid():
    section = (ROOT / "docs/scenarios.md").read_text().partition("### The middle of a turn")[2]
    result = fracas_sim.validate(re.search(r"```yaml\n(.*?)```", section, re.DOTALL)[1])
    assert (result.valid, list(result.warnings), result.scenario.progress.turn.ap) == (True, [], 4)


def test_an_export_after_some_actions_has_what_they_left():
    scenario = fight(armed(6, ap=3), {**foe(), "health": 3})
    exports = [fracas_sim.export_turn(scenario, 1, after_actions=count).scenario for count in range(4)]
    seen = [(one.progress.turn.ap, (s := one.sides[1].members[0].state).health_lost, s.carried) for one in exports]
    assert seen == [(10, 0, 0), (7, 0, 6), (4, 1, 2), (1, 1, 8)]
    assert not fracas_sim.export_turn(scenario, 1).scenario.progress.HasField("turn")
    assert fracas_sim.export_turn(exports[2], 1).scenario == exports[2]


@pytest.mark.parametrize(
    ("party", "count", "message"),
    [
        (armed(6, ap=3), 9, "at most 3, where turn 1 has its last decision"),
        (armed(6, ap=3), -1, "not negative"),
        (hero(state={"conditions": ["stunned"]}), 0, "nothing to decide in turn 1"),
    ],
)
def test_an_export_past_the_last_decision_of_a_turn_is_refused(party, count, message):
    with pytest.raises(InvalidInput, match=f"after_actions: .*{message}"):
        fracas_sim.export_turn(fight(party), 1, after_actions=count)


@pytest.mark.parametrize(
    "scenario",
    [
        mid_turn(hero(), foe()),
        fight(hero(), foe(carried=2)),
        with_side(fight(hero(), {}, rules="punkapocalyptic"), missions=1, luck_spent=2),
    ],
    ids=["turn", "carried", "luck_spent"],
)
def test_a_day_refuses_the_middle_of_a_turn(scenario):
    with pytest.raises(InvalidInput, match="a day cannot include a fight in progress"):
        fracas_sim.run_study(json.dumps({"scenario": json.loads(scenario), "day": [{"fight": "one"}], "fights": 2}))


def test_a_study_plays_each_variant_from_the_middle_of_the_turn():
    scenario = json.loads(mid_turn(armed(8, ap=3), foe(carried=2), turn={"ap": 2}))
    study = {"scenario": scenario, "fights": 4, "compare": [{"name": "one more", "add": {"progress.turn.ap": 1}}]}
    (comparison,) = fracas_sim.run_study(json.dumps(study)).compare.comparisons
    assert [variant.figures.win.value for variant in comparison.variants] == [0, 1]
