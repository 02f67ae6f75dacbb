"""Advice against answers from paper and from exhaustive search."""

import json

import pytest

import fracas_sim
from benchmarks.advice import CLEAR_LEAD, coverage, lead_and_regret, small_position
from fracas.v1.agent_pb2 import Action
from support.heavy import heavy, heavy_except
from support.helpers import ROOT, fight

THIRD_ATTACK = (ROOT / "examples/third-attack.yaml").read_text()
QUICK_TO_SOLVE = [0, 2, 4, 5, 7, 8, 9, 10, 12, 19, 22, 24, 25, 27, 28, 29, 30, 32, 34, 35, 37, 40, 44]


def holds(interval, exact):
    return interval.low <= exact <= interval.high


@pytest.mark.parametrize("seed", heavy_except([2, 5, 8, 29], QUICK_TO_SOLVE))
def test_it_opens_as_exhaustive_search_does(seed):
    lead, regret = lead_and_regret(small_position(seed))
    assert lead >= CLEAR_LEAD
    assert regret < 0.005


# Juno needs 8 more to drop the Raider now. If she does not, his d6 drops her half the time, and she has one more turn:
# three attacks with 11 AP, or four with 14, to deal 10.
# An exploding d4 shows 1 to 3 with 1/4 each, and 5 to 7 with 1/16 each. It reaches 8 with 1/16. Three fall short of 10
# with 27/64 + 3 * 10/256 = 69/128, and four with 66/256 + 4 * 5/1024 = 71/256.
# A d12 reaches 8 with 5/12. Three fall short of 10 in C(9, 3) of 12**3 ways, and four in C(9, 4) of 12**4.
@pytest.mark.parametrize(
    ("dice", "attacking", "banking"),
    [
        ("1d4", 1 / 16 + 15 / 16 / 2 * 59 / 128, 185 / 256 / 2),
        ("1d12", 5 / 12 + 7 / 12 / 2 * (1 - 84 / 12**3), (1 - 126 / 12**4) / 2),
    ],
)
def test_a_third_attack_against_banking(dice, attacking, banking):
    advice = fracas_sim.advise(THIRD_ATTACK.replace("damage: 1d4", f"damage: {dice}"), precision=0.005)
    by_text = {option.description: option for option in advice.options}
    attack, bank = (
        by_text[text]
        for text in ("Attack Raider with pistol, then end the turn, banking 1 AP.", "End the turn, banking 4 AP.")
    )
    assert holds(attack.win, attacking)
    assert holds(bank.win, banking)
    best, second = (attack, bank) if attacking > banking else (bank, attack)
    assert advice.options[0] == best
    assert holds(second.gap, abs(attacking - banking))
    assert second.is_worse


def gunman(name, damage, x=9, **stats):
    weapon = {"name": "gun", "damage": damage, "ap": 10, "range": 50}
    return {"name": name, "at": [x, 0], "health": 1, "threshold": 5, "weapons": [weapon], **stats}


def position(hero, foes, **top):
    top = {"rules": "flare_fall", "house_rules": {"exploding_dice": False}, "distance": None, "round_limit": 2, **top}
    return fight(hero, foes, **top)


def first_action(advice):
    return advice.options[0].actions[0]


def test_it_drops_the_dangerous_foe_and_not_the_nearest():
    """One sure shot a turn. The Sniper's d10 drops the hero with 6/10, and the Thug's d5 with 1/5."""
    advice = fracas_sim.advise(position(gunman("Hero", 5, 0), [gunman("Thug", "1d5", 3), gunman("Sniper", "1d10")]))
    best, second = advice.options[:2]
    assert (best.description, second.description) == ("Attack Sniper with gun.", "Attack Thug with gun.")
    assert holds(best.win, 4 / 5)
    assert holds(second.gap, 4 / 5 - 4 / 10)
    assert advice.combatants[best.actions[0].target].label == "Sniper"


def test_it_finishes_the_foe_that_carries_damage():
    """Its 3 damage drops only the foe that has taken 2, which is not the nearest. The other then hits with 1/5."""
    hero = gunman("Hero", 3, 0)
    hero["weapons"][0]["ap"] = 5
    foes = [gunman("Fresh", "1d5", 3), gunman("Hurt", "1d5", state={"carried": 2})]
    advice = fracas_sim.advise(position(hero, foes, progress={"next": "Hero", "turn": {"ap": 5}}))
    assert advice.options[0].description == "Attack Hurt with gun."
    assert holds(advice.options[0].win, 4 / 5)


def test_it_advises_the_side_whose_turn_it_is():
    advice = fracas_sim.advise(position(gunman("Hero", 5, 0), gunman("Foe", "1d10"), progress={"next": "Foe"}))
    assert (advice.side, advice.actor.label, advice.options[0].description) == ("Foes", "Foe", "Attack Hero with gun.")
    assert holds(advice.options[0].win, 6 / 10)


def test_it_steps_out_of_reach_when_that_wins():
    """The hero wins by lasting the round. The brute needs 4 AP for its sure blow, so it walks 6 m at most."""
    brute = {"name": "Brute", "at": [4, 0], "health": 50, "weapons": [{"damage": 9}]}
    scenario = json.loads(position(gunman("Hero", 5, 0), brute))
    scenario["sides"][0]["objectives"] = [{"rounds": 1}]
    advice = fracas_sim.advise(json.dumps(scenario))
    assert advice.options[0].win.value == 1
    assert max(abs(first_action(advice).toward.x - 4), abs(first_action(advice).toward.y)) > 7
    assert advice.options[-1].win.value == 0


def test_it_heals_when_only_that_survives_the_reply():
    """The foe takes exactly 1 health a turn. The hero needs two shots, and has one a turn besides its stim."""
    stim = {"name": "stim", "ap": 0, "heal": 2, "uses": 1, "target": "self"}
    hero = gunman("Hero", 5, 0, health=3, abilities=[stim], state={"health_lost": 2})
    advice = fracas_sim.advise(position(hero, gunman("Foe", 5, health=2)))
    assert {action.kind for action in advice.options[0].actions} >= {Action.KIND_USE_ABILITY, Action.KIND_ATTACK}
    assert advice.options[0].win.value == 1
    assert "use stim" in advice.options[0].description.lower()


def test_it_shuts_the_door_on_a_gun():
    """The foe has no AP to spare for the door, and the hero wins by lasting the round."""
    scenario = json.loads(position(gunman("Hero", 1, 1), gunman("Foe", 9, 8)))
    scenario["map"] = {"width": 9, "height": 1, "doors": [{"name": "hatch", "line": [2, 0, 2, 1], "state": "open"}]}
    scenario["sides"][0]["objectives"] = [{"rounds": 1}]
    advice = fracas_sim.advise(json.dumps(scenario))
    assert advice.options[0].description.startswith("Close hatch")
    assert advice.options[0].win.value == 1


TWINS = position(gunman("Hero", "1d8", 0), [gunman("Left", "1d6", -9), gunman("Right", "1d7")], round_limit=3)


def test_it_says_when_options_cannot_be_told_apart():
    rough, fine = (fracas_sim.advise(TWINS, fights=fights) for fights in (200, 100_000))
    assert not rough.options[1].is_worse
    assert "cannot be told apart" in rough.summary
    assert fine.options[0].description == "Attack Right with gun."
    assert fine.options[1].is_worse
    assert "cannot be told apart" not in fine.summary


@pytest.mark.parametrize(("position", "seeds"), [(29, 20), heavy(29, 60), heavy(2, 60)])
def test_its_intervals_cover_the_exact_answers(position, seeds):
    """The options of position 29 are close, and those of 2 are far apart."""
    covered = list(coverage(small_position(position), range(seeds), 150))
    assert len(covered) > 10 * seeds / 3
    assert all(sum(column) >= 0.95 * len(covered) for column in zip(*covered, strict=True))


def test_options_on_the_same_dice_differ_less_than_independent_ones():
    """The third attack fails 15 times in 16, and then the Raider's roll is the same after either option."""
    advice = fracas_sim.advise(THIRD_ATTACK, fights=10_000, max_options=2)
    first, second = advice.options
    independent = ((first.win.high - first.win.low) ** 2 + (second.win.high - second.win.low) ** 2) ** 0.5
    assert second.gap.high - second.gap.low < 0.7 * independent
