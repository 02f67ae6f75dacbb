"""The dice against icepool, and the generator against its published algorithm."""

import functools
import itertools
import math
from collections import Counter

import pytest
from icepool import Die, d, highest, lowest

import fracas_sim
from fracas_sim.formats import dice_notation
from support.helpers import DUMMY, approx_chance, approx_mean, armed, events, fight

MASK = 2**64 - 1


def exploding_die(faces):
    return d(faces).explode(depth=int(40 / math.log2(faces)))


ROLLS = {
    ("1d6", True, 0): lambda: exploding_die(6),
    ("3d2", True, 0): lambda: 3 @ exploding_die(2),
    ("7d4+2", True, 0): lambda: 7 @ exploding_die(4) + 2,
    ("1d8+2d6", True, 0): lambda: exploding_die(8) + 2 @ exploding_die(6),
    ("1d8+2d6", False, 0): lambda: d(8) + 2 @ d(6),
    ("1d6-1", False, 0): lambda: d(6) - 1,
    ("1d6+1d4!-1", False, 0): lambda: d(6) + exploding_die(4) - 1,
    ("10-1d4+1d3", False, 0): lambda: 10 - d(4) + d(3),
    ("2d8-1d4", True, 0): lambda: 2 @ exploding_die(8) - exploding_die(4),
    ("3d1000", False, 0): lambda: 3 @ d(1000),
    ("2d1+5", False, 0): lambda: Die([7]),
    ("extreme", True, 0): lambda: 2 @ exploding_die(6) + 2,
    ("2d6", True, 1): lambda: highest(2 @ exploding_die(6), 2 @ exploding_die(6)),
    ("1d10", True, 5): lambda: highest(*[exploding_die(10)] * 3),
    ("1d6+1d4", False, -1): lambda: lowest(*[d(6) + d(4)] * 2),
    ("1d12", True, -2): lambda: lowest(*[exploding_die(12)] * 3),
}


@functools.cache
def exact_roll(damage, exploding, advantage):
    return ROLLS[damage, exploding, advantage]()


@pytest.mark.parametrize(("damage", "exploding", "advantage"), ROLLS)
def test_damage_has_icepools_distribution(damage, exploding, advantage):
    """A target with 1 health goes down when a roll reaches its threshold, which gives the chance of each tail."""
    exact, fights = exact_roll(damage, exploding, advantage).map(lambda total: max(0, total)), 100_000
    hero, rules = armed(damage, advantage=advantage), {"exploding_dice": exploding}
    dealt = fracas_sim.estimate(fight(hero, house_rules=rules), fights=fights).sides[0].members[0].damage_dealt
    assert dealt.mean == approx_mean(float(exact.mean()), exact.sd(), fights)
    assert dealt.high - dealt.mean == pytest.approx(1.96 * exact.sd() / fights**0.5, rel=0.05)
    for threshold in {max(1, exact.quantile_high(share, 1000)) for share in (1, 50, 250, 500, 750, 950, 999)}:
        scenario = fight(hero, {**DUMMY, "health": 1, "threshold": threshold}, house_rules=rules)
        win = fracas_sim.estimate(scenario, fights=fights, seed=threshold).sides[0].win.value
        assert win == approx_chance(float(exact.probability(">=", threshold)), fights), threshold


@pytest.mark.parametrize(("damage", "exploding"), [key[:2] for key in ROLLS if key[2] == 0])
def test_the_mean_and_variance_that_the_ai_uses_are_exact(damage, exploding):
    exact = exact_roll(damage, exploding, 0)
    moments = dice_notation.mean_and_variance(dice_notation.parse_damage(damage, exploding=exploding, fixed=False))
    assert moments == pytest.approx((float(exact.mean()), float(exact.variance())))


def test_dice_from_one_random_word_are_independent():
    scenario = fight(armed("3d3", ap=1), round_limit=1000, house_rules={"exploding_dice": False})
    rolls = Counter(tuple(die.face for die in attack.damage[0].dice) for attack in events(scenario, "attacked"))
    assert rolls.total() == 10_000
    for faces in itertools.product((1, 2, 3), repeat=3):
        assert rolls[faces] / 10_000 == approx_chance(1 / 27, 10_000)


def splitmix(state):
    z = (state + 0x9E3779B97F4A7C15) & MASK
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31


def wyrand(state):
    while True:
        state = (state + 0xA0761D6478BD642F) & MASK
        product = state * (state ^ 0xE7037ED1A0B428DB)
        yield (product >> 64) ^ (product & MASK)


@pytest.mark.parametrize(("seed", "number"), [(0, 0), (1, 5), (MASK, 10**12 - 1), (2**53 + 1, 2**32)])
def test_the_stream_is_wyrand_from_a_hash_of_seed_and_number(seed, number):
    assert splitmix(0) == 0xE220A8397B1DCDAF
    words = itertools.islice(wyrand(splitmix(splitmix(seed) ^ number)), 2, 12)  # Distance and order come first.
    scenario = fight(armed("1d1000", ap=1), house_rules={"exploding_dice": False})
    rolled = [attack.damage[0].total for attack in events(scenario, "attacked", seed=seed, fight=number)]
    assert rolled == [1 + (word * 1000 >> 64) for word in words]
