"""Mistakes in scripts are rejected with their line and a hint."""

import pytest

import fracas_sim
from support.helpers import fight, validation_errors

FILE = """\
sides:
  - name: Crew
    tactics:
      script:
        - attack
        - when: {when}
          do: {do}
    members:
      - name: Rex
        weapons: [{{name: rifle, damage: 1, range: 9}}]
        abilities: [{{name: stim, heal: 1}}, {{name: hide armour, when: is_hit, damage: 1}}]
      - name: Juno
  - members: [{{name: Raider, count: 2}}]
"""


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ("self.helth < 3", 'did you mean "health"'),
        ("slef.health < 3", 'did you mean "self"'),
        ("Juno is down", "names cannot be tested"),
        ("enemies.health < 2", 'did you mean "enemy"'),
        ("Juno.health < 2", 'in place of "Juno"'),
        ("round > 1 and Raider 2's health < 2", 'in place of "Raider 2"'),
        ("rund > 1 and self is held", 'unknown word "rund"'),
        ("health", 'as in "health < 3"'),
        ("health < lots", '"lots" is not a number'),
        ("health < 0.5", "not a whole number"),
        ("health < -1", "must be from 0"),
        ("round < 50%", "only health can be a percentage"),
        ("round > 1 and", "is incomplete"),
        ("self is held round > 1", 'expected "and" or "or" before "round > 1"'),
        ("(round > 1 or ap > 1) and held", "no brackets"),
        ("self is hiden", 'did you mean "hidden"'),
        ("distance < 3", "whose distance"),
        ("enemy.ap > 3", 'write "ap" alone'),
        ("enemy is hidden", "sees only"),
        ("target.health < 3", '"flee" has no target'),
        (" and ".join(["round > 1"] * 9), "limit of 8 tests"),
        ("x" * 501, "limit of 500 characters"),
    ],
)
def test_a_bad_when(when, cause):
    (error,) = validation_errors(FILE.format(when=when, do="flee"))
    assert (error.line, error.field) == (6, "sides[0].tactics.script[1].when")
    assert cause in error.message


@pytest.mark.parametrize(
    ("do", "cause"),
    [
        ("", "do is required"),
        ("atack", 'did you mean "attack"'),
        ("flee quickly", 'cannot read "quickly"'),
        ("attack wekest", 'did you mean "weakest"'),
        ("attack Raider", "more than one combatant"),
        ("attack could be", "(or name a combatant)"),
        ("attack Jumo", 'unknown combatant "Jumo"; did you mean "Juno"'),
        ("attack Juno", "attack is for enemies"),
        ("assist nearest enemy", "assist is for allies"),
        ("attack with rifel", 'did you mean "rifle"'),
        ("attack with", "the name of a weapon"),
        ("use stym", 'did you mean "stim"'),
        ("use stim on weakest", '"stim" is for its user'),
        ("use hide armour", "is passive"),
        ("work", "no task"),
        ("if health < 2 then flee", "write {when: health < 2, do: flee}"),
        ("When held do move to 3, 4", 'write {when: held, do: "move to 3, 4"}'),
        ("move 3", "move to X, Y"),
        ("retreat to 9999999", "limit of 100,000"),
        ('"attack with \\e[2J"', "\\x1b[2J"),
    ],
)
def test_a_bad_do(do, cause):
    (error,) = validation_errors(FILE.format(when="round > 1", do=do))
    assert (error.line, error.field) == (7, "sides[0].tactics.script[1].do")
    assert cause in error.message


def test_all_errors_come_at_once_and_a_script_has_limits():
    assert [error.line for error in validation_errors(FILE.format(when="rund > 1", do="fly"))] == [6, 7]
    assert "needs a script" in validation_errors(fight({}, tactics="script"))[0].message
    assert "limit of 32 lines" in validation_errors(fight({}, tactics={"script": ["attack"] * 33}))[0].message


@pytest.mark.parametrize(
    ("tactics", "warning"),
    [
        ({"style": "simple", "script": ["flee"]}, "script is never read"),
        ({"rollouts": 5}, "rollouts is never read"),
        ({"script": ["tactical", "flee"]}, "one above it always does"),
        ({"script": [{"when": "self is down", "do": "attack"}]}, "down takes no actions"),
        ({"script": [{"when": "round = 0 or not round > 0", "do": "attack"}]}, "rounds count from 1"),
        ({"script": [{"when": "ap > 1 and enemy.health > 150%", "do": "attack"}]}, "from 0% to 100%"),
        ({"script": ["aim", "attack"]}, "needs turn: two_actions"),
        ({"script": ["take cover", "attack"]}, "needs ground that gives cover"),
        ({"script": [{"when": "health < 2", "do": "flee"}]}, "never attacks"),
        ({"script": [{"if": "self has burning", "do": "attack"}]}, 'gives the condition "burning"'),
    ],
)
def test_a_likely_mistake_gets_a_warning(tactics, warning):
    for scenario in fight({}, {}, tactics), fight({"tactics": tactics}, {}):
        (found,) = fracas_sim.validate(scenario).warnings
        assert warning in found.message


def test_a_bestiary_entry_brings_its_script_and_its_errors_are_its_own():
    bestiary = "members:\n  - name: Coward\n    tactics:\n      script: [{}]\n"
    result = fracas_sim.estimate(fight("Coward"), fights=2, bestiaries=[bestiary.format("surrender")])
    assert result.sides[0].members[0].surrendered.value == 1
    (error,) = fracas_sim.validate(fight("Coward"), bestiaries=[bestiary.format("surender")]).faults
    assert (error.line, error.field) == (4, "bestiaries[0].members[0].tactics.script[0].do")


@pytest.mark.parametrize("when", ["round = 0 or held", "not down", "health >= 100%", "no ally.health <= 100%"])
def test_what_can_hold_is_not_warned_of(when):
    assert not fracas_sim.validate(fight({}, {}, {"script": [{"when": when, "do": "attack"}]})).warnings


def test_a_test_written_as_a_key_is_shown_the_form():
    (error,) = validation_errors(fight({}, tactics={"script": [{"when health < 50%": "flee"}]}))
    assert "write {when: health < 50%, do: ...}" in error.message


@pytest.mark.parametrize(
    ("other", "usual"),
    [
        ({"if": "ammo = 2", "then": "wait"}, {"when": "bullets = 2", "do": "end turn"}),
        ({"when": True, "do": "pass"}, "end turn"),
        ("move to (3, -4)", "move to 3, -4"),
    ],
)
def test_other_spellings_play_the_same(other, usual):
    one, two = (fight({"bullets": 2}, tactics={"script": [line, "surrender"]}) for line in (other, usual))
    assert list(fracas_sim.replay(one))[1:] == list(fracas_sim.replay(two))[1:]


def indoors(*script, **layout):
    """Two rooms with a door between them, unless `layout` says otherwise."""
    areas = [{"name": name, "min": [x, 0], "max": [x, 0]} for x, name in enumerate(["bar", "ab", "AB", "pillar"])]
    layout = {
        "width": 6,
        "height": 3,
        "solid": [{"min": [3, 0], "max": [3, 1]}],
        "doors": [{"name": "cellar door", "line": [3, 2, 3, 3]}],
        "areas": areas,
        **layout,
    }
    return fight({"at": [0, 2]}, {"at": [5, 2]}, {"script": script}, distance=None, map=layout)


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        (indoors("open celar door"), 'unknown door "celar door"; did you mean "cellar door"?'),
        (indoors("close door 2"), 'unknown door "door 2"'),
        (indoors("open hatch", doors=[]), 'unknown door "hatch"; the map has no doors'),
        (fight({}, {}, {"script": ["open hatch"]}), "this scenario has no map"),
        (fight({}, {}, {"script": ["open hatch"]}, house_rules={"blocking": True}), "this scenario has no map"),
        (indoors("move to the barr"), 'did you mean "bar"?'),
        (indoors("move to Ab"), '"Ab" could be "ab" or "AB"'),
        (indoors("move to pillar"), "all its squares are inside walls"),
        (indoors("move to 3"), '"move to X, Y", in quotes'),
        (indoors("move to bar", areas=[]), "the map has no areas"),
        (fight({}, {}, {"script": ["move to cover"]}), "this scenario has no map; the form is"),
        (indoors("break sight now"), 'cannot read "now" here; the form is "break sight"'),
        (indoors("hold doorwy"), 'unknown action "hold"; did you mean "hold door"?'),
    ],
    ids=lambda value: value[:30] if "{" not in value else "",
)
def test_a_bad_door_or_area(scenario, cause):
    (error,) = validation_errors(scenario)
    assert error.field == "sides[0].tactics.script[0].do"
    assert cause in error.message


def test_an_error_in_the_map_is_not_blamed_on_the_script():
    (error,) = validation_errors(indoors("open cellar door", "move to bar", "break sight", width=999))
    assert error.field == "map.width"


@pytest.mark.parametrize(
    ("scenario", "warning"),
    [
        (fight({}, {}, {"script": ["open door", "attack"]}), "needs a map with a door"),
        (indoors("close door", "attack", doors=[]), "needs a map with a door"),
        (fight({}, {}, {"script": ["break sight", "attack"]}), "needs a map"),
        (fight({}, {}, {"script": ["hold doorway", "attack"]}, house_rules={"blocking": True}), "needs a map"),
        (fight({}, {}, {"script": ["hide", "attack"]}), "needs ground that gives cover, or a map"),
        (fight({}, {}, {"script": [{"when": "enemy is out of sight", "do": "attack"}]}), "everyone is in sight"),
        (indoors("move to 3, 1", "attack"), "nobody can get to [3, 1], which is inside a wall"),
        (indoors("move to 9, 1", "attack"), "which is off the map"),
    ],
    ids=lambda value: value[:30] if "{" not in value else "",
)
def test_a_line_that_the_place_does_not_suit_gets_a_warning(scenario, warning):
    (found,) = fracas_sim.validate(scenario).warnings
    assert warning in found.message


def test_on_a_map_its_lines_get_no_warning():
    lines = "hide", "open door", "break sight", "hold doorway", "move to bar", {"when": "out of sight", "do": "attack"}
    verdict = fracas_sim.validate(indoors(*lines))
    assert (verdict.valid, list(verdict.warnings)) == (True, [])
