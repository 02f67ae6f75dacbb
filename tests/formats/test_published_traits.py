"""The traits that docs/games gives as data do what their rows say.

The data is loaded from the pages. Each row that can be written has a test here that is named for it.
"""

import functools
import re

import pytest

import fracas_sim
from fracas.v1.replay_pb2 import Acted, Checked, Rolled
from support.helpers import ROOT, fight

PAGES = {"flare_fall": "flare-fall.md", "punkapocalyptic": "punkapocalyptic.md", "serenity": "serenity.md"}
FIGHTS = 12  # Enough to see both results of a roll that is near even. The seed is fixed.

GUN = {"name": "gun", "damage": 2, "range": 20}
CLUB = {"name": "club", "damage": 2}
IDLE = {"script": ["end turn"]}


@functools.cache
def page(game):
    return (ROOT / "docs/games" / PAGES[game]).read_text("utf-8")


def bestiaries(game):
    return re.findall(r"```yaml\n(.*?)```", page(game), re.DOTALL)


def rows(text):
    """How far each trait in the tables can be written."""
    return dict(re.findall(r"^\| ([^|]+) \|[^|]*\| (yes|in part|no) \|", text, re.MULTILINE))


def script(*lines):
    return {"script": list(lines)}


def hero(*abilities, weapon=GUN, **keys):
    return {"name": "Hero", "health": 1000, "weapons": [weapon], "abilities": list(abilities), **keys}


def foe(name="Foe", weapon=GUN, **keys):
    return {"name": name, "health": 1000, "weapons": [weapon], **keys}


def play(game, party, foes, tactics="simple", foe_tactics=IDLE, fights=1, **top):
    """The events of some fights of one round, in which the party acts first and everyone takes every reaction."""
    styles = [
        {"react": "always", **({"style": style} if isinstance(style, str) else style)}
        for style in (tactics, foe_tactics)
    ]
    scenario = fight(party, foes, *styles, rules=game, **top)
    for number in range(fights):
        yield list(fracas_sim.replay(scenario, bestiaries=bestiaries(game), fight=number, seed=1, effort=0))


def flare_fall(*arguments, **keys):
    return [event for events in play("flare_fall", *arguments, **keys) for event in events]


def punk(*arguments, **keys):
    return [event for events in play("punkapocalyptic", *arguments, **keys) for event in events]


def serenity(*arguments, **keys):
    return [event for events in play("serenity", *arguments, **keys) for event in events]


def of(events, kind, who=None):
    """The details of one kind of event, for those whose label starts with `who`."""
    return [getattr(e, kind) for e in events if e.HasField(kind) and e.combatant.label.startswith(who or "")]


def checks(events, purpose, who=None):
    return [check for check in of(events, "checked", who) if check.purpose == purpose]


def outcomes(fights, purpose):
    """For fights with one such check each: its success, the check, and the events. Both results must come up."""
    found = [(check.success, check, events) for events in fights for check in checks(events, purpose)]
    assert {success for success, _, _ in found} == {True, False}
    return found


def advantage(attack):
    """Under d12, the number of extra damage rolls, negative if the worst was kept. The rolls must not all tie."""
    (kept,) = (roll.total for roll in attack.damage if roll.kept)
    totals = [roll.total for roll in attack.damage]
    assert len(totals) == 1 or min(totals) < max(totals)
    return (len(totals) - 1) * (1 if kept == max(totals) else -1)


def advantages(events, who):
    return {advantage(attack) for attack in of(events, "attacked", who)}


def assets(events, who):
    """Under d20, the net assets of each roll to hit."""
    rolls = checks(events, Checked.PURPOSE_ATTACK, who)
    return [sum(-1 if die.subtracted else 1 for die in check.roll.dice if die.faces == 6) for check in rolls]


def faces(roll):
    """The dice of a roll, without those that explosions added."""
    return [die.faces for die in roll.dice if not die.exploded]


def extra_dice(events):
    return [faces(rolled.roll) for rolled in of(events, "rolled") if rolled.purpose == Rolled.PURPOSE_EXTRA_DAMAGE]


def fired(weapon, foes=None, **keys):
    """The first attack with a weapon of Flare Fall's page, by someone with Vigor 2."""
    shooter = hero(weapon=weapon, attributes={"vigor": 2})
    return of(flare_fall(shooter, foes or foe(), script("attack"), **keys), "attacked")[0]


WIDE_GUN = {**GUN, "damage": "1d1000"}  # Its rolls hardly ever tie, so the one kept shows advantage.
WIDE_CLUB = {**CLUB, "damage": "1d1000"}
TOUGH = {"threshold": 100_000}


def ground(kind, x):
    return [{"kind": kind, "min": [x, 0], "max": [x, 0]}]


@pytest.mark.parametrize("game", PAGES)
def test_each_row_that_can_be_written_has_a_test(game):
    written = [trait for trait, fit in rows(page(game)).items() if fit != "no"]
    names = {"test_" + re.sub(r"\W+", "_", trait.lower().replace("'s", "")) for trait in written}
    assert names
    assert names - set(globals()) == set()


def test_four_in_five_of_flare_falls_perks_and_creature_traits_can_be_written():
    fits = list(rows(page("flare_fall").partition("### Perks")[2].partition("### Actions")[0]).values())
    assert len(fits) == 17
    assert fits.count("yes") >= 0.8 * len(fits)


@pytest.mark.parametrize("game", PAGES)
def test_every_entry_on_a_page_is_valid(game):
    assert bestiaries(game)
    assert len(fracas_sim.list_bestiaries(rules=game, bestiaries=bestiaries(game))) == len(bestiaries(game)) + 1


# Flare Fall: perks.


def test_reckless():
    events = flare_fall(
        hero("reckless", weapon=WIDE_GUN, **TOUGH),
        foe(weapon=WIDE_GUN, **TOUGH),
        script("use reckless", "attack"),
        "simple",
    )
    assert advantages(events, "Hero") == advantages(events, "Foe") == {1}


@pytest.mark.parametrize(("cover", "attacks"), [([], 4), (ground("cover", 0), 3), (ground("cover", 5), 3)])
def test_flick_shot(cover, attacks):
    shooter = hero("flick shot", attributes={"speed": 2})  # 12 AP, and a gun that costs 4.
    events = flare_fall(shooter, foe(), script("use flick shot", "attack"), distance=5, ground=cover)
    assert len(of(events, "attacked")) == attacks


def test_quickdraw():
    foes = [foe("Fast", attributes={"speed": 3}), foe("Slow")]
    for present, targets in (foes, ["Slow"]), (foes[:1], []):
        events = flare_fall(hero("quickdraw", attributes={"speed": 2}), present, IDLE, first=None, round_limit=3)
        assert [(attack.target.label, attack.ap) for attack in of(events, "attacked")] == [(t, 0) for t in targets]


def test_kill_streak():
    foes = [foe("Weak", health=1, threshold=2), foe()]
    shooter = hero("kill streak", weapon={**GUN, "ap": 5})
    assert len(of(flare_fall(shooter, foes), "attacked")) == 3
    assert len(of(flare_fall(shooter, foe()), "attacked")) == 2


def test_ambusher():
    events = flare_fall(hero("ambusher"), foe(threshold=2))
    (bonus,) = (rolled.roll for rolled in of(events, "rolled") if rolled.purpose == Rolled.PURPOSE_EXTRA_DAMAGE)
    assert faces(bonus) == [4]
    assert [hit.damage for hit in of(events, "damaged")] == [2 + bonus.total, 2]


@pytest.mark.parametrize(("x", "expected"), [(4, 1), (3, 0)])
def test_opportunist(x, expected):
    party = [hero("opportunist", weapon=WIDE_GUN, at=[0, 0]), foe("Ally", at=[x, 0])]
    assert advantages(flare_fall(party, foe(at=[5, 0], **TOUGH)), "Hero") == {expected}


def test_sneak_attack():
    """Two hits of 3 cross a threshold of 5 only together, and only one ally follows up."""
    gun = {**GUN, "damage": 3, "ap": 6}
    allies = foe("Ally", gun, count=2, abilities=["sneak attack"], tactics={**IDLE, "react": "always"})
    events = flare_fall([hero(weapon=gun), allies], foe())
    assert [hit.health_lost for hit in of(events, "damaged")] == [0, 1]
    assert [turn.ap for turn in of(events, "turn_started", "Ally")] == [4, 10]


def crafted_levels(*perks):
    weapons = [{"name": f"level {tech}", "damage": 1, "recipe": {"scrap": 1, "tech": tech}} for tech in range(1, 6)]
    scenario = fight({**hero(*perks), "weapons": weapons}, foe(), rules="flare_fall")
    items = fracas_sim.appraise_gear(scenario, bestiaries=bestiaries("flare_fall"))[0].items
    return [item.recipe.tech for item in items if item.crafters]


def test_specialist():
    assert (crafted_levels(), crafted_levels("specialist")) == ([1], [1, 2])


def test_expert():
    assert crafted_levels("specialist", "expert") == [1, 2, 3]


# Flare Fall: creatures.


def test_actions():
    events = flare_fall(foe("Hero"), "Meatbag", IDLE, distance=7)
    (turn,) = of(events, "turn_started", "Meatbag")
    assert (turn.ap, turn.actions) == (0, 2)
    assert [(move.metres, move.actions) for move in of(events, "moved")] == [(6, 1)]
    assert [attack.actions for attack in of(events, "attacked")] == [1]


def test_raider_tactics():
    victim = foe("Hero", attributes={"vigor": -10})
    steps = []
    for event in flare_fall(victim, "Raider", IDLE, distance=7, round_limit=2):
        if event.HasField("attacked"):
            steps.append(event.attacked.weapon.name)
        elif event.WhichOneof("kind") in ("moved", "grappled"):
            steps.append(event.WhichOneof("kind"))
    assert steps == ["grenade", "moved", "grappled", "cleaver"]


@pytest.mark.parametrize(("threshold", "distracted"), [(4, True), (1000, False)])
def test_raider_distract(threshold, distracted):
    raiders = [{"from": "Raider", "actions": 1, "tactics": script("attack with cleaver")}, foe(weapon=WIDE_GUN)]
    events = flare_fall(foe("Hero", threshold=threshold), raiders, IDLE, "simple")
    assert advantages(events, "Foe") == {int(distracted)}


@pytest.mark.parametrize(("y", "caught"), [(1, {"Hero", "Ally", "Foe"}), (2, set())])
def test_meatbag_tactics(y, caught):
    party = [foe("Hero", at=[0, 0]), foe("Ally", at=[0, y])]
    foes = [{"from": "Meatbag", "actions": 1, "at": [9, 0]}, foe(at=[1, 0])]
    assert {event.combatant.label for event in flare_fall(party, foes, IDLE) if event.HasField("damaged")} == caught


OVERLORD = {"from": "Overlord", "at": [1, 0], "tactics": {**IDLE, "react": "always"}}


def guards(x, count=3):
    """Three are enough that the Overlord calls no more."""
    return foe("Guard", count=count, at=[x, 0], actions=1)


@pytest.mark.parametrize(("x", "struck"), [(3, "Guard 1"), (4, "Overlord")])
def test_overlord_redirect(x, struck):
    events = flare_fall(hero(weapon={**GUN, "ap": 10}, at=[0, 0]), [OVERLORD, guards(x)])
    assert [event.combatant.label for event in events if event.HasField("damaged")] == [struck]


@pytest.mark.parametrize(("then", "dice"), [("end turn", [[6, 6]]), ("retreat to 5 m", [])])
def test_overlord_telegraph(then, dice):
    foes = [{"from": "Overlord", "at": [1, 0]}, guards(30)]
    events = flare_fall(hero(at=[0, 0]), foes, script({"when": "round = 2", "do": then}), round_limit=2)
    assert [gained.name for gained in of([e for e in events if e.round == 1], "condition_gained")] == ["wound up"]
    assert extra_dice([event for event in events if event.round == 1]) == []
    assert extra_dice(events) == dice


def test_overlord_orders():
    events = flare_fall(hero(at=[0, 0]), [OVERLORD, guards(3, count=4)], IDLE, round_limit=2)
    assert [turn.actions for turn in of(events, "turn_started", "Guard")] == [2, 2, 2, 1] * 2
    assert [turn.actions for turn in of(events, "turn_started", "Overlord")] == [2, 2]
    assert of(events, "arrived") == []


def test_overlord_call():
    fights = list(play("flare_fall", hero(at=[0, 0]), OVERLORD, IDLE, fights=2 * FIGHTS))
    assert {len(of(events, "arrived", "Raider")) for events in fights} == {1, 2, 3, 4}
    assert not any(of(events, "ap_granted") for events in fights)


# Flare Fall: actions.


def test_improvise():
    party = [hero("improvise", tactics=script("use improvise on Ally")), foe("Ally", WIDE_GUN)]
    for success, _, events in outcomes(play("flare_fall", party, foe(**TOUGH), fights=FIGHTS), Checked.PURPOSE_ABILITY):
        assert of(events, "ability_used")[0].ap == 3
        assert advantages(events, "Ally") == {int(success)}


def test_sidestep():
    dodger = foe(abilities=["sidestep"], attributes={"speed": 5}, **TOUGH)
    attacker = hero(weapon={**WIDE_GUN, "ap": 10}, attributes={"speed": 4})
    for success, check, events in outcomes(
        play("flare_fall", attacker, dodger, fights=FIGHTS), Checked.PURPOSE_ABILITY
    ):
        assert (check.roll.bonus, check.difficulty) == (5, 11)
        assert advantages(events, "Hero") == {-int(success)}
        assert of(events, "turn_started", "Foe")[0].ap == 13


def test_brace():
    attacker = foe(weapon={**GUN, "damage": 6, "ap": 10})
    assert of(flare_fall(hero("brace"), attacker, script("use brace"), "simple"), "damaged")[0].health_lost == 0
    fights = play("flare_fall", hero("untrained brace"), attacker, script("use untrained brace"), "simple", FIGHTS)
    for success, check, events in outcomes(fights, Checked.PURPOSE_ABILITY):
        assert (check.difficulty, of(events, "damaged")[0].health_lost) == (10, int(not success))


def test_interpose():
    events = flare_fall(hero(), [foe(), foe("Guard", abilities=["interpose"])], script("attack Foe"))
    assert (len(of(events, "damaged", "Guard")), of(events, "damaged", "Foe")) == (2, [])


def test_distract():
    """Both Flare Fall and Demon Lord have one."""
    party = [hero("distract", tactics=script("use distract")), foe("Ally", WIDE_GUN)]
    for success, _, events in outcomes(play("flare_fall", party, foe(**TOUGH), fights=FIGHTS), Checked.PURPOSE_ABILITY):
        assert advantages(events, "Ally") == {int(success)}
    fights = play("punkapocalyptic", hero("distract"), foe(), script("use distract"), "simple", FIGHTS)
    for success, _, events in outcomes(fights, Checked.PURPOSE_ABILITY):
        assert assets(events, "Foe") == [-2 * success]


@pytest.mark.parametrize(("state", "expected"), [({"held_by": "Ally"}, 1), ({}, 0)])
def test_grapple_bonus(state, expected):
    party = [hero("pile on", weapon=WIDE_GUN), foe("Ally")]
    assert advantages(flare_fall(party, foe(state=state, **TOUGH)), "Hero") == {expected}


def test_called_shot_to_the_head():
    shooter = hero("head shot", attributes={"technique": 4, "speed": -3})  # AP for one shot.
    fights = play("flare_fall", shooter, foe(), script("use head shot"), fights=FIGHTS)
    for success, check, events in outcomes(fights, Checked.PURPOSE_ABILITY):
        assert (check.roll.bonus, check.difficulty) == (4, 12)
        assert (len(of(events, "damaged")), extra_dice(events)) == ((1, [[8]]) if success else (0, []))


def test_called_shot_to_the_arms():
    shooter = hero("arm shot", attributes={"technique": 4}, **TOUGH)
    fights = play("flare_fall", shooter, foe(weapon=WIDE_GUN), script("use arm shot"), "simple", FIGHTS)
    for success, check, events in outcomes(fights, Checked.PURPOSE_ABILITY):
        assert check.difficulty == 10
        assert (len(of(events, "damaged", "Foe")), advantages(events, "Foe")) == (success, {-int(success)})


def test_hack():
    foes = [foe(), foe("Robot", traits=["robot"])]
    events = flare_fall(hero("hack", attributes={"technique": 9}), foes, script("use hack"))
    assert [(use.target.label, use.ap) for use in of(events, "ability_used")] == [("Robot", 5)]
    assert len(of(events, "turn_lost", "Robot")) == 1


# Flare Fall: weapons and armour.


def figures(attack):
    return attack.ap, faces(attack.damage[0]), attack.damage[0].bonus


def test_shotgun():
    """Both Flare Fall and Serenity have one."""
    assert figures(fired("shotgun")) == (5, [4, 4], 0)
    assert shots_and_reloads("shotgun") == ([2, 2, 2, 2, 2, 2], 10)


def test_bayonet():
    assert figures(fired("bayonet")) == (4, [4], 2)


@pytest.mark.parametrize(("aims", "distance", "rolls"), [(False, 10, 1), (True, 9, 2), (True, 10, 3)])
def test_sniper_rifle(aims, distance, rolls):
    tactics = script(*["aim at Foe"] * aims, "attack")
    attack = of(flare_fall(hero(weapon="sniper rifle"), foe(), tactics, distance=distance), "attacked")[0]
    assert [faces(roll) for roll in attack.damage] == [[12]] * rolls
    assert [roll.total for roll in attack.damage if roll.kept] == [max(roll.total for roll in attack.damage)]


def test_machine_gun():
    foes = [foe(at=[50, 0]), foe("Corner", at=[51, 1]), foe("Outside", at=[50, 2])]
    events = flare_fall(hero(weapon="area fire", at=[0, 0]), foes, script("attack Foe with area fire"))
    assert (of(events, "moved"), faces(of(events, "attacked")[0].damage[0])) == ([], [6])
    assert [event.combatant.label for event in events if event.HasField("damaged")] == ["Foe", "Corner"]


@pytest.mark.parametrize(("name", "charges"), [("one charge", 1), ("two charges", 2), ("three charges", 3)])
def test_coil_rifle(name, charges):
    shooter = hero(name, weapon="coil rifle", attributes={"speed": 2}, state={"bonus_ap": 5})
    events = flare_fall(shooter, foe(), script(f"use {name}"), distance=10)
    assert of(events, "ability_used")[0].ap == fired("coil rifle").ap + 4 * charges
    assert (len(of(events, "attacked")), extra_dice(events)) == (1, [[6] * charges])


def test_raider_grenade():
    foes = [foe(at=[11, 0]), foe("Near", at=[14, 0]), foe("Far", at=[15, 0])]
    events = flare_fall(hero(weapon="grenade", at=[0, 0]), foes, script("attack Foe with grenade"))
    (attack,) = of(events, "attacked")
    assert (faces(attack.damage[0]), attack.type, of(events, "moved")[0].metres) == ([6, 6], "fire", 1)
    assert [event.combatant.label for event in events if event.HasField("damaged")] == ["Foe", "Near"]


def test_raider_cleaver():
    assert figures(fired("cleaver"))[1:] == ([4], 3)


def test_mods():
    assert figures(fired("high-calibre shotgun")) == (6, [6, 6], 0)
    assert figures(fired("weighted bayonet")) == (6, [4, 4], 2)
    for weapon, distance, long_range in ("shotgun", 7, True), ("long shotgun", 30, False), ("long shotgun", 31, True):
        events = flare_fall(hero(weapon=weapon), foe(), script("attack at long range"), distance=distance)
        assert of(events, "attacked")[0].long_range == long_range
    assert fired("long shotgun").ap == 6


def test_special_ammunition():
    rounds, dart = fired("piercing rounds"), fired("poison dart")
    assert (sorted(faces(rounds.damage[0])), rounds.ammunition_left) == ([4, 12], 2)
    assert (faces(dart.damage[0]), dart.type) == ([6, 6], "poison")


@pytest.mark.parametrize(("weapon", "expected"), [(WIDE_GUN, -1), (WIDE_CLUB, 0)])
def test_ballistic_fibre(weapon, expected):
    assert advantages(flare_fall(hero(weapon=weapon), foe(abilities=["ballistic fibre"], **TOUGH)), "Hero") == {
        expected
    }


@pytest.mark.parametrize(("weapon", "dice"), [(CLUB, [[6], [6]]), (GUN, [])])
def test_spiked_armour(weapon, dice):
    events = flare_fall(hero(weapon=weapon), foe(abilities=["spikes"]))
    assert [faces(rolled.roll) for rolled in of(events, "rolled")] == dice
    assert len(of(events, "damaged", "Hero")) == len(dice)


# Demon Lord.


def test_fear():
    monster = foe(abilities=["fear"])
    fights = play("punkapocalyptic", hero(attributes={"guts": 11}), monster, fights=FIGHTS, distance=5)
    for success, check, events in outcomes(fights, Checked.PURPOSE_SAVE):
        assert (check.roll.bonus, assets(events, "Hero")) == (1, [0 if success else -1])
    assert checks(punk(hero(), monster, distance=6), Checked.PURPOSE_SAVE) == []


@pytest.mark.parametrize(("defence", "needed"), [(10, 20), (18, 23)])
def test_high_roll(defence, needed):
    swordsman, seen = hero(weapon={"from": "sword", "skill": 9}), set()
    for events in play("punkapocalyptic", swordsman, foe(defence=defence), fights=2 * FIGHTS):
        (check,) = checks(events, Checked.PURPOSE_ATTACK)
        seen.add(high := check.roll.total >= needed)
        assert len(of(events, "damaged")) == check.success + high
    assert seen == {True, False}


def test_several_attacks():
    assert [attack.actions for attack in of(punk(hero(weapon="claws"), foe()), "attacked")] == [1, 0]


def test_summons():
    events = punk(hero("summons"), foe(), script("use summons", "attack"), round_limit=2)
    assert len(of(events, "arrived", "Bin Gull")) == 2
    assert of(events, "attacked", "Bin Gull")


def test_charge():
    events = punk(hero("charge", weapon=CLUB), foe(), script("use charge", "attack"), distance=11, round_limit=2)
    assert (sum(move.metres for move in of(events, "moved")), assets(events, "Hero")) == (10, [-1, 0])
    assert assets(punk(hero("charge", weapon=CLUB), foe(), script("use charge", "attack"), distance=6), "Hero") == [0]


def test_misfire():
    fights = list(play("punkapocalyptic", hero(weapon={"from": "pistol", "skill": -10}), foe(), fights=FIGHTS))
    misfired = [checks(events, Checked.PURPOSE_ATTACK)[0].roll.total <= 0 for events in fights]
    assert set(misfired) == {True, False}
    assert [bool(of(events, "damaged", "Hero")) for events in fights] == misfired


def test_two_weapons_on_one_target():
    events = punk(hero("two weapons", weapon={**CLUB, "skill": 30}), foe(), script("use two weapons"))
    (second,) = (rolled.roll for rolled in of(events, "rolled") if rolled.purpose == Rolled.PURPOSE_EXTRA_DAMAGE)
    assert (assets(events, "Hero"), faces(second)) == ([-2], [3])
    assert [hit.damage for hit in of(events, "damaged")] == [2 + second.total]


def test_defend():
    assert assets(punk(hero("defend"), foe(count=2), script("use defend"), "simple"), "Foe") == [-1, -1]


def test_help():
    party = [hero("help", tactics=script("use help on Ally")), foe("Ally")]
    for success, _, events in outcomes(play("punkapocalyptic", party, foe(), fights=FIGHTS), Checked.PURPOSE_ABILITY):
        assert assets(events, "Ally") == [int(success)]


def test_feint():
    tactics = script({"when": "round = 1", "do": "use feint"}, "attack")
    fights = play("punkapocalyptic", hero("feint", weapon=CLUB), foe(), tactics, fights=FIGHTS, round_limit=3)
    for success, _, events in outcomes(fights, Checked.PURPOSE_ABILITY):
        assert assets(events, "Hero") == [2 * success, 0]


def test_knock_down_shove_and_pull():
    def brawler(ability):
        return hero(ability, attributes={"muscles": 40}, tactics=script(f"use {ability}"))

    assert assets(punk([brawler("knock down"), foe("Ally")], foe()), "Ally") == [1]
    assert [shove.to.x for shove in of(punk(brawler("shove"), foe()), "shoved")] == [3]
    assert [shove.to.x for shove in of(punk(brawler("pull"), foe(), distance=2), "shoved")] == [1]


@pytest.mark.parametrize(("line", "expected"), [("use prepare", [1]), ("end turn", [])])
def test_prepare(line, expected):
    events = punk(hero("prepare", "overwatch"), foe(count=2), script(line), script("approach"), distance=22)
    assert assets(events, "Hero") == expected


@pytest.mark.parametrize(("x", "expected"), [(2, 1), (3, 0)])
def test_surrounded(x, expected):
    party = [hero("surround", weapon=CLUB, at=[0, 0]), foe("Ally", at=[x, 0])]
    assert assets(punk(party, foe(at=[1, 0])), "Hero") == [expected]


def test_surprise():
    fights = play("punkapocalyptic", hero("surprise"), foe(), fights=FIGHTS, round_limit=2)
    for success, _, events in outcomes(fights, Checked.PURPOSE_SAVE):
        assert [event.round for event in events if event.HasField("attacked")] == ([1, 2] if success else [2])


# Serenity.


def shots_and_reloads(weapon):
    """With five actions in each of six turns: the shots in each turn, and those before the first reload."""
    shooter = hero(weapon={"from": weapon, "skill": "d12"})
    events = serenity(shooter, foe(), script({"when": "actions < 4", "do": "extra action"}, "attack"), round_limit=6)
    shots = [event.round for event in events if event.HasField("attacked")]
    reload = next(n for n, event in enumerate(events) if event.acted.kind == Acted.KIND_RELOAD)
    return [shots.count(number) for number in range(1, 7)], len(of(events[:reload], "attacked"))


def test_pistol():
    assert shots_and_reloads("pistol") == ([3, 3, 3, 3, 3, 3], 12)


def wounds_stopped(armour):
    """The wounds that the armour takes off the same hit."""
    shooter = hero(weapon={**GUN, "damage": 10, "skill": "d12"})
    bare, worn = (of(serenity(shooter, foe(defence=1, **keys)), "damaged")[0] for keys in ({}, {"armour": armour}))
    return bare.wounds - worn.wounds


def test_plate_vest():
    assert wounds_stopped("plate vest") == 4


def test_ballistic_mesh():
    assert wounds_stopped("ballistic mesh") == 1


def roll_to_hit(shooter, target, tactics="simple", **top):
    return checks(serenity(shooter, target, tactics, **top), Checked.PURPOSE_ATTACK)[0]


def test_called_shot():
    shooter = hero("head shot", weapon={**GUN, "skill": "d12+d12"})
    fights = play("serenity", shooter, foe(defence=7), script("use head shot"), fights=FIGHTS)
    for success, check, events in outcomes(fights, Checked.PURPOSE_ATTACK):
        margin = sum(die.face for die in check.roll.dice) - (7 + 8)
        assert success == (margin >= 0)
        assert [hit.damage for hit in of(events, "damaged")] == [margin + 2 + 2] * success


@pytest.mark.parametrize(("distance", "bonus"), [(3, 1), (4, 0)])
def test_point_blank(distance, bonus):
    assert roll_to_hit(hero("point blank"), foe(), distance=distance).roll.bonus == bonus


def test_dim_light():
    assert roll_to_hit(hero(), foe(defence=3, abilities=["dim light"])).difficulty == 7


def test_all_out_defence():
    events = serenity(hero("all-out defence", defence=3), foe(), script("use all-out defence"), "simple")
    assert [check.difficulty for check in checks(events, Checked.PURPOSE_ATTACK)] == [5]
