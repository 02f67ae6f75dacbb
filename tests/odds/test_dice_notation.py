"""What dice notation means, what it refuses, and the moments that the AI takes from it."""

import random

import pytest

import fracas_sim
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import ParseError
from fracas_sim.formats.dice_notation import Dice, Expression, format_expression, mean_and_variance, parse, parse_damage
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.scenario.resolve import attributes, defaults
from fracas_sim.studies.variants.changes import Edit, apply_edits
from odds.dice_forms import FORMS
from support.helpers import armed, fight


def damage(text):
    return defaults.damage(text, HouseRules())


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("4D6KH3", "4d6dl1"),
        ("4d6kl3", "4d6dh"),
        ("2d6kh2", "2d6"),
        ("2d6dl0", "2d6"),
        ("2d6r", "2d6r=1"),
        ("2d6r<3", "2d6ro<=2"),
        ("1d6r>=5", "1d6r>4"),
        ("4d6kh3!r1", "4d6r1xkh3"),
        ("1d6!6", "1d6x>=6"),
        ("（1d6＋2）＊2", "2 * 1d6 + 4"),
        ("-(1d6-2)", "2-1d6"),
        ("0*1d6+2*3", "6"),
        ("((((((((1d6))))))))", "1d6"),
        ("1d6 damage", "1d6"),
    ],
)
def test_spellings_of_one_roll(text, same):
    assert damage(text) == damage(same)


@pytest.mark.parametrize(
    ("text", "dice", "label"),
    [
        ("1d6[fire]", "1d6", "fire"),
        ("1d6 [ Cold Iron ] + 2", "1d6+2", "Cold Iron"),
        ("1d6+2[fire]", "1d6+2", "fire"),
        ("1d6[fire] damage", "1d6", "fire"),
        ("1d8+2 Slashing damage", "1d8+2", "Slashing"),
        ("1d8 fire + 1d6[FIRE]", "1d8+1d6", "fire"),
        ("(1d8+1d6)+2 fire", "1d8+1d6+2", "fire"),
        ("2*1d6x radiant", "2*1d6!", "radiant"),
        ("5 dark", "5", "dark"),
        ("1d6 armour-piercing", "1d6", "armour-piercing"),
        ("1d6 火", "1d6", "火"),
        ("1d6 अग्नि", "1d6", "अग्नि"),
        ("1d6[ki]", "1d6", "ki"),
        ("Heavy fire", "2d6", "fire"),
        ("medium[acid]", "1d6+2", "acid"),
    ],
)
def test_damage_types(text, dice, label):
    assert damage(text) == damage(dice)._replace(type=label)


def test_the_switches_apply_to_every_form():
    assert parse_damage("heavy fire", exploding=True, fixed=True) == Expression((), 7, "fire")
    assert parse_damage("-2*3d6rr<3kl2", exploding=True, fixed=False).dice == (Dice(3, 6, True, -2, -2, 1, 2, True),)


REFUSED = {
    "dice by dice": ["1d6*1d6", "(1d4+1)*(2+1d6)"],
    "cannot be divided": ["1d6/2", "1d6 ÷ 2", "1d6 halved"],
    "are whole": ["1d6*1.5"],
    "two damage types": ["1d6 fire + 1d6 cold", "1d6[fire]+2[cold]"],
    "`effects`": ["1d8+1d6 fire", "1d8[fire]+1d6", "1d8+1d6+2 fire", "2[fire]+1d6", "1d6 fire cold"],
    "may mean multiplying": ["1d6x2", "1d6x10"],
    "write *": ["1d6 x2", "1d6 x 2", "2x1d6", "(1d6)x2", "1d6 times 2", "1d6 twice"],
    "top face": ["1d6!5", "1d6x>4", "1d6!>5"],
    "write + or -": ["1d6 plus 2", "1d6 fire plus 1d6 fire"],
    "with no space": ["2d6 kh", "4d6 kh3", "2d6 khh", "1d6 !", "(2d6)kh", "2d6[kh]", "2d6 exploding", "2d6 highest"],
    "write its number": ["1d8 + str", "1d8 STR", "1d8+3[str]", "1d8 vigour", "1d8+@mod", "1d8 fire-might"],
    "write one roll": ["2d6 each", "1d6 or 3", "1d6 per round", "1d6[fire or cold]"],
    "`advantage`": ["1d20 adv"],
    "one damage type": ["1d6[fire,cold]", "1d6[2]", "1d6[-]", "1d6 ²"],
    "empty label": ["1d6[]"],
    "square brackets": ["1d6 ki"],
    "harm: wounds": ["d6 W", "2d6kh W", "d6[wounds]", "heavy W"],
    "keeps no dice": ["2d6kh0", "2d6dl2", "1d6dh"],
    "more dice than": ["2d6kh3"],
    "how many dice": ["4d6k>3"],
    "write dl": ["4d6d1"],
    "more than one": ["4d6kh3kl2", "2d6r1r2", "1d6!!"],
    "no face": ["1d6r7", "1d6r<1", "1d6r0"],
    "for ever": ["1d6rr<7", "1d1rr", "1d1x"],
    "never closed": ["(1d6+2"],
    "never opened": ["1d6+2)"],
    "like a range": ["1-6 fire", "(1-6)"],
    "over the limit": ["(" * 9 + "1" + ")" * 9, "101*1d1000", "2*(50001)", "101d6kh", "9" * 900 + "*d2"],
    "not supported": ["5d10cs>7", "1d6xo", "1d6min2", "(1d4)d6", "7 (2d6)", "1d6*", "()", "1d6[fire", "heavy +2"],
}


@pytest.mark.parametrize(("text", "cause"), [(text, cause) for cause, texts in REFUSED.items() for text in texts])
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(ParseError) as caught:
        damage(text)
    assert cause in str(caught.value)


@pytest.mark.parametrize("text", ["2d6kh", "d6r1", "2*d6", "d6 fire", "d6x"])
def test_step_dice_take_no_modifiers(text):
    with pytest.raises(ParseError, match="ladder"):
        attributes.parse_step(text)


def test_whatever_parses_is_formatted_without_loss():
    rng, parsed = random.Random(0), 0
    parts = ["2d6", "d%", "kh", "kl2", "dl", "rr<3", "r>4", "r3", "[fire]", " fire", *"2++-*()r!x< "]
    for _ in range(20_000):
        try:
            roll = parse(rng.choice(["4d6", "(3d8", "2"]) + "".join(rng.choices(parts, k=rng.randint(1, 5))))
        except ParseError:
            continue
        assert parse(format_expression(roll)) == roll
        parsed += 1
    assert parsed > 1_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2*(4d6rr<3xdl+1) fire", "(2*4d6rr<=2!kh3+5)[fire]"),
        ("heavy acid", "(2d6+3)[acid]"),
        ("-3-d%r>98", "-1d100r>=99"),
    ],
)
def test_a_study_that_adds_to_dice_keeps_their_modifiers_and_label(text, expected):
    edit = Edit("Hero.*.damage", "3", BUILT_IN_BESTIARIES, Cancel(), adds=True)
    changed = apply_edits(fracas_sim.load_scenario(fight(armed(text))), [edit])
    assert changed.sides[0].members[0].weapons.items[0].damage == expected


@pytest.mark.parametrize("text", FORMS)
def test_the_moments_are_exact_unless_dice_are_kept(text):
    roll, exact = parse(text), FORMS[text]()
    mean, variance = mean_and_variance(roll)
    kept = any(dice.keep for dice in roll.dice)
    assert mean == pytest.approx(float(exact.mean()), rel=0.005 if kept else 1e-12)
    assert variance == pytest.approx(float(exact.variance()), rel=0.25 if kept else 1e-12)
