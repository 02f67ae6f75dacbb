"""Chains of triggers and summons always end, inside the limits. FRACAS_CHAINS=1000 lengthens the heavy tests."""

import itertools
import json
import os
from collections import Counter

import pytest

import fracas_sim
from fracas_sim import limits
from referee.fight import check_replay
from support.generators.chains import TRAITS, chain_scenario
from support.helpers import armed, events, fight

CHAINS = int(os.environ.get("FRACAS_CHAINS", "40"))
GRANTS = {name for name, trait in TRAITS.items() if "grant_ap" in trait}


def check_bounds(played):
    """The counts that make every turn finite, from the events alone."""
    started = played[0].fight_started
    arrivals = Counter(event.combatant.index for event in played if event.HasField("arrived"))
    assert arrivals <= Counter(who.ref.index for who in started.combatants if who.absent)
    for _, turn in itertools.groupby(played, lambda event: event.turn):
        uses = [(event.combatant.index, event.ability_used.name) for event in turn]
        assert max(Counter(use for use in uses if use[1] in GRANTS).values(), default=0) <= 1
    assert all(event.turn_started.actions <= 2 + limits.ACTIONS for event in played)


def check_chain(seed):
    """Returns the names of the abilities that were used."""
    loaded = fracas_sim.load_scenario(json.dumps(chain_scenario(seed)))
    played = list(fracas_sim.replay(loaded, seed=seed))
    check_bounds(played)
    check_replay(loaded, played)
    assert fracas_sim.estimate(loaded, seed=seed, fights=50, threads=1).fights == 50
    return {event.ability_used.name for event in played}


def test_a_few_chains_end_and_obey_the_rules():
    assert len({name for seed in range(4) for name in check_chain(seed)}) > len(TRAITS) / 2


@pytest.mark.heavy
def test_chains_end_and_obey_the_rules_and_use_every_trait():
    assert {name for seed in range(CHAINS) for name in check_chain(seed)} >= {*TRAITS, "call", "free attack"}


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(CHAINS // 10))
def test_chains_end_among_the_most_combatants(seed):
    """One round can have half a million events, so only the first are read."""
    scenario = json.dumps(chain_scenario(seed, limits.COMBATANTS, rounds=1))
    assert fracas_sim.estimate(scenario, seed=seed, fights=1).rounds.mean == 1
    played = list(itertools.islice(fracas_sim.replay(scenario, seed=seed), 20_000))
    assert len(played[0].fight_started.combatants) == limits.COMBATANTS
    check_bounds(played)


def with_traits(*names, **member):
    return {**armed(1), "health": 1_000, "abilities": [{"name": name, **TRAITS[name]} for name in names], **member}


def test_mutual_counter_attacks_stop_after_one_reply():
    duellist = with_traits("counter")
    attacks = events(fight(duellist, duellist), "attacked")
    assert [(attack.target.index, attack.granted) for attack in attacks] == [
        (1, False),
        (0, True),
        (0, False),
        (1, True),
    ]


def test_a_burst_sets_off_no_other_burst():
    bomb = with_traits("burst", health=1, threshold=1)
    played = fight(bomb, bomb)
    assert (len(events(played, "ability_used")), len(events(played, "downed"))) == (1, 2)


def test_two_who_always_rise_again_draw_at_the_last_round():
    undying = with_traits("rise", health=1, threshold=1)
    estimate = fracas_sim.estimate(fight(undying, undying, round_limit=None), fights=2)
    assert (estimate.draw.value, estimate.rounds.mean) == (1, limits.ROUNDS)


def test_granted_ap_buy_one_more_attack_in_a_turn():
    frenzied = with_traits("frenzy", weapons=[{"damage": 1, "ap": 5}])
    assert len(events(fight(frenzied), "attacked")) == (10 + 6) // 5


def test_summoners_that_summon_summoners_stop_when_none_is_left():
    summoner = {"abilities": [{"name": "call", "when": "turn_starts", "summon": {"count": 1}}]}
    brood = [summoner, {**summoner, "count": limits.COMBATANTS - 2, "summoned_by": "call"}]
    played = fight(brood, round_limit=3)
    assert len(events(played, "arrived")) == len(events(played, "ability_used")) == limits.COMBATANTS - 2
