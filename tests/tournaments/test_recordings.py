"""Every fight of a match or a tournament replays as it was played, and results name the notable ones."""

import json
import random
import statistics
from collections import Counter, defaultdict

import grpc
import pytest
from typer.testing import CliRunner

import fracas_sim
from benchmarks.scenarios import RULESETS, everything
from fracas.v1.agent_pb2 import Action, Answer
from fracas.v1.record_pb2 import NotableFight
from fracas.v1.scenario_pb2 import Square
from fracas.v1.simulator_pb2 import ReplayRequest
from fracas.v1.simulator_pb2_grpc import SimulatorServiceStub
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import GeneratedParties, Outcomes, SequentialTest
from fracas_cli.main import app
from fracas_sim import InvalidInput, list_fights, play_match, play_tournament
from fracas_sim.replays import playback
from fracas_sim.replays.recordings import answers
from fracas_sim.request_builders.recordings import recording_for
from fracas_sim.tournaments import limits, recorder
from support.heavy import heavy_except
from support.helpers import AMBUSH, DUMMY, ROOT, armed, fight

FOCUS = f"{ROOT / 'examples/agents/focus.py'}:focus"
DUELLIST = {**armed("1d8", ap=4), "health": 6}
DUEL = fight(DUELLIST, DUELLIST, round_limit=3, distance={"min": 1, "max": 12})
ORDERS = Tactics(), Tactics(push_luck=Tactics.PUSH_LUCK_NEVER), Tactics(react=Tactics.REACT_NEVER)


def erratic(seed=1, blunders=0.01):
    """Gives every kind of answer, and what it gives depends on the order in which it is asked."""
    dice = random.Random(seed)

    def choose(seen, _briefing):
        at, roll, orders = seen.combatants[seen.actor].at, dice.random(), dice.choice([*ORDERS, None, None, None])
        if roll < blunders:
            return dice.choice([None, -5, Square(x=-(10**7), y=0), Square(x=-(2**31), y=0)])
        if roll < 0.08 and any(action.kind == Action.KIND_MOVE for action in seen.actions):
            return Square(x=at.x + dice.choice([-3, 2]), y=at.y + dice.randint(-3, 3))
        if roll < 0.7:
            return Answer(as_tactical=True, orders=orders)
        return Answer(
            action=dice.choice([a.id for a in seen.actions if a.kind != Action.KIND_SURRENDER]), orders=orders
        )

    return choose


def as_tactical(_seen, _briefing):
    return "tactical"


def shortened(scenario, rounds=4):
    scenario = fracas_sim.load_scenario(scenario)
    scenario.round_limit = rounds
    return scenario


def replayed_outcomes(result, simulator=fracas_sim):
    """Each player's `Outcomes`, counted from replays alone."""
    counts, unchecked = defaultdict(Counter), type(result)()
    unchecked.CopyFrom(result)
    unchecked.recording.ClearField("outcomes")
    for number, listed in zip(range(result.fights), list_fights(result), strict=True):
        first, *_, last = simulator.replay(unchecked, fight=number)
        start, end = first.fight_started, last.fight_ended
        assert (start.fight, start.seed, listed.fight) == (number, result.seed, number)
        assert [listed.HasField(f) and str(getattr(listed, f)) for f in ("winner", "forfeited_by")] == [
            end.HasField(f) and str(getattr(end, f)) for f in ("winner", "forfeited_by")
        ]
        if listed.players:
            assert [result.players[player].name for player in listed.players] == start.players
            assert result.scenarios[listed.scenario].name == start.name
        for side, name in enumerate(start.players):
            if end.HasField("forfeited_by"):
                counts[name]["forfeits" if end.forfeited_by == side else "wins_by_forfeit"] += 1
            else:
                counts[name]["draws" if not end.HasField("winner") else "wins" if end.winner == side else "losses"] += 1
    return {name: Outcomes(**count) for name, count in counts.items()}


def play_with_events(agent, scenario, play=play_match, **options):
    """The match, and for each fight the events that its agent was shown and how many were left out."""
    shown, left_out = defaultdict(list), Counter()

    def note(part):
        shown[part.fight - 1] += part.events
        left_out[part.fight - 1] += part.events_left_out

    def watching(seen, briefing):
        note(seen)
        return agent(seen, briefing)

    return play(watching, scenario, events=True, on_ending=note, **options), shown, left_out


def fracas(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


@pytest.mark.parametrize(
    "name", heavy_except(["serenity", "reactions"], [*RULESETS, "customs-house", "reactions", "three-way", "waves"])
)
def test_a_replay_has_the_very_events_that_the_agent_was_shown(name):
    scenario = shortened(everything(name) if name in RULESETS else ROOT / f"examples/{name}.yaml")
    match, shown, left_out = play_with_events(erratic(), scenario, fights=4, seed=5, effort=0)
    assert (len(shown) > 1, left_out.total()) == (True, 0)
    for number, events in shown.items():
        assert list(fracas_sim.replay(match, fight=number))[1:] == events
    without_events = play_match(erratic(), scenario, fights=4, seed=5, effort=0)
    assert without_events == match


def test_a_match_replays_to_its_outcomes_over_a_socket(client):
    match, shown, _ = play_with_events(erratic(blunders=0.03), DUEL, client.play_match, side=1, fights=40, seed=1)
    assert min(match.outcomes.wins, match.outcomes.draws, match.outcomes.losses, match.outcomes.forfeits) > 0
    assert replayed_outcomes(match, client)["agent"] == match.outcomes
    assert list(client.replay(match, fight=max(shown)))[1:] == shown[max(shown)]


@pytest.mark.parametrize("opponent", ["adaptive", "{style: lookahead, rollouts: 20}"])
def test_a_tournament_replays_to_its_outcomes(opponent):
    players = {"planner": opponent, "agent": erratic(blunders=0), "simple": "simple"}
    parties = GeneratedParties(count=1, size=2, attacker=True)
    result = play_tournament(players, scenarios=DUEL, parties=parties, pairs=4, seed=3, effort=20)
    assert replayed_outcomes(result) == {player.name: player.outcomes for player in result.players}


def test_a_sequential_test_replays_on_a_server_from_its_result_alone(server, client):
    result = client.play_tournament(["random", "simple"], scenarios=DUEL, test=SequentialTest(elo1=30), pairs=40)
    assert replayed_outcomes(result) == {player.name: player.outcomes for player in result.players}
    request = ReplayRequest(recording=result.recording, fight=7)
    with grpc.insecure_channel(server.address) as channel:
        pages = list(SimulatorServiceStub(channel).Replay(request, timeout=30))
    assert [event for page in pages for event in page.events] == list(fracas_sim.replay(result, fight=7))


def test_each_of_two_agents_is_shown_every_event():
    shown, agent = defaultdict(list), erratic(blunders=0.03)

    def watching(seen, briefing):
        shown[seen.fight, seen.side] += seen.events
        return agent(seen, briefing)

    def ended(ending):
        shown[ending.fight, ending.side] += ending.events

    result = play_tournament([watching, watching], scenarios=DUEL, pairs=6, seed=1, events=True, on_ending=ended)
    replays = [list(fracas_sim.replay(result, fight=number))[1:] for number in range(12)]
    assert len(shown) > 18
    assert all(events in replays for events in shown.values())


def test_events_and_replays_are_the_same_when_the_log_has_to_grow(monkeypatch):
    def play():
        foes = {"style": "lookahead", "rollouts": 10}
        scenario = fight(DUELLIST, [DUELLIST] * 3, foe_tactics=foes, round_limit=3, rules="punkapocalyptic")
        match, shown, _ = play_with_events(erratic(), scenario, fights=3, seed=2, effort=0)
        return shown, [list(fracas_sim.replay(match, fight=number)) for number in range(3)]

    whole = play()
    for length in 1, 12:
        monkeypatch.setattr(playback, "INITIAL_LOG_LENGTH", length)
        assert play() == whole


def test_a_long_stretch_keeps_its_latest_events(monkeypatch):
    monkeypatch.setattr(limits, "MIN_EVENT_BYTES", 0)
    monkeypatch.setattr(limits, "EVENT_BYTES_PER_COMBATANT", 200)
    monkeypatch.setattr(limits, "TARGET_RESPONSE_BYTES", 1_000)
    scenario = fight({**DUMMY, "attributes": {}}, {**armed("1d6", ap=1), "speed": 30})
    match, shown, left_out = play_with_events(lambda _seen, _briefing: 0, scenario, fights=9, seed=1)
    for number in range(9):
        _start, turn_started, *rest = fracas_sim.replay(match, fight=number)
        assert 50 < left_out[number] < len(rest) - 3
        assert shown[number] == [turn_started, *rest[left_out[number] :]]


def test_events_do_not_depend_on_the_size_of_a_luck_pool_or_give_the_seed():
    def shown(seed, **pool):
        scenario = json.loads(fight(armed("1d6"), {"speed": 0}, rules="punkapocalyptic", distance=30, round_limit=3))
        for side in scenario["sides"]:
            side |= pool
        return play_with_events(lambda _seen, _briefing: 0, json.dumps(scenario), fights=3, seed=seed)[1]

    assert len(shown(1, luck_tokens=3)[0]) > 6
    assert shown(1, luck_tokens=3) == shown(2**52, luck_tokens=1) == shown(7, missions=2)


def test_an_agent_that_answers_as_tactical_plays_its_fights():
    scenario = fracas_sim.load_scenario(AMBUSH)
    for side in scenario.sides:
        side.tactics.CopyFrom(Tactics(style=Tactics.STYLE_TACTICAL))
    match = play_match(as_tactical, scenario, fights=12, seed=4)
    same = [
        list(fracas_sim.replay(match, fight=n))[1:] == list(fracas_sim.replay(scenario, fight=n, seed=4))[1:]
        for n in range(12)
    ]
    assert sum(same) >= 11


@pytest.mark.parametrize("kind", [lambda to: to, lambda to: Answer(to=to), lambda to: Action(id=-1, toward=to)])
def test_an_agent_may_move_toward_any_square(kind):
    def walk(seen, _briefing):
        return kind(Square(x=-3, y=2)) if seen.points == 10 else 0

    match = play_match(walk, fight(DUELLIST, distance=10), fights=1)
    (moved,) = (event.moved for event in fracas_sim.replay(match) if event.HasField("moved"))
    assert (moved.to, moved.metres, match.outcomes.draws) == (Square(x=-3, y=2), 3, 1)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Square(x=10**6, y=0), "(1000000, 0) is off the field"),
        (Square(x=0, y=0), "or the actor cannot move toward it"),
        (Answer(action=0, as_tactical=True), "more than one of action, to and as_tactical"),
        (Answer(as_tactical=False), "the answer had no action"),
    ],
)
def test_a_forfeit_is_replayed_with_its_cause(answer, cause):
    endings = []
    match = play_match(
        lambda seen, _: answer if seen.fight == 2 else 0, fight(DUELLIST), fights=3, on_ending=endings.append
    )
    assert match.outcomes == Outcomes(draws=2, forfeits=1)
    assert (match.notable_fights[0].kind, match.notable_fights[0].fight) == (NotableFight.KIND_FIRST_FORFEIT, 1)
    *_, last = fracas_sim.replay(match, fight=1)
    assert (last.fight_ended.HasField("forfeited_by"), last.fight_ended.HasField("winner")) == (True, False)
    assert all(cause in text for text in (last.fight_ended.cause, endings[0].cause, match.warnings[-1].message))


def test_notable_fights_are_those_that_the_replays_show():
    scenario = fight({**DUELLIST, "health": 9}, {**DUELLIST, "count": 2, "health": 3}, round_limit=4)
    result = play_tournament(["random", as_tactical], scenarios=scenario, pairs=25, seed=1)
    for options in {"threads": 1}, {"fights_at_once": 3}:
        assert play_tournament(["random", as_tactical], scenarios=scenario, pairs=25, seed=1, **options) == result
    assert result.notable_fights[0].player == 1
    ends = [list(fracas_sim.replay(result, fight=number))[-1].fight_ended for number in range(50)]
    for player in 0, 1:
        margins = defaultdict(dict)
        for number, end in enumerate(ends):
            side, margin = (number + player) % 2, end.health[0] / 9 - sum(end.health[1:]) / 6
            outcome = "draw" if not end.HasField("winner") else "win" if end.winner == side else "loss"
            margins[outcome][number] = -margin if side else margin
        rules = [("TYPICAL_LOSS", statistics.median_low), ("WORST_LOSS", min), ("NARROWEST_LOSS", max)]
        expected = {}
        for kind, pick in *rules, ("TYPICAL_DRAW", statistics.median_low), ("BEST_WIN", max):
            if among := margins[kind.rpartition("_")[2].lower()]:
                number = min(n for n, margin in among.items() if margin == pick(among.values()))
                facts = {"player": player, "side": (number + player) % 2, "opponent": 1 - player}
                expected.setdefault(
                    number, NotableFight(kind=f"KIND_{kind}", fight=number, margin=among[number] + 0, **facts)
                )
        assert len(expected) >= 3
        assert [each for each in result.notable_fights if each.player == player] == list(expected.values())


def test_past_its_bounds_a_recording_keeps_the_first_fights(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ANSWER_BYTES", 3_000)
    monkeypatch.setattr(limits, "TARGET_RESPONSE_BYTES", 60)
    monkeypatch.setattr(answers, "TARGET_PAGE_BYTES", 30)
    monkeypatch.setattr(recorder, "MAX_FIGHT_BYTES", 9)
    match = play_match(as_tactical, DUEL, fights=40, seed=1)
    assert match == play_match(as_tactical, DUEL, fights=40, seed=1, fights_at_once=1)
    dropped, too_long = (warning.message for warning in match.warnings if warning.field == "recording")
    assert "from number 22 cannot be replayed" in dropped
    replayed = set()
    for number in range(40):
        try:
            replayed.add(next(fracas_sim.replay(match, fight=number)).fight_started.fight)
        except InvalidInput as error:
            assert "does not have the agent's answers" in str(error)  # noqa: PT017
    assert f"; {22 - len(replayed)} had that" in too_long
    assert {notable.fight for notable in match.notable_fights} < replayed < set(range(22))
    assert len(recording_for(match, 3).answer_pages) == 1 < len(match.recording.answer_pages)


def test_a_large_recording_comes_before_the_result_and_is_attached_to_it(client):
    illegal = Answer(action=0, orders=Tactics(style=Tactics.STYLE_SIMPLE))  # Its cause is long.
    match = client.play_match(lambda _seen, _briefing: illegal, fight(DUELLIST), fights=6_000, fights_at_once=1_024)
    assert match.recording.ByteSize() > limits.TARGET_RESPONSE_BYTES
    for number in 0, 3_000, 5_999:
        assert "an agent chooses" in list(client.replay(match, fight=number))[-1].fight_ended.cause


def test_a_fight_past_those_that_are_listed_is_replayed():
    result = play_tournament(["simple", "random"], scenarios=DUEL, pairs=limits.MAX_LISTED_FIGHTS // 2 + 3)
    assert len(result.recording.outcomes) == limits.MAX_LISTED_FIGHTS
    scenario = fight(DUELLIST, DUELLIST, "random", round_limit=3, distance={"min": 1, "max": 12})
    last = list(fracas_sim.replay(result, fight=result.fights - 1))
    assert last[1:] == list(fracas_sim.replay(scenario, fight=result.pairs - 1))[1:]


def test_a_scenario_that_has_no_room_is_left_out(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORDED_SETUP_BYTES", 200)
    result = play_tournament(["simple", "random"], scenarios=[AMBUSH, DUEL], pairs=4)
    assert "starting with scenarios[0]" in result.warnings[-1].message
    assert {notable.scenario for notable in result.notable_fights} == {1}
    with pytest.raises(InvalidInput, match="no room for this fight's scenario"):
        next(fracas_sim.replay(result))
    result.recording.scenarios[0].scenario.CopyFrom(fracas_sim.load_scenario(AMBUSH))
    assert list(fracas_sim.replay(result))[-1].HasField("fight_ended")


def page(*codes):
    return lambda recording: setattr(recording.answer_pages[0], "answers", bytes([0, len(codes), *codes]))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (page(), "it needs more than the 0 that are recorded"),
        (page(5, 5), "it ends after 1, and more are recorded"),
        (page(6), "in answer 1, 1 is not the id"),
        (page(2, 0, 0), "in answer 1, the actor cannot move"),
        (page(3, 2, 8, 1, 5), "in answer 1, orders.style"),
        (page(3, 1, 255, 5), "these are not answers"),
        (page(4, 5), "these are not answers"),
        (page(255, 255, 255, 255, 1), "these are not answers"),
        (page(0, 9), "these are not answers"),
        (page(0, 0), "does not end as is recorded"),
        (lambda r: setattr(r, "outcomes", "é"), "recording.outcomes"),
        (lambda r: r.ClearField("answer_pages"), "every page is missing"),
        (lambda r: setattr(r, "engine_version", 1), "version 1 played these fights"),
        (lambda r: setattr(r, "effort", 2**32 - 1), "recording.effort"),
        (lambda r: setattr(r, "agent_side", -1), "its sides do not fit"),
        (lambda r: r.ClearField("agent_side"), "a tournament has 2 to 16 players"),
        (lambda r: setattr(r, "fights", 0), "recording.fights"),
        (
            lambda r: setattr(r.scenarios[0].scenario, "round_limit", 0),
            r"recording.scenarios\[0\].scenario.round_limit",
        ),
        (lambda r: r.scenarios[0].party.MergeFrom(type(r.scenarios[0].party)(rules=1, size=10**9)), "party.size"),
        (lambda r: setattr(r.scenarios[0].party, "rules", 99), "party.rules"),
        (lambda r: setattr(r.players[0].agent_orders, "style", 1), "agent_orders.style"),
    ],
)
def test_a_recording_that_does_not_fit_is_rejected(client, change, expected):
    match = play_match(lambda _seen, _briefing: 0, fight(DUELLIST), fights=1)
    change(match.recording)
    with pytest.raises(InvalidInput, match=expected):
        list(client.replay(match))


def test_a_turn_of_an_agents_fight_is_exported_as_the_agent_saw_it():
    seen = []
    match = play_match(lambda one, _: seen.append(one) or "tactical", DUEL, fights=1, seed=2)
    third_turn = [one for one in seen if one.round == 2]
    for after_actions, observation in enumerate(third_turn):
        scenario = fracas_sim.export_turn(match, 3, after_actions=after_actions).scenario
        assert [side.members[0].at for side in scenario.sides] == [each.at for each in observation.combatants]
        assert scenario.progress.turn.ap == observation.points
    assert len(third_turn) > 1


def test_the_commands_save_a_match_and_replay_its_fights(server, tmp_path):
    (scenario := tmp_path / "duel.yaml").write_text(DUEL)
    saved = fracas("match", FOCUS, scenario, "--side", "foes", "--fights", 20, "--seed", 1, "--json").stdout
    (file := tmp_path / "match.json").write_text(saved, "utf-16")
    loss = json.loads(saved)["notable_fights"][0]["fight"]
    story = fracas("replay", file, "--fight", loss).stdout
    assert all(line in story for line in (f"Fight {loss} of seed 1", "Players: agent plays Foes.", "Victory for Crew"))
    assert fracas("replay", "-", "--fight", loss, "--server", server.address, stdin=saved).stdout == story
    assert "Victory for Crew" in fracas("replay", file, "--fight", loss, "--html", "-").stdout
    assert fracas_sim.validate(fracas("replay", file, "--export-turn", 1, "--after-actions", 1).stdout).valid
    assert "--fight: this result's fights are numbered from 0 to 19" in fracas("replay", file, "--fight", 20).stderr
    assert "--seed: these fights were played with seed 1" in fracas("replay", file, "--seed", 2).stderr
    old = json.dumps({key: value for key, value in json.loads(saved).items() if key != "recording"})
    assert "has no recording" in fracas("replay", "-", stdin=old).stderr
    estimate = fracas("estimate", scenario, "--fights", 5, "--json").stdout
    assert "give the scenario" in fracas("replay", "-", stdin=estimate).stderr
    assert "the agent comes first" in fracas("match", scenario, FOCUS).stderr


def test_printed_parties_play_the_fights_of_their_tournament(server, tmp_path):
    flags = "--parties", 2, "--rules", "serenity", "--party-size", 2, "--party-seed", 7, "--party-attacker"
    files = fracas("parties", *flags, "--folder", tmp_path / "new", "--server", server.address).stdout.split()
    generated = json.loads(fracas("tournament", "simple", "tactical", *flags, "--pairs", 20, "--json").stdout)
    flags_of_files = [part for file in files for part in ("--scenario", file)]
    given = json.loads(fracas("tournament", "simple", "tactical", *flags_of_files, "--pairs", 20, "--json").stdout)
    assert (given["scenarios"], given["notable_fights"]) == (generated["scenarios"], generated["notable_fights"])
    assert fracas_sim.load_scenario(fracas("parties").stdout).name == "wasteland party 1"
    assert "holds something else" in fracas("parties", *flags[:-1], "--folder", tmp_path / "new").stderr
    too_many = fracas("parties", "--parties", limits.MAX_PRINTED_MEMBERS // 100 + 1, "--party-size", 100)
    assert "--parties: these parties have 2,100 members" in too_many.stderr
