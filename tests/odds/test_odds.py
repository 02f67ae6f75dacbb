"""Exact odds, against icepool and against answers worked out on paper."""

import json
import math
import subprocess
import sys
from fractions import Fraction

import icepool
import pytest
from icepool import d
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.simulator_pb2 import CalculateOddsRequest
from fracas_cli.main import app
from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.exact_odds.answer import calculate_odds
from odds.dice_forms import FORMS, exploding
from support.heavy import heavy


def odds(rules="wasteland", **question):
    return fracas_sim.odds(json.dumps({"rules": rules, **question}))


def exactly(chance):
    return pytest.approx(float(chance), rel=1e-11, abs=1e-300)


def assert_same(distribution, die):
    """Every listed chance matches the icepool die, and `below` and `above` account for the rest."""
    values, denominator = distribution.values, die.denominator()
    expected = {value: Fraction(ways, denominator) for value, ways in die.items() if ways}
    listed = {value: chance for value, chance in expected.items() if values[0].value <= value <= values[-1].value}
    assert {value.value: value.chance for value in values} == {value: exactly(p) for value, p in listed.items()}
    assert distribution.below == exactly(sum(p for value, p in expected.items() if value < values[0].value))
    assert distribution.above == exactly(sum(p for value, p in expected.items() if value > values[-1].value))
    assert max(distribution.below, distribution.above) < 1e-12
    assert values[-1].at_least == exactly(sum(p for value, p in expected.items() if value >= values[-1].value))
    assert (distribution.mean, distribution.deviation) == pytest.approx((float(die.mean()), die.sd()), abs=1e-9)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("5", icepool.Die([5])),
        ("1d8 + 2D6", d(8) + 2 @ d(6)),
        ("d6−d7-1", d(6) - d(7) - 1),
        ("extreme", 2 @ d(6) + 2),
        ("40d20", 40 @ d(20)),
        ("1d2!", exploding(2)),
        ("3d6!+1", 3 @ exploding(6) + 1),
        ("1d10!-2d4!", exploding(10) - 2 @ exploding(4)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_dice(text, die):
    assert_same(fracas_sim.odds(text).total, die)


@pytest.mark.parametrize("text", FORMS)
def test_each_form_of_notation(text):
    assert_same(fracas_sim.odds(OddsQuestion(dice=text)).total, FORMS[text]())


def test_many_large_dice_of_which_few_are_kept():
    values = fracas_sim.odds("100d1000kh2").total.values
    top = 1 - Fraction(999, 1000) ** 100 - Fraction(100, 1000) * Fraction(999, 1000) ** 99
    assert (values[1].chance, values[-1].chance) == (exactly(Fraction(100, 1000**100)), exactly(top))


def test_the_largest_dice_keep_their_smallest_chances_and_fit_in_a_reply():
    result = fracas_sim.odds(OddsQuestion(dice="100d1000"))
    assert (len(result.total.values), result.total.values[1].chance) == (99_901, exactly(Fraction(100, 1000**100)))
    assert result.ByteSize() < 4 << 20


@pytest.mark.parametrize("net", range(-3, 4))
def test_a_d12_check_with_advantage_and_pushed_luck(net):
    pool = d(12).pool(1 + min(2, abs(net)))
    kept = (pool.highest(1) if net > 0 else pool.lowest(1)).sum()
    for luck, pushable in (4, 4), (12, 6):  # A 7 succeeds unpushed.
        actor, check = {"attributes": {"vigor": 2, "luck": luck}}, {"attribute": "vigor", "skill": 1, "advantage": net}
        result, half = odds(actor=actor, check=check, luck=True), kept.probability("<=", pushable) / 2
        assert_same(result.total, kept + 3)
        assert (result.check.success, result.check.mishap) == (exactly(kept.probability(">=", 7) + half), exactly(half))


def stunt_of(dice):
    low, middle, high = sorted(dice)
    return high if low == middle else low if middle == high else 0


@pytest.mark.parametrize("difficulty", [0, 13, 17, 99])
def test_a_3d6_check_with_its_stunts_and_criticals(difficulty):
    def succeeds(*dice):
        return sum(dice) == 18 or 3 < sum(dice) >= difficulty - 1

    check = odds("dallaire", check={"skill": 1, "difficulty": difficulty}).check
    assert check.success == exactly(icepool.map(succeeds, d(6), d(6), d(6)).probability(True))
    assert (check.critical_success, check.critical_failure) == (exactly(1 / 216), exactly(1 / 216))
    assert_same(check.stunt, icepool.map(lambda *dice: stunt_of(dice) * succeeds(*dice), d(6), d(6), d(6)))


def assets(net):
    return d(6).highest(abs(net), 1) * (1 if net > 0 else -1) if net else icepool.Die([0])


@pytest.mark.parametrize("net", [-3, -1, 0, 2, 100])
def test_a_d20_check_with_assets_and_a_luck_token(net):
    question = {"actor": {"attributes": {"eyes": 7}}, "check": {"attribute": "eyes", "assets": net}}
    assert_same(odds("punkapocalyptic", **question).total, d(20) - 3 + assets(net))
    either = d(20) - 3 + icepool.highest(assets(net), assets(net + 2))
    assert odds("punkapocalyptic", **question, luck=True).check.success == exactly(either.probability(">=", 10))


CREW = {"agility": "d2", "strength": "d4", "vitality": "d8", "alertness": "d10", "intelligence": "d12"}
CREW["willpower"] = "d12+d2"


@pytest.mark.parametrize(
    ("name", "unwounded", "wounded"),
    [
        ("Burst of Strength", [4, 4], []),
        ("Endurance", [8, 12, 2], [4, 10]),
        ("Get Out of Harm's Way", [2, 10], [6]),
        ("Long Haul", [4, 8], [4]),
        ("Memorize", [12, 10], [8, 6]),
        ("Recall", [12, 12, 2], [8, 10]),
        ("Resistance", [8, 8], [4, 4]),
    ],
)
def test_the_derived_rolls_unwounded_and_wounded(name, unwounded, wounded):
    for faces, state, forced in (unwounded, 10, False), (wounded, 11, False), (wounded, 0, True):  # Of 22 Life Points.
        actor = {"attributes": CREW, "state": {"wounds": state}}
        result = odds("serenity", actor=actor, wounded=forced, check={"attribute": name, "difficulty": 0})
        assert_same(result.total, sum(map(d, faces), icepool.Die([0])))
        assert result.check.success == pytest.approx(1 - 1 / math.prod(faces))  # All 1s fail.


@pytest.mark.parametrize(
    ("rules", "name", "score", "success"),
    [
        ("flare_fall", "vigor", 2, Fraction(4, 12)),
        ("dallaire", "might", 2, Fraction(56, 216)),
        ("punkapocalyptic", "guts", 14, Fraction(7, 20)),
        ("serenity", "strength", "d4", Fraction(2 + 3 + 4 + 4 + 4, 24)),
    ],
)
def test_a_check_against_someone(rules, name, score, success):
    result = odds(rules, check={"attribute": name, "against": name}, target={"attributes": {name: score}})
    assert result.check.success == exactly(success)


def test_conditions_and_passive_abilities_count_once_for_each_source():
    blessed = {"use": "passive", "condition": {"name": "blessed", "rolls": 5}}
    actor = {"abilities": [blessed], "state": {"conditions": ["sickened", "sickened", "blessed"]}}
    assert_same(odds("punkapocalyptic", actor=actor, check={}).total, d(20) + 5 - d(6))


@pytest.mark.parametrize(("goal", "gain"), [({"successes": 3}, [1]), ({"effort": 40}, range(1, 7))])
def test_the_tries_that_a_task_takes(goal, gain):
    (needed,), tries = goal.values(), odds(check={"difficulty": 4}, **goal).tries
    step, done, finished = icepool.Die([icepool.Die(gain), 0], times=[3, 1]), icepool.Die([0]), [0]
    for _ in range(tries.values[-1].value):
        done = icepool.lowest(done + step, needed)
        finished.append(done.probability(needed))
    assert [value.chance for value in tries.values] == [
        exactly(finished[value.value] - finished[value.value - 1]) for value in tries.values
    ]
    assert (tries.below, tries.above) == (exactly(finished[tries.values[0].value - 1]), exactly(1 - finished[-1]))


def test_long_certain_and_impossible_tasks():
    # By renewal, the dice to reach a far total n average (n + 5/3) / 3.5.
    assert odds(effort=10_000).tries.mean == exactly(4 * (10_000 + 5 / 3) / 3.5)
    long = odds(successes=100_000).tries
    assert (long.mean, long.deviation) == (exactly(400_000), exactly(1_200_000**0.5))
    assert [value.value for value in odds(check={"difficulty": 1}, successes=7).tries.values] == [7]
    impossible = odds(check={"difficulty": 13}, effort=1)
    assert (impossible.HasField("tries"), "never ends" in impossible.warnings[0].message) == (False, True)


def test_damage_adds_up_against_a_threshold():
    weapon = {"damage": "1d6", "ap": 4, "advantage": 1, "attribute": "vigor"}
    actor = {"attributes": {"vigor": 1, "speed": 1}, "state": {"bonus_ap": 1}}
    target = {"health": 9, "threshold": 3, "armour": {"reduction": 2}, "shield": {}, "state": {"health_lost": 1}}
    attack = odds(actor=actor, weapon=weapon, target=target).attack
    lost = icepool.lowest((3 @ icepool.highest(exploding(6).highest(2, 1) - 2, 0)) // 3, 8)
    assert_same(attack.health_lost, lost)
    assert (attack.attacks, attack.health, attack.hit, attack.killed) == (3, 8, exactly(1), 0)
    assert attack.down == exactly(lost.probability(8))


@pytest.mark.parametrize("rules", [{}, {"ties_hit": False, "deadly_criticals": False}])
def test_two_attacks_with_margins_stunts_a_dodge_and_a_weapon_that_breaks(rules):
    def attack(defence):
        def outcome(*dice):
            margin = sum(dice) + 1 - defence
            if sum(dice) == 18:
                return max(0, margin) + 6 + d(6) if rules else 1000
            return -1 if sum(dice) == 3 else margin + stunt_of(dice) + d(6) if margin >= bool(rules) else 0

        return icepool.map(outcome, d(6), d(6), d(6))

    both = icepool.map(lambda first, second: 0 if first < 0 else first + max(0, second), attack(20), attack(13))
    weapon, target = {"damage": "light", "skill": 1, "durability": 1}, {"state": {"dodging": True, "guard": 5}}
    result = odds("dallaire", house_rules=rules, weapon=weapon, target=target).attack
    assert_same(result.health_lost, icepool.lowest(both, 15))
    assert result.hit == exactly(1 / 216)


def test_attacks_match_odds_worked_out_on_paper():
    def attack(rules, **question):
        return odds(rules, **question).attack

    aimed = attack("dallaire", weapon={"damage": 1, "range": 6}, aim=True, cover=True, target={"defence": 11})
    assert (aimed.attacks, aimed.hit, aimed.killed) == (1, exactly(1 / 2), exactly(1 / 216))
    # A 10 or more hits, 8 or more drops what is left, and 10 or more kills.
    punk = attack("punkapocalyptic", weapon="1d12", target={"state": {"health_lost": 2}})
    assert (punk.hit, punk.down, punk.killed) == (exactly(0.55), exactly(0.55 * 5 / 12), exactly(0.55 * 3 / 12))
    blast = attack("punkapocalyptic", weapon={"damage": 7, "range": 9, "blast": 1}, target={"armour": {"reduction": 1}})
    assert {value.value: value.chance for value in blast.health_lost.values} == {2: exactly(0.55), 6: exactly(0.45)}
    # Three tries at a weapon that works one time in four, with one shot.
    unreliable = attack("flare_fall", weapon={"damage": 5, "range": 9, "shots": 1, "ap": 3, "test": {}})
    assert (unreliable.attacks, unreliable.health_lost.mean) == (3, exactly(1 - 0.75**3))


@pytest.mark.parametrize(
    ("rules", "actor", "weapon", "options", "attacks"),
    [
        ("flare_fall", {}, {"ap": 2, "clip": 2, "reload": 3}, {}, 3),  # 2 + 2, 3 to reload, 2, and 1 left.
        ("flare_fall", {}, {"ap": 2, "clip": 2, "loaded": 0}, {}, 2),
        ("flare_fall", {}, {"ap": 3, "attacks": 2, "clip": 3, "reload": 1}, {}, 5),  # 2, 1, a reload, and 2.
        ("flare_fall", {}, {"ap": 1, "attacks": 3, "rate": 2}, {}, 6),
        ("flare_fall", {}, {"ap": 1, "attacks": 3, "shots": 7}, {}, 7),
        ("flare_fall", {"state": {"ap_owed": 3}}, {"ap": 1}, {"aim": True}, 2),
        ("flare_fall", {"actions": 3, "state": {"bonus_actions": 1}}, {"ap": 99, "clip": 2}, {}, 3),
        ("flare_fall", {}, {"attacks": 2, "clip": 1, "rate": 1}, {"attacks": 5}, 5),
        ("dallaire", {}, {"attacks": 2}, {"aim": True}, 2),
        ("punkapocalyptic", {"actions": 2}, {}, {}, 2),
        ("serenity", {"state": {"bonus_actions": 2}}, {}, {}, 1),
        ("serenity", {"state": {"bonus_actions": 2}}, {"rate": 2}, {}, 2),
    ],
)
def test_the_attacks_in_a_turn(rules, actor, weapon, options, attacks):
    assert odds(rules, actor=actor, weapon={"damage": 1, "range": 9, **weapon}, **options).attack.attacks == attacks


def test_vigor_resistance_and_armour_that_adds_threshold():
    actor, weapon = {"attributes": {"vigor": 2}}, {"damage": "1d6 fire", "ap": 5}
    target = {"health": 6, "threshold": 2, "armour": {"threshold": 1}, "resists": ["Fire"]}
    lost = icepool.lowest((2 @ (exploding(6).lowest(2, 1) + 2)) // 3, 6)
    assert_same(odds(actor=actor, weapon=weapon, target=target).attack.health_lost, lost)


def test_cover_soaks_the_first_damage_of_the_turn_before_armour():
    def lost(first, second):
        return min(9, max(0, first - 6 - 1) + max(0, second - max(0, 6 - first) - 1))

    question = {"weapon": {"damage": "1d8", "range": 9}, "house_rules": {"exploding_dice": False}, "cover_grade": 2}
    result = odds(target={"health": 9, "threshold": 1, "armour": {"reduction": 1}}, **question)
    assert_same(result.attack.health_lost, icepool.map(lost, d(8), d(8)))


@pytest.mark.parametrize(
    ("listed", "dealt"), [(["resists"], 2), (["vulnerable"], 13), (["resists", "vulnerable"], 6), (["immune"], 0)]
)
def test_a_type_scales_the_hit_before_armour(listed, dealt):
    """A 12 or more hits."""
    target = {"health": 20, "armour": {"reduction": 1, "defence": 2}, **{key: ["acid"] for key in listed}}
    attack = odds("punkapocalyptic", weapon={"damage": 7, "type": "acid"}, target=target).attack
    assert (attack.hit, attack.health_lost.mean) == (exactly(0.45), exactly(0.45 * dealt))


@pytest.mark.parametrize(("listed", "halves"), [heavy("immune", 2), ("resists", 1), heavy("vulnerable", 4)])
@pytest.mark.parametrize("harm", ["wounds", "stun", "basic"])
def test_a_target_wounded_by_one_attack_dodges_the_next_two_steps_lower(harm, listed, halves):
    def attacked(state):
        def outcome(roll, dodge, damage):
            if roll == 2 or roll < dodge:
                return state
            wounds = (roll - dodge) // 2 + {"wounds": damage, "stun": 0, "basic": damage // 2}[harm]
            total = roll - dodge + damage
            total, stun = total * halves // 2, (total - wounds) * halves // 2
            return state[0] + max(0, total - 1), state[1] + max(0, total - stun - 1)

        return icepool.map(outcome, d(6) + d(4), d(4 if 2 * state[1] >= 13 else 8), d(6))

    target = {"health": 13, "attributes": {"agility": "d8"}, "armour": {"reduction": 1}, "state": {"wounds": 3}}
    target[listed] = ["cold" if listed == "immune" else "fire"]
    result = odds(
        "serenity", weapon={"damage": "d6 fire", "skill": "d4", "harm": harm}, attacks=3, target=target
    ).attack
    after = icepool.Die([(0, 3)]).map(attacked, repeat=3, star=False)
    assert_same(result.health_lost, icepool.lowest(after.marginals[0], 10))


def test_weapon_names_resolve():
    actor = {"bullets": 0, "weapons": [{"name": "gun", "damage": 9, "range": 9}, {"name": "Dagger", "damage": 5}]}
    named = [odds(actor=actor, weapon=weapon).attack for weapon in ({}, "dagger", "Fists", "d8", "gun")]
    assert [(attack.weapon, attack.attacks) for attack in named] == [
        *[("Dagger", 2)] * 2,
        ("fists", 3),
        ("d8", 2),
        ("gun", 0),
    ]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("", "the question is empty"),
        ("rules: dallaire", "nothing to calculate"),
        ("4d6cs3", '"cs3"'),
        ("100d1000kh50", "steps of arithmetic"),
        ("50000*1d2!", "intermediate result"),
        ("{dice: 2d6, effort: 3}", "one at a time"),
        ("{effort: 1, successes: 1}", "not both"),
        ("effort: 0", "at least 1"),
        ("check: might", "unknown attribute"),
        ("{rules: dallaire, luck: yes}", "only under rolls: d12"),
        ("{rules: serenity, aim: yes}", "two_actions"),
        ("{weapon: 1d6, long_range: yes}", "no long range"),
        ("{cover: no, cover_grade: 2}", "cover is false"),
        ("cover_grade: 4", "3"),
        ("actor: {state: {aiming_at: Bob}}", "not the target"),
        ("{weapon: {damage: 1, ap: 1, attacks: 100}, actor: {speed: 1}}", "1,000 attacks"),
        ("{check: vigor, wounded: yes}", "stun_and_wounds"),
        ("weapon: 1d1", "explode for ever"),
        ("weapon: zzzzzz", "unknown weapon"),
        ("target: zzzzzz", "unknown bestiary entry"),
        ("target: {state: {down: yes}}", "already down"),
        ("actor: {state: {conditions: [sikened]}}", 'did you mean "sickened"'),
        ("{house_rules: {rolls: d20}, weapon: 1}", "give a health"),
        ("{weapon: 100d1000, attacks: 1000, target: {health: 100000, threshold: 100000}}", "too large"),
        ("{rules: dallaire, check: {difficulty: 99}, effort: 100000}", "too large"),
    ],
)
def test_one_error(question, cause):
    with pytest.raises(fracas_sim.InvalidInput) as caught:
        fracas_sim.odds(question)
    (error,) = caught.value.problems
    assert cause in error.message


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("{rules: dallaire, check: {advantage: 1}}", "never read"),
        ("{rules: punkapocalyptic, actor: {stats: {muscles: +2}}, check: muscles}", "write 12"),
        ("{rules: punkapocalyptic, target: {stats: {feet: 0}}}", "write 10"),
        ("{rules: serenity, check: {difficulty: easy}}", "usual number is 7"),
        ("luck: yes", "Luck attribute"),
        ("weapon: {damage: 1, ap: 11}", "more AP"),
        ("{weapon: 1, cover: yes}", "has a range"),
        ("target: {abilities: [{when: is_hit, damage: 1}]}", "leave out the passive"),
        ("target: {abilities: [{when: attacks, who: enemy, damage: 1}]}", "leave out the passive"),
        ("actor: {abilities: [{when: critical, damage: 1}]}", "leave out the passive"),
        ("weapon: {damage: 1, effects: [{damage: 1}]}", "leave out the weapon's effects"),
        ("{rules: dallaire, weapon: {damage: 1, clip: 1, loaded: 0}, aim: yes}", "more actions"),
        ("{weapon: {damage: 1, range: 9, blast: 1}, aim: yes}", "does not help a blast"),
    ],
)
def test_one_warning(question, cause):
    (warning,) = fracas_sim.odds(question).warnings
    assert cause in warning.message


@pytest.mark.parametrize(
    "question", ["100d1000", "9d999kh3", "effort: 100000", "{weapon: 9d6, attacks: 99, target: {hp: 9999}}"]
)
def test_the_calculation_can_be_cancelled_midway(question):
    class CancelMidway(Cancel):
        checks = 0

        def is_set(self):
            self.checks += 1
            return self.checks > 500

    with pytest.raises(Cancelled):
        calculate_odds(CalculateOddsRequest(question_text=question), CancelMidway())


def test_odds_load_no_compiler():
    program = "import sys, fracas_cli.main as m; m.app(['odds', 'd6'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert ("numpy" in loaded, "numba" in loaded) == (True, False)


def command(*arguments, stdin=None):
    return CliRunner().invoke(app, ["odds", *arguments], input=stdin, catch_exceptions=False)


@pytest.mark.parametrize(
    ("typed", "question"),
    [
        ("2d6 - 1", "2d6-1"),
        ("heavy fire", "2d6"),
        ("2×(1d6+1) fire", "2*1d6+2"),
        ("-(1d6)", "0-1d6"),
        ("2d6r<=2", "2d6r<3"),
        ("5 fire", "5"),
        (
            "--weapon {damage:\t9,range:\t3,long_range:\t6} --long-range --cover-grade 2",
            "{weapon: {damage: 9, range: 3, long_range: 6}, long_range: yes, cover_grade: 2}",
        ),
        ("--weapon 1d6[fire] --target {resists:\t[fire]}", "{weapon: '1d6[fire]', target: {resists: [fire]}}"),
        ("heavy --house-rule fixed_damage", "7"),
        (
            "Might = 2 --difficulty tough",
            "{rules: dallaire, actor: {stats: {might: 2}}, check: {attribute: might, difficulty: 17}}",
        ),
        ("luck=4 vigor=-1 --push-luck", "{actor: {attributes: {luck: 4, vigor: -1}}, check: vigor, luck: yes}"),
        (
            "eyes --assets -2 --successes 3",
            "{rules: punkapocalyptic, check: {attribute: eyes, advantage: -2}, successes: 3}",
        ),
        (
            "long haul vitality=d10 --wounded",
            "{rules: serenity, actor: {stats: {vitality: d10}}, check: long_haul, wounded: on}",
        ),
        (
            "might --against deft=3",
            "{rules: dallaire, check: {attribute: might, against: deft}, target: {stats: {deft: 3}}}",
        ),
        ("--actor Deadeye --target Combine", "{rules: dallaire, actor: Deadeye, target: Combine}"),
        ("--target Combine --weapon 2d6", "{rules: dallaire, weapon: 2d6, target: Combine}"),
        ("--effort 9 --rules dallaire", "{rules: dallaire, effort: 9}"),
        (
            "might=2 --weapon heavy --skill 2 --aim",
            "{rules: dallaire, actor: {stats: {might: 2}}, weapon: {damage: heavy, skill: 2}, aim: on}",
        ),
        ("--target {hp:\t9} --house-rule exploding_dice=off", "{house_rules: {exploding_dice: off}, target: {hp: 9}}"),
    ],
)
def test_words_and_flags_match_the_equivalent_file(typed, question):
    run = command(*typed.split(" "), "--json")
    assert (run.exit_code, run.stdout) == (0, command("-", "--json", stdin=question).stdout), run.stderr


@pytest.mark.parametrize(
    ("typed", "warned"),
    [
        ("agility=d8 --difficulty easy", True),
        ("eyes --against defence=tough", True),
        ("might --rules dallaire --difficulty easy", False),
        ("check --house-rule rolls=3d6 --difficulty easy", False),
        ("agility=d8 --difficulty 11", False),
    ],
)
def test_dallaires_words_in_flags_suit_only_3d6(typed, warned):
    run = command(*typed.split())
    assert (run.exit_code, "Dallaire's word" in run.stderr) == (0, warned), run.stderr


@pytest.mark.parametrize(("rules", "warned"), [("serenity", True), ("dallaire", False)])
def test_dallaires_words_in_a_bestiary_suit_only_3d6(rules, warned, tmp_path):
    (file := tmp_path / "mine.yaml").write_text(f"rules: {rules}\nmembers: [{{name: A, defence: easy}}]")
    run = command("d6", "--bestiary", str(file))
    assert (run.exit_code, "mine.yaml:2: members[0].defence" in run.stderr) == (0, warned), run.stderr


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ("", "there is nothing to calculate"),
        ("mite", 'did you mean "might"'),
        ("2d6 --difficulty 7", "--difficulty: it does not apply to plain dice"),
        ("--effort lots", '--effort: "lots" is not a number'),
        ("--target {hp:", "--target: this is not valid YAML"),
        ("--weapon 2d", '--weapon: "2d" does not say'),
        ("eyes --complications 2", "--advantage -1"),
        ("eyes --complications=2", "--advantage -1"),
        ("vigor --disadvantage", "--advantage -1"),
        ("--rules serenity --weapon d6W", "harm: wounds"),
        ("--actor Deadeye --target Orc", "unknown bestiary entry"),
        ("eyes --actor Deadeye", "dallaire/Deadeye"),
        ("q.yaml --aim", "a file holds the whole question"),
    ],
)
def test_the_command_names_the_cause(typed, error):
    run = command(*typed.split())
    assert (run.exit_code, run.stdout, error in run.stderr) == (2, "", True), run.stderr


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2d6 --at-least 10", ["At least 10: 16.67%", " 7 16.67% 58.33%"]),
        ("10d6 --at-least 60", ["At least 60: 1 in 60,466,176"]),
        ("1d6! --at-least 999", ["25 or more 0.08%", "At least 999: at most 1 in"]),
        ("1d1000", ["1 to 34 3.40% 100.00%"]),
        ("luck=2 --push-luck", ["Success 50.00%", "Mishap 8.33%"]),
        ("--successes 1", ["Tries: 4.00 on average", " 2 18.75% 43.75%"]),
        ("--weapon 5", ["2 attacks with 5 on a target with 3 health", " 2 100.00%"]),
    ],
)
def test_the_report(typed, shown):
    report = " ".join(command(*typed.split()).stdout.split())
    assert all(part in report for part in shown), report
